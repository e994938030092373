/* SPDX-License-Identifier: GPL-2.0-only */
#include "counts/counts.h"

#include <math.h>

void counts_init(struct counts *counts)
{
	*counts = (struct counts){ .time_s = NAN, .index.exact = true };
}

void counts_free(struct counts *counts)
{
	vec_each(scope, &counts->scopes)
		vec_free(&scope->readings);
	vec_free(&counts->scopes);
	strmap_free(&counts->index);
	arena_free(&counts->arena);
	counts_init(counts);
}

struct scope *counts_scope(struct counts *counts, const char *name, const char *label)
{
	long index = strmap_find(&counts->index, name);

	if (index >= 0)
		return &counts->scopes.at[index];
	strmap_put(&counts->index, name, (long)counts->scopes.nr);
	vec_add(&counts->scopes, (struct scope){ .name = arena_strdup(&counts->arena, name),
						 .label = arena_strdup(&counts->arena, label) });
	return vec_last(&counts->scopes);
}

struct reading *scope_reading(struct scope *scope, size_t counter)
{
	if (counter >= scope->readings.nr) {
		vec_reserve(&scope->readings, counter + 1);
		memset(&scope->readings.at[scope->readings.nr], 0,
		       (counter + 1 - scope->readings.nr) * sizeof(struct reading));
		scope->readings.nr = counter + 1;
	}
	return &scope->readings.at[counter];
}

void counts_clear(struct counts *counts)
{
	vec_each(scope, &counts->scopes)
		scope->readings.nr = 0;
}

static bool is_peak(const struct counter *counter)
{
	return counter->name[0] == 'm' && strcmp(counter->name, "max_rss") == 0;
}

void scope_add(struct scope *sum, const struct scope *part, const struct recording *recording)
{
	for (size_t i = 0; i < part->readings.nr; i++) {
		const struct reading *from = &part->readings.at[i];
		struct reading *to;

		if (!from->present)
			continue;
		to = scope_reading(sum, i);
		to->present = true;
		if (is_peak(&recording->counters.at[i]))
			to->count = fmaxl(to->count, from->count);
		else
			to->count += from->count;
		to->enabled_ns += from->enabled_ns;
		to->running_ns += from->running_ns;
		if (to->status < from->status)
			to->status = from->status;
	}
}

void counts_add(struct counts *sum, const struct counts *part, const struct recording *recording)
{
	vec_each(from, &part->scopes) {
		struct scope *to = counts_scope(sum, from->name, from->label);

		to->nr_cpus = from->nr_cpus;
		scope_add(to, from, recording);
	}
}
