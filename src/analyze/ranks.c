/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/ranks.h"

#include <errno.h>
#include <math.h>

#include "analyze/analysis.h"
#include "analyze/population.h"

/* Compiling formulas takes longer than reading a rank, and a job has few plans. */
#define KEPT_PLANS 8

struct known_plan {
	struct recording *recording;
	struct analysis *analysis;
};

struct ranks {
	VEC(struct population) populations;
	VEC(struct recording *) firsts; /* that the populations borrow from */
	struct known_plan plans[KEPT_PLANS];
	size_t nr_plans; /* ever made */

	/* Of the current rank. */
	struct scope whole, intervals;
	unsigned nr_runs;
	bool has_parts;
};

struct ranks *ranks_new(void)
{
	return mem_alloc(1, sizeof(struct ranks));
}

static void release(struct ranks *ranks, struct recording *recording)
{
	vec_each(first, &ranks->firsts)
		if (*first == recording)
			return;
	for (size_t i = 0; i < KEPT_PLANS; i++)
		if (ranks->plans[i].recording == recording)
			return;
	recording_free(recording);
}

static void forget_plan(struct ranks *ranks, struct known_plan *plan)
{
	struct recording *recording = plan->recording;

	analysis_free(plan->analysis);
	*plan = (struct known_plan){ 0 };
	release(ranks, recording);
}

void ranks_free(struct ranks *ranks)
{
	if (!ranks)
		return;
	for (size_t i = 0; i < KEPT_PLANS; i++)
		forget_plan(ranks, &ranks->plans[i]);
	vec_each(population, &ranks->populations)
		population_free(population);
	vec_each(first, &ranks->firsts)
		recording_free(*first);
	vec_free(&ranks->populations);
	vec_free(&ranks->firsts);
	vec_free(&ranks->whole.readings);
	vec_free(&ranks->intervals.readings);
	free(ranks);
}

static int take(void *context, const struct recording *recording, const struct counts *counts,
		struct error *err)
{
	struct ranks *ranks = context;
	bool is_whole = isnan(counts->time_s);

	if (recording->selection.mode == MODE_PROFILE || !counts->scopes.nr ||
	    *counts->scopes.at->name)
		return error_set(
			err, -EINVAL,
			"%s has no total counts to merge with other files'; report it alone",
			recording->source);
	scope_add(is_whole ? &ranks->whole : &ranks->intervals, counts->scopes.at, recording);
	ranks->nr_runs += is_whole;
	ranks->has_parts |= counts->scopes.nr > 1 || !is_whole;
	return 0;
}

struct counts_sink ranks_sink(struct ranks *ranks)
{
	return (struct counts_sink){ take, ranks };
}

static bool same_text(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_counter(const struct counter *a, const struct counter *b)
{
	return same_text(a->name, b->name) && same_text(a->pmu, b->pmu) &&
	       same_text(a->unit, b->unit) && a->scale == b->scale && a->core == b->core &&
	       a->row == b->row && a->hidden == b->hidden && a->is_clock == b->is_clock &&
	       a->group == b->group && a->pass == b->pass && a->instance == b->instance &&
	       a->encoding.config == b->encoding.config &&
	       a->encoding.config1 == b->encoding.config1 &&
	       a->encoding.exclude == b->encoding.exclude;
}

static bool same_plan(const struct recording *a, const struct recording *b)
{
	bool same = a->counters.nr == b->counters.nr && a->selection.core == b->selection.core &&
		    a->selection.exclude == b->selection.exclude &&
		    a->platform.threads_per_core == b->platform.threads_per_core &&
		    same_text(a->platform.cpu, b->platform.cpu);

	for (size_t i = 0; same && i < a->counters.nr; i++)
		same = same_counter(&a->counters.at[i], &b->counters.at[i]);
	return same;
}

static int analysis_for(struct ranks *ranks, struct recording *recording, struct analysis **out,
			struct error *err)
{
	struct known_plan *plan;
	int rc = 0;

	for (plan = ranks->plans; plan < ranks->plans + KEPT_PLANS; plan++)
		if (plan->analysis && same_plan(plan->recording, recording))
			break;
	if (plan == ranks->plans + KEPT_PLANS) {
		plan = &ranks->plans[ranks->nr_plans++ % KEPT_PLANS];
		forget_plan(ranks, plan);
		plan->recording = recording;
		rc = analysis_new(&plan->analysis, recording, err);
	}
	*out = plan->analysis;
	return rc;
}

static struct population *population_for(struct ranks *ranks, struct recording *recording)
{
	vec_each(population, &ranks->populations)
		if (population_suits(population, recording))
			return population;
	vec_add(&ranks->firsts, recording);
	vec_add(&ranks->populations, (struct population){ 0 });
	population_init(vec_last(&ranks->populations), recording);
	return vec_last(&ranks->populations);
}

/* The whole run, or the mean of repeated ones, or else the sum of the intervals. */
static struct scope total_of_rank(struct ranks *ranks, const struct recording *recording)
{
	struct scope total = ranks->nr_runs ? ranks->whole : ranks->intervals;

	total.name = "";
	for (size_t i = 0; ranks->nr_runs > 1 && i < total.readings.nr; i++) {
		struct reading *reading = &total.readings.at[i];

		if (strcmp(recording->counters.at[i].name, "max_rss") != 0)
			reading->count /= ranks->nr_runs;
		reading->enabled_ns /= ranks->nr_runs;
		reading->running_ns /= ranks->nr_runs;
	}
	return total;
}

int ranks_add(struct ranks *ranks, struct recording *recording, struct error *err)
{
	struct scope total = total_of_rank(ranks, recording);
	struct counts counts = { .time_s = NAN, .scopes = { &total, 1, 1 } };
	struct analysis *analysis;
	struct results *results;
	int rc;

	recording->selection.no_scale = false;
	if (ranks->has_parts)
		recording_note(recording,
			       "only the files' totals are merged; for intervals, regions, "
			       "CPUs or threads, report one file");
	rc = analysis_for(ranks, recording, &analysis, err);
	if (rc == 0)
		rc = analysis_run(analysis, &counts, &results, err);
	if (rc == 0)
		rc = population_add(population_for(ranks, recording), recording,
				    analysis_estimates(analysis), results->sections, err);
	ranks->whole.readings.nr = ranks->intervals.readings.nr = 0;
	ranks->nr_runs = 0;
	release(ranks, recording);
	return rc;
}

int ranks_finish(struct ranks *ranks, enum rank_detail detail, const struct counts_sink *sink,
		 const struct recording **last, struct error *err)
{
	int rc = 0;

	vec_each(population, &ranks->populations) {
		size_t nr_scopes = population->counts.scopes.nr;
		size_t step = detail == RANKS_ONE_BY_ONE ? 1 : nr_scopes;

		population_finish(population, ranks->populations.nr == 1);
		if (detail == RANKS_OUTLIERS && population->nr_ranks > MOST_RANKS_LISTED)
			population_keep_outliers(population);
		*last = population->recording;
		for (size_t i = 0; i < nr_scopes && rc == 0; i += step) {
			struct counts part = { .time_s = NAN,
					       .scopes = { population->counts.scopes.at + i, step,
							   step } };

			rc = sink->take(sink->context, population->recording, &part, err);
		}
	}
	return rc;
}
