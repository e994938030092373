/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/event_name.h"

#include <ctype.h>
#include <strings.h>

#include "base/fields.h"

const char *const event_time_names[NR_TIMES] = { "duration_time", "user_time", "system_time" };

/* "NAME[i]" and "NAME [PMU]" */
static void split_brackets(char *name, struct counter *counter)
{
	char *open = strrchr(name, '['), *end = name + strlen(name) - 1, *after;
	unsigned long instance;

	if (!open || open == name || *end != ']' || open + 1 == end)
		return;
	instance = strtoul(open + 1, &after, 10);
	if (after == end && instance < FIELDS_MAX)
		counter->instance = (int)instance + 1;
	else if (open[-1] == ' ' && open - 1 > name)
		counter->pmu = open + 1;
	else
		return;
	*end = '\0';
	open[open[-1] == ' ' && open - 1 > name ? -1 : 0] = '\0';
}

/* perf has no modifiers U and K, so these are of a file that was put in capitals. */
static void restore_modifiers(char *name)
{
	char *end = name + strlen(name), *start = end;

	while (start > name && strchr("UKHP", start[-1]))
		start--;
	if (start > name && strchr(":/", start[-1]) && strpbrk(start, "UK"))
		for (; start < end; start++)
			*start = (char)tolower((unsigned char)*start);
}

/* Returns the name within PMU/.../, with the modifiers that follow it; or NULL. */
static char *unwrap(char *name, const char *pmu, struct arena *arena)
{
	size_t length = strlen(pmu);
	char *inner = name + length, *close = strrchr(name, '/');
	const char *modifiers;

	if (strncasecmp(name, pmu, length) != 0 || *inner++ != '/' || close <= inner)
		return NULL;
	modifiers = close + 1 + (close[1] == ':');
	*close = '\0';
	restore_modifiers(inner);
	if (!*modifiers)
		return inner;
	return arena_printf(arena, "%s%s%s", inner, strchr(inner, ':') ? "" : ":", modifiers);
}

void event_name_split(const char *printed, struct arena *arena, struct counter *counter)
{
	char *name = arena_strndup(arena, printed, strlen(printed));

	counter->name = name;
	if (*name)
		split_brackets(name, counter);
	restore_modifiers(name);
	for (enum core_type type = CORE_P; type < NR_CORE_TYPES; type++) {
		const char *pmu = core_type_pmus[type];
		const char *inner = unwrap(name, pmu, arena);

		if (inner || (counter->pmu && strcasecmp(counter->pmu, pmu) == 0)) {
			counter->name = inner ? inner : name;
			counter->pmu = pmu;
			counter->core = type;
			return;
		}
	}
}

bool event_name_is(const char *name, const char *plain)
{
	size_t length = strlen(plain);

	return strncasecmp(name, plain, length) == 0 && (!name[length] || name[length] == ':');
}

int event_name_time(const char *name)
{
	for (int i = 0; i < NR_TIMES; i++)
		if (event_name_is(name, event_time_names[i]))
			return i;
	return -1;
}

bool event_name_is_common(const char *name)
{
	static const char *const names[] = {
		"cycles",
		"instructions",
		"branches",
		"branch-misses",
		"task-clock",
		"cpu-clock",
		"context-switches",
		"cs",
		"cpu-migrations",
		"migrations",
		"page-faults",
		"faults",
		"minor-faults",
		"major-faults",
		"cpu-cycles",
		"ref-cycles",
		"cache-references",
		"cache-misses",
		"slots",
		"duration_time",
		"dummy",
		"branch-instructions",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (event_name_is(name, names[i]))
			return true;
	return false;
}

bool event_name_is_likely(const char *name)
{
	const char *mark = strpbrk(name, "._-/:[");
	size_t length = strlen(name);

	if (!isalpha((unsigned char)*name) || length > MAX_EVENT_NAME)
		return false;
	if (tolower((unsigned char)*name) == 'r' && length > 2 &&
	    strspn(name + 1, "0123456789abcdefABCDEF") == length - 1 && strpbrk(name, "0123456789"))
		return true;
	return (mark && isalnum((unsigned char)mark[1])) || event_name_is_common(name);
}
