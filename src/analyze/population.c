/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/population.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#define MAX_NAMED 10
#define MAX_NOTES 20

void population_init(struct population *population, const struct recording *first)
{
	struct recording *recording = recording_new();

	*population = (struct population){ .recording = recording };
	counts_init(&population->counts);
	counts_scope(&population->counts, "", NULL);
	recording->platform = first->platform;
	recording->platform.host = NULL;
	recording->selection = first->selection;
	recording->selection.definitions = (definition_list){ 0 };
	recording->selection.no_multiplex = recording->selection.no_scale = false;
	vec_each(definition, &first->selection.definitions)
		vec_add(&recording->selection.definitions, *definition);
	vec_each(word, &first->command)
		vec_add(&recording->command, *word);
	recording->started = first->started;
	recording->system_wide = first->system_wide;
	recording->prescaled = first->prescaled;
	recording->inflated = first->inflated;
}

void population_free(struct population *population)
{
	recording_free(population->recording);
	counts_free(&population->counts);
	strmap_free(&population->by_key);
	strmap_free(&population->rows);
	vec_free(&population->nr_having);
	outliers_free(&population->outliers);
}

static const char *model_name(const struct platform *platform)
{
	return platform->cpu ? platform->cpu : platform->cpuid ? platform->cpuid : "unknown";
}

bool population_suits(const struct population *population, const struct recording *rank)
{
	return strcmp(model_name(&population->recording->platform), model_name(&rank->platform)) ==
	       0;
}

/* The merged counter for a rank's figure: one of a single group, in its final unit. */
static size_t counter_for(struct population *population, const struct figure *figure)
{
	struct recording *recording = population->recording;
	struct counter counter = *figure->first;
	char key[1100];
	long index;

	snprintf(key, sizeof(key), "%d %u %.1024s", figure->core, figure->exclude, counter.name);
	index = strmap_find(&population->by_key, key);
	if (index >= 0) {
		recording->counters.at[index].hidden &= counter.hidden;
		return (size_t)index;
	}
	strmap_put(&population->by_key, key, (long)recording->counters.nr);
	if (strmap_find(&population->rows, strchr(key, ' ')) < 0)
		strmap_put(&population->rows, strchr(key, ' '), (long)population->rows.nr);
	counter.row = (int)strmap_find(&population->rows, strchr(key, ' '));
	counter.core = figure->core;
	counter.scale = 0;
	counter.is_clock = false;
	counter.group = -1;
	counter.pass = counter.instance = 0;
	vec_add(&population->nr_having, 0);
	return recording_add_counter(recording, &counter);
}

/* Until population_finish(), a count is the scaled one, whatever the times say. */
static struct reading reading_of(const struct estimate *estimate)
{
	struct reading reading = { .present = true, .enabled_ns = estimate->eligible_ns };

	if (estimate->status >= STATUS_NOT_COUNTED) {
		reading.status = estimate->status;
	} else {
		reading.count = estimate->value;
		reading.running_ns = estimate->eligible_ns * estimate->running / 100;
	}
	return reading;
}

static void take_figures(struct population *population, struct scope *scope,
			 const struct estimates *estimates)
{
	const struct figures *figures = estimates->figures;
	bool has_core[NR_CORE_TYPES] = { true };

	/* A scope never grows again, so it gets no more room than it needs. */
	scope->readings.room = population->recording->counters.nr;
	scope->readings.at = mem_alloc(scope->readings.room, sizeof(struct reading));
	for (size_t i = 0; i < figures->all.nr; i++) {
		size_t counter;

		if (estimates->of_figure[i].status == STATUS_ABSENT)
			continue;
		counter = counter_for(population, &figures->all.at[i]);
		if (scope_reading(scope, counter)->present)
			continue;
		*scope_reading(scope, counter) = reading_of(&estimates->of_figure[i]);
		population->nr_having.at[counter]++;
		has_core[figures->all.at[i].core] = true;
	}
	for (int core = 0; core < NR_CORE_TYPES; core++)
		population->nr_with_core[core] += has_core[core];
}

static struct scope *add_scope(struct population *population, const struct recording *rank)
{
	struct counts *counts = &population->counts;
	size_t before = counts->scopes.nr;
	struct scope *scope = NULL;
	char *name;

	if (rank->rank >= 0) {
		name = mem_printf("rank:%d", rank->rank);
		scope = counts_scope(counts, name, rank->platform.host);
		free(name);
		if (counts->scopes.nr > before)
			return scope;
		recording_note(population->recording,
			       "some ranks come more than once, and are then named by their files; "
			       "are these of one job?");
	}
	name = mem_printf("file:%s", rank->source);
	scope = counts_scope(counts, name, rank->platform.host);
	free(name);
	return counts->scopes.nr > before ? scope : NULL;
}

