/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/rows.h"

#include <strings.h>

const char *const row_kind_names[] = { "count", "metric", "node" };

bool row_in_group(const struct row *row, const char *group)
{
	return row->kind == ROW_METRIC && row->metric && metric_in_group(row->metric, group);
}

const struct row *section_find(const struct section *section, enum row_kind kind,
			       enum core_type core, const char *name)
{
	vec_each(row, rows_of(section))
		if (row->kind == kind && row->core == core && strcasecmp(row->name, name) == 0)
			return row;
	return NULL;
}

unsigned section_nr_ran(const struct section *section)
{
	unsigned nr = 0;

	for (unsigned i = 0; i < section->nr_cores; i++)
		nr += section->cores[i].ran;
	return nr;
}

size_t section_findings(const struct section *section, const struct core_result *cores[MAX_CORES])
{
	const struct core_result *idle = NULL;
	size_t nr = 0;

	for (const struct core_result *core = section->cores;
	     core < section->cores + section->nr_cores; core++) {
		size_t place = nr;

		if (core->verdict == VERDICT_IDLE && !idle)
			idle = core;
		if (core->verdict <= VERDICT_IDLE)
			continue;
		for (nr++; place && cores[place - 1]->time_share < core->time_share; place--)
			cores[place] = cores[place - 1];
		cores[place] = core;
	}
	if (!nr && idle)
		cores[nr++] = idle;
	return nr;
}

const struct section *results_main(const struct results *results)
{
	if (results->nr_sections == 1 || (results->nr_sections && !*results->sections->scope->name))
		return results->sections;
	return NULL;
}

const char *scope_id(const struct scope *scope, const char *kind)
{
	size_t length = strlen(kind);

	if (strncmp(scope->name, kind, length) != 0 || scope->name[length] != ':')
		return NULL;
	return scope->name + length + 1;
}

const char *scope_region(const struct scope *scope)
{
	const char *part = scope_id(scope, "thread") ? strstr(scope->name, "/region:") : NULL;

	return part ? part + strlen("/region:") : scope_id(scope, "region");
}

double scope_tool_count(const struct scope *scope, const struct recording *recording,
			const char *name)
{
	for (size_t i = 0; i < scope->readings.nr; i++) {
		const struct counter *counter = &recording->counters.at[i];
		const struct reading *reading = &scope->readings.at[i];

		if (reading->present && reading->status == STATUS_OK && counter->pmu &&
		    strcmp(counter->pmu, TOOL_PMU) == 0 && strcmp(counter->name, name) == 0)
			return (double)reading->count;
	}
	return NAN;
}

static size_t look_up(struct roster *roster, const struct row *row)
{
	char *key = mem_printf("%d %d %s", row->kind, row->core, row->name);
	long index;

	roster->by_key.exact = true;
	index = strmap_find(&roster->by_key, key);
	if (index < 0) {
		index = (long)roster->all.nr;
		strmap_put(&roster->by_key, key, index);
		vec_add(&roster->all,
			(struct roster_entry){ .name = arena_strdup(&roster->arena, row->name),
					       .unit = arena_strdup(&roster->arena, row->unit),
					       .kind = row->kind,
					       .core = row->core });
	}
	free(key);
	return index;
}

size_t roster_index(struct roster *roster, const struct row *row)
{
	size_t *index = vec_slot(&roster->by_id, row->id);
	const struct roster_entry *figure =
		*index < roster->all.nr ? &roster->all.at[*index] : NULL;

	/* Ids may be dealt anew when a recording gains counters. */
	if (!figure || figure->kind != row->kind || figure->core != row->core ||
	    strcmp(figure->name, row->name) != 0)
		*index = look_up(roster, row);
	return *index;
}

void roster_free(struct roster *roster)
{
	vec_free(&roster->all);
	vec_free(&roster->by_id);
	strmap_free(&roster->by_key);
	arena_free(&roster->arena);
}
