/* SPDX-License-Identifier: GPL-2.0-only */
#include "model/vendor.h"

#include <ctype.h>

/* From the group TopdownL<n> or PipelineL<n>; 0 if it is in neither. */
static unsigned level_of(const char *groups)
{
	static const char *const prefixes[] = { "TopdownL", "PipelineL" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		const char *found = strstr(groups, prefixes[i]);

		if (found)
			return (unsigned)strtoul(found + strlen(prefixes[i]), NULL, 10);
	}
	return 0;
}

/* From the group <parent>_group. tma_L<n>_group is only another way to give the level. */
static const char *parent_of(const char *groups, struct arena *arena)
{
	const size_t suffix = strlen("_group");

	for (const char *at = groups; *at; at += strspn(at, ";")) {
		size_t length = strcspn(at, ";");

		if (length > suffix && strncmp(at + length - suffix, "_group", suffix) == 0 &&
		    strncmp(at, "tma_L", 5) != 0)
			return arena_strndup(arena, at, length - suffix);
		at += length;
	}
	return "";
}

static const char *or_null(const char *text)
{
	return *text ? text : NULL;
}

struct definition vendor_definition(const struct catalog_metric *metric, struct arena *arena)
{
	unsigned level = level_of(metric->groups);
	struct definition definition = {
		.kind = level ? DEFINITION_NODE : DEFINITION_METRIC,
		.name = metric->name,
		.formula = metric->formula,
		.parent = level > 1 ? parent_of(metric->groups, arena) : NULL,
		.threshold = or_null(metric->threshold),
		.groups = or_null(metric->groups),
		.about = or_null(metric->brief),
	};
	char *unit;

	if (!level && *metric->scale_unit) {
		definition.scale = strtod(metric->scale_unit, &unit);
		definition.unit = or_null(unit);
	}
	return definition;
}

const char *vendor_sample_hints(const char *description, struct arena *arena)
{
	static const char marker[] = "Sample with: ";
	const char *at = strstr(description, marker);
	char *hints, *end;

	if (!at)
		return NULL;
	at += strlen(marker);
	hints = end = arena_alloc(arena, strlen(at) + 1, 1);
	while (*at && !isspace((unsigned char)*at)) {
		/* _PS asks for precise sampling; it is not part of the event's name. */
		if (strncmp(at, "_PS", 3) == 0 && !isalnum((unsigned char)at[3]) && at[3] != '_')
			at += 3;
		else
			*end++ = *at++;
	}
	if (end > hints && end[-1] == '.')
		end[-1] = '\0';
	return hints;
}