int population_add(struct population *population, const struct recording *rank,
		   const struct estimates *estimates, const struct section *section,
		   struct error *err)
{
	struct recording *recording = population->recording;
	struct selection *selection = &recording->selection;
	struct scope *scope;

	if (rank->prescaled != recording->prescaled || rank->inflated != recording->inflated ||
	    rank->system_wide != recording->system_wide)
		return error_set(
			err, -EINVAL,
			"%s was counted by another tool or of another target than the files "
			"before it, so they cannot be added up. To set them side by side, use "
			"cpuperf compare.",
			rank->source);
	scope = add_scope(population, rank);
	if (!scope)
		return error_set(err, -EINVAL, "%s is given twice", rank->source);
	take_figures(population, scope, estimates);
	outliers_add(&population->outliers, population->counts.scopes.nr - 1, section);
	population->nr_ranks++;
	if (selection->core != rank->selection.core)
		selection->core = CORE_ANY;
	if (selection->mode != rank->selection.mode)
		selection->mode = MODE_IMPORT;
	if (selection->level < rank->selection.level)
		selection->level = rank->selection.level;
	for (size_t i = 0; i < rank->notes.nr && recording->notes.nr < MAX_NOTES; i++)
		recording_note(recording, "%s", rank->notes.at[i]);
	return 0;
}

/* Ranks run side by side, so the job takes as long as the slowest. */
static void add_total(struct population *population)
{
	struct recording *recording = population->recording;
	struct scope *total = population->counts.scopes.at;
	long elapsed = strmap_find(&population->by_key, "0 0 duration_time");
	long double longest = 0;
	size_t nr_partial = 0;

	for (struct scope *rank = total + 1; rank <= total + population->nr_ranks; rank++) {
		scope_add(total, rank, recording);
		if (elapsed >= 0 && (size_t)elapsed < rank->readings.nr)
			longest = fmaxl(longest, rank->readings.at[elapsed].count);
	}
	if (elapsed >= 0)
		scope_reading(total, (size_t)elapsed)->count = longest;
	for (size_t i = 0; i < total->readings.nr; i++) {
		const struct counter *counter = &recording->counters.at[i];

		if (population->nr_having.at[i] == population->nr_with_core[counter->core])
			continue;
		total->readings.at[i].status = STATUS_NOT_COUNTED;
		if (!counter->hidden && !nr_partial++)
			recording_note(recording,
				       "only some ranks counted %s; such events have no total",
				       counter->name);
	}
}

/* The analysis scales by the times again, and so learns how much of the run each count saw. */
static void undo_scaling(struct scope *scope)
{
	vec_each(reading, &scope->readings)
		if (reading->running_ns < reading->enabled_ns)
			reading->count *= (long double)reading->running_ns / reading->enabled_ns;
}

static void mark_outliers(struct population *population)
{
	struct recording *recording = population->recording;
	outlier_list found = outliers_find(&population->outliers);
	size_t counter = found.nr ? recording_tool_counter(recording, "outlier", NULL) : 0;

	vec_each(outlier, &found) {
		struct scope *scope = &population->counts.scopes.at[outlier->scope];

		recording->counters.at[counter].hidden = false;
		*scope_reading(scope, counter) = (struct reading){ .count = 1, .present = true };
		if (outlier - found.at < MAX_NAMED)
			recording_note(recording, "%s%s%s is an outlier: %s", scope->name,
				       scope->label ? " on " : "", scope->label ? scope->label : "",
				       outlier->why);
	}
	if (found.nr > MAX_NAMED)
		recording_note(recording, "%zu more are outliers; --format=csv marks them all",
			       found.nr - MAX_NAMED);
	vec_free(&found);
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(((const struct scope *)a)->name, ((const struct scope *)b)->name);
}

void population_finish(struct population *population, bool is_alone)
{
	struct recording *recording = population->recording;
	struct counts *counts = &population->counts;

	add_total(population);
	vec_each(scope, &counts->scopes)
		if (!recording->prescaled)
			undo_scaling(scope);
	mark_outliers(population);
	qsort(counts->scopes.at + 1, population->nr_ranks, sizeof(struct scope), by_name);
	recording->source = arena_printf(&recording->arena, "%zu file%s", population->nr_ranks,
					 population->nr_ranks == 1 ? "" : "s");
	if (!is_alone)
		counts->scopes.at->name =
			arena_printf(&counts->arena, "model:%s", model_name(&recording->platform));
}

void population_keep_outliers(struct population *population)
{
	struct scope *first = population->counts.scopes.at + 1;
	size_t counter = recording_tool_counter(population->recording, "outlier", NULL);

	if (strncmp(first->name, "rank:", strlen("rank:")) != 0)
		return;
	for (struct scope *rank = first; rank < first + population->nr_ranks; rank++)
		if (counter >= rank->readings.nr || !rank->readings.at[counter].present)
			vec_free(&rank->readings);
}
