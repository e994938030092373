/* SPDX-License-Identifier: GPL-2.0-only */
/* The text form of `cpuperf list`. */
#include <ctype.h>

#include "base/strmap.h"
#include "cli/list_search.h"

#define INDENT 2
#define BRIEF_INDENT 6
#define VALUE_COLUMN 15

static const char *const headings[NR_LIST_KINDS] = { "Events", "Top-down nodes", "Metrics",
						     "Metric groups" };

/* The cells of a full entry, in the order in which they help. */
static const struct line {
	const char *label;
	enum list_column column;
	char separator; /* shown as a space */
} lines[] = {
	{ "Causes", LIST_CAUSE, ' ' },
	{ "Try", LIST_REMEDY, ' ' },
	{ "PMU", LIST_PMU, ' ' },
	{ "Encoding", LIST_ENCODING, ' ' },
	{ "Counters", LIST_COUNTERS, ';' },
	{ "Level", LIST_LEVEL, ' ' },
	{ "Parent", LIST_PARENT, ' ' },
	{ "Unit", LIST_UNIT, ' ' },
	{ "Formula", LIST_FORMULA, ' ' },
	{ "Fallback", LIST_FALLBACK, ' ' },
	{ "Threshold", LIST_THRESHOLD, ' ' },
	{ "Events", LIST_EVENTS, ';' },
	{ "Locate by", LIST_SAMPLE, ';' },
	{ "Groups", LIST_GROUPS, ';' },
	{ "Members", LIST_MEMBERS, ';' },
};

static bool has(const struct list_entry *entry, enum list_column column)
{
	return entry->cells[column] && *entry->cells[column];
}

/* Wraps the start of the string, with spaces for its line ends and for the `separator`. */
static void wrap(struct text *text, const char *string, size_t length, char separator,
		 unsigned indent)
{
	char *copy = mem_printf("%.*s", (int)length, string);

	for (char *c = copy; *c; c++)
		if (*c == separator || isspace((unsigned char)*c))
			*c = ' ';
	/* Terms have only their commas to break at. */
	if (!strchr(copy, ' ') && indent + length > TEXT_WIDTH)
		for (char *comma = copy; (comma = strchr(comma, ','));)
			*comma = ' ';
	text_pad(text, indent);
	text_wrap(text, copy, indent);
	free(copy);
}

static void wrap_cell(struct text *text, const struct list_entry *entry, enum list_column column,
		      char separator, unsigned indent)
{
	if (has(entry, column))
		wrap(text, entry->cells[column], strlen(entry->cells[column]), separator, indent);
}

static void show_heading(struct text *text, const struct list_entry *entry, bool first)
{
	if (!first)
		text_newline(text);
	text_ink(text, INK_BOLD);
	text_put(text, headings[entry->kind]);
	if (entry->core)
		text_printf(text, " of %s", entry->core->title);
	if (has(entry, LIST_CORE))
		text_printf(text, " (%s)", entry->cells[LIST_CORE]);
	text_newline(text);
	if (entry->kind == LIST_EVENT && entry->core && entry->core->absent) {
		text_pad(text, INDENT);
		text_inked(text, INK_YELLOW, "None of these counts here: cpuperf doctor says why.");
		text_newline(text);
	}
}

static void show_name(struct text *text, const struct list_entry *entry, unsigned indent)
{
	const char *status = entry->cells[LIST_STATUS];
	bool refused = status && strcmp(status, status_names[STATUS_OK]) != 0;

	text_pad(text, indent);
	text_inked(text, INK_CYAN, entry->cells[LIST_NAME]);
	if (refused && !(entry->core && entry->core->absent))
		text_printf(text, " (%s)", status);
	if (has(entry, LIST_SOURCE)) {
		/* Some names are nearly a line long. */
		if (text->column + strlen(entry->cells[LIST_SOURCE]) >= TEXT_WIDTH)
			text_newline(text);
		text_ink(text, INK_DIM);
		text_right(text, entry->cells[LIST_SOURCE], TEXT_WIDTH);
	}
	text_newline(text);
}

static void show_in_full(struct text *text, const struct list_entry *entry)
{
	show_name(text, entry, INDENT);
	wrap_cell(text, entry, LIST_DESCRIPTION, ' ', 2 * INDENT);
	wrap_cell(text, entry, LIST_DETAILS, ' ', 2 * INDENT);
	for (const struct line *line = lines; line < lines + ARRAY_SIZE(lines); line++) {
		if (!has(entry, line->column))
			continue;
		text_pad(text, 2 * INDENT);
		text_inked(text, INK_BOLD, line->label);
		wrap_cell(text, entry, line->column, line->separator, VALUE_COLUMN);
	}
}

static void show_briefly(struct text *text, const struct list_entry *entry)
{
	const char *description = entry->cells[LIST_DESCRIPTION], *stop;

	/* Nodes are indented into their tree, which descriptions would hide. */
	show_name(text, entry, INDENT * (entry->level ? entry->level : 1));
	if (entry->kind == LIST_NODE || !has(entry, LIST_DESCRIPTION))
		return;
	for (stop = description; (stop = strstr(stop, ". ")) && !isupper((unsigned char)stop[2]);)
		stop++;
	wrap(text, description, stop ? (size_t)(stop - description) + 1 : strlen(description), ' ',
	     BRIEF_INDENT);
}

/* Beside an exact entry, the rest are only named, so that it stays on the screen. */
static void show_others(const struct list_search *search, struct text *text)
{
	struct strmap seen = { 0 };

	vec_each(entry, &search->entries) {
		const char *name = entry->cells[LIST_NAME];

		if (entry->exact || strmap_find(&seen, name) >= 0)
			continue;
		if (!seen.nr) {
			text_newline(text);
			text_inked(text, INK_BOLD, "Other names that match");
		}
		if (!seen.nr || text->column + 1 + text_width(text, name) > TEXT_WIDTH)
			text_newline(text);
		text_pad(text, text->column ? text->column + 1 : INDENT);
		text_put(text, name);
		strmap_put(&seen, name, 0);
	}
	if (seen.nr)
		text_newline(text);
	strmap_free(&seen);
}

void list_search_show(const struct list_search *search, bool verbose, struct text *text)
{
	const struct list_entry *last = NULL;
	bool only_exact = false;

	vec_each(entry, &search->entries)
		only_exact |= entry->exact && entry->kind != LIST_GROUP && !verbose;
	if (search->by_description) {
		text_put(text, "No name matches, but these descriptions do.");
		text_newline(text);
	}
	vec_each(entry, &search->entries) {
		if (only_exact && !entry->exact)
			continue;
		if (!last || last->kind != entry->kind || last->core != entry->core)
			show_heading(text, entry, !last && !search->by_description);
		if (verbose || entry->exact)
			show_in_full(text, entry);
		else
			show_briefly(text, entry);
		last = entry;
	}
	if (only_exact)
		show_others(search, text);
}
