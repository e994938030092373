/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/rocprof_columns.h"

#include <ctype.h>

#include "counts/kinds.h"

#define MAX_TITLE 32

/* Titles are compared by their letters alone: Kernel_Name is KernelName, and obj_2 is obj. */
static const char *const role_titles[NR_ROLES][4] = {
	[ROLE_ID] = { "dispatchid", "dispatch", "index" },
	[ROLE_KERNEL] = { "kernelname", "kernel" },
	[ROLE_BEGIN] = { "starttimestamp", "beginns", "startns", "begintimestamp" },
	[ROLE_END] = { "endtimestamp", "endns" },
	[ROLE_DURATION] = { "durationns" },
	[ROLE_NAME] = { "countername" },
	[ROLE_VALUE] = { "countervalue" },
};

static const char *const other_titles[] = {
	"",
	"unnamed",
	"node",
	"kind",
	"gpuid",
	"agentid",
	"queueid",
	"queueindex",
	"streamid",
	"pid",
	"tid",
	"processid",
	"threadid",
	"kernelid",
	"correlationid",
	"grd",
	"gridsize",
	"gridsizex",
	"gridsizey",
	"gridsizez",
	"wgr",
	"workgroupsize",
	"workgroupsizex",
	"workgroupsizey",
	"workgroupsizez",
	"lds",
	"ldsperworkgroup",
	"ldsblocksize",
	"groupsegmentsize",
	"scr",
	"scratchperworkitem",
	"scratchsize",
	"privatesegmentsize",
	"vgpr",
	"archvgpr",
	"accumvgpr",
	"vgprcount",
	"accumvgprcount",
	"sgpr",
	"sgprcount",
	"wavesize",
	"fbar",
	"sig",
	"obj",
	"dispatchns",
	"completens",
};

static void letters_of(const char *title, char letters[MAX_TITLE])
{
	size_t length = 0;

	for (; *title && length + 1 < MAX_TITLE; title++)
		if (isalpha((unsigned char)*title))
			letters[length++] = (char)tolower((unsigned char)*title);
	letters[length] = '\0';
}

/* How far down the role's titles it is, or -1. */
static int rank_in(enum column_role role, const char *letters)
{
	for (int i = 0; i < (int)ARRAY_SIZE(role_titles[0]) && role_titles[role][i]; i++)
		if (strcmp(role_titles[role][i], letters) == 0)
			return i;
	return -1;
}

bool rocprof_header_split(char *line, struct fields *fields, long places[NR_ROLES])
{
	int ranks[NR_ROLES] = { 0 };
	bool fits;

	fields->separator = fields_guess_separator(line);
	fits = fields_split_line(fields, line);
	for (int role = 0; role < NR_ROLES; role++)
		places[role] = -1;
	for (size_t i = 0; i < fields->nr; i++) {
		char letters[MAX_TITLE];

		letters_of(fields->at[i], letters);
		for (enum column_role role = 0; role < NR_ROLES; role++) {
			int rank = rank_in(role, letters);

			if (rank >= 0 && (places[role] < 0 || rank < ranks[role])) {
				places[role] = (long)i;
				ranks[role] = rank;
			}
		}
	}
	return fits;
}

bool rocprof_title_is_counter(const char *title)
{
	char letters[MAX_TITLE];

	letters_of(title, letters);
	if (strchr(title, '[') && *letters)
		return true;
	for (enum column_role role = 0; role < NR_ROLES; role++)
		if (rank_in(role, letters) >= 0)
			return false;
	return kind_by_name(other_titles, ARRAY_SIZE(other_titles), letters) < 0;
}
