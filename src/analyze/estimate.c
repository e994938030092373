/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/estimate.h"

#include <math.h>
#include <sys/param.h>

/* A group that missed less than this, as between two reads, was not multiplexed. */
#define WHOLE 0.9995

void estimates_init(struct estimates *estimates, const struct figures *figures)
{
	const struct recording *recording = figures->recording;
	size_t nr_clocks = (size_t)figures->nr_passes * NR_CORE_TYPES;

	*estimates = (struct estimates){ .figures = figures,
					 .of_figure = mem_alloc(figures->all.nr,
								sizeof(struct estimate)),
					 .clocks = mem_alloc(nr_clocks, sizeof(long)) };
	for (size_t i = 0; i < nr_clocks; i++)
		estimates->clocks[i] = -1;
	vec_each(counter, &recording->counters)
		if (counter->is_clock)
			estimates->clocks[counter->pass * NR_CORE_TYPES + counter->core] =
				counter - recording->counters.at;
}

void estimates_free(struct estimates *estimates)
{
	free(estimates->of_figure);
	free(estimates->clocks);
}

static const struct reading *present_reading(const struct scope *scope, size_t counter)
{
	return counter < scope->readings.nr && scope->readings.at[counter].present ?
		       &scope->readings.at[counter] :
		       NULL;
}

const struct reading *estimates_reading(const struct estimates *estimates, size_t counter)
{
	const struct reading *reading = present_reading(estimates->scope, counter);

	return reading && reading->status < STATUS_NOT_COUNTED ? reading : NULL;
}

/*
 * How long the counter could have counted; NAN if that is unknown. On a hybrid CPU a task's time
 * on the other core type is enabled time too, and the clock tells the two apart. The clock and
 * the group are read a moment apart, which the lesser of two ways to work it out leaves out.
 */
static double eligible_ns(const struct estimates *estimates, const struct figure *figure,
			  size_t index, const struct reading *reading)
{
	const struct recording *recording = estimates->figures->recording;
	const struct counter *counter = &recording->counters.at[index];
	long clock_index = estimates->clocks[counter->pass * NR_CORE_TYPES + counter->core];
	const struct reading *clock;

	if (!figure->on_core || clock_index < 0 || reading->running_ns >= reading->enabled_ns)
		return reading->enabled_ns;
	clock = estimates_reading(estimates, (size_t)clock_index);
	if (!clock)
		return NAN;
	return fmax(reading->running_ns,
		    fmin(clock->running_ns,
			 reading->enabled_ns - (clock->enabled_ns - clock->running_ns)));
}

void estimate_withhold(struct estimate *estimate)
{
	*estimate = (struct estimate){ .value = NAN, .input = NAN, .status = STATUS_NOT_COUNTED };
}

double estimate_sampling_error(const struct estimate *estimate, double variation)
{
	double missed = MAX(0, 1 - estimate->running / 100);

	return variation * sqrt(missed / MAX(1, estimate->turns));
}

struct pool {
	long double count, whole_count;
	double running_ns, eligible_ns, weight, largest_share;
	unsigned nr, nr_whole;
	enum status failure;
	bool stretched;
};

static void pool_copy(const struct estimates *estimates, const struct figure *figure,
		      size_t counter, struct pool *pool)
{
	const struct reading *reading = present_reading(estimates->scope, counter);
	double eligible, share;

	if (!reading)
		return;
	eligible = eligible_ns(estimates, figure, counter, reading);
	if (reading->status >= STATUS_NOT_COUNTED || isnan(eligible)) {
		pool->failure = reading->status >= STATUS_NOT_COUNTED ? reading->status :
									STATUS_NOT_COUNTED;
		return;
	}
	share = reading->running_ns >= eligible ? 1 : reading->running_ns / eligible;
	pool->nr++;
	pool->stretched |= reading->status == STATUS_SCALED;
	pool->running_ns += reading->running_ns;
	pool->eligible_ns += eligible;
	if (share >= WHOLE) {
		pool->nr_whole++;
		pool->whole_count += reading->count;
	}
	if (estimates->figures->recording->prescaled) {
		double weight = share > 0 ? share : 1e-6; /* printed as 0.00% */

		/* A running mean, which leaves a lone copy exact. */
		pool->weight += weight;
		pool->count += (reading->count - pool->count) * (weight / pool->weight);
		pool->largest_share = MAX(pool->largest_share, share);
	} else {
		pool->count += reading->count;
	}
}

/* Groups may overlap or leave gaps, so copies give a rate, and the rate gives the count. */
static struct estimate estimate_part(const struct estimates *estimates, const struct pool *pool)
{
	const struct recording *recording = estimates->figures->recording;
	struct estimate part = { .value = NAN, .running = NAN, .status = pool->failure };
	double share;

	if (!pool->nr)
		return part;
	part.status = STATUS_OK;
	part.running = 100;
	part.running_ns = pool->running_ns;
	part.eligible_ns = pool->eligible_ns / pool->nr;
	if (recording->prescaled) {
		part.value = pool->count;
		share = pool->largest_share;
	} else if (pool->nr_whole) {
		part.value = pool->nr_whole == 1 ? pool->whole_count :
						   pool->whole_count / pool->nr_whole;
		share = 1;
	} else {
		share = pool->running_ns / part.eligible_ns;
		part.value = fabs(share - 1) <= 1 - WHOLE || recording->selection.no_scale ?
				     pool->count :
				     pool->count / share;
	}
	if (fabs(share - 1) > 1 - WHOLE) {
		part.running = MIN(100, 100 * share);
		part.status =
			share > 0 || recording->prescaled ? STATUS_SCALED : STATUS_NOT_COUNTED;
	} else if (pool->stretched) {
		part.status = STATUS_SCALED;
	}
	return part;
}

static void add_part(struct estimate *sum, const struct estimate *part)
{
	if (part->status == STATUS_ABSENT)
		return;
	if (sum->status == STATUS_ABSENT) {
		*sum = *part;
		return;
	}
	sum->value += part->value;
	if (part->running < sum->running) {
		sum->running = part->running;
		sum->running_ns = part->running_ns;
	}
	if (sum->status < part->status)
		sum->status = part->status;
}

static void finish(const struct estimates *estimates, const struct figure *figure,
		   struct estimate *estimate)
{
	const struct recording *recording = estimates->figures->recording;
	double scale = figure->first->scale;

	if (estimate->status >= STATUS_NOT_COUNTED)
		estimate->value = NAN;
	else if (scale != 0 && scale != 1)
		estimate->value *= scale;
	else if (estimate->status == STATUS_SCALED && !figure->first->unit)
		estimate->value = (long double)rint((double)estimate->value);
	estimate->input = (double)estimate->value;
	estimate->turns = estimate->running_ns / TURN_NS;
	if (recording->system_wide && estimates->scope->nr_cpus)
		estimate->turns /= estimates->scope->nr_cpus;
	if (estimate->status != STATUS_SCALED)
		return;
	/* Another tool's file may give the share alone, with times that are mere stand-ins. */
	if (recording->prescaled && estimate->eligible_ns < TURN_NS)
		estimate->sigma = NAN;
	else
		estimate->sigma =
			estimate->input * estimate_sampling_error(estimate, ASSUMED_VARIATION);
	/* --no-scale changes the count that is shown, not what formulas make of it. */
	if (recording->selection.no_scale && !recording->prescaled) {
		estimate->input *= 100 / estimate->running;
		estimate->sigma *= 100 / estimate->running;
	}
}

static struct estimate estimate_counters(const struct estimates *estimates,
					 const struct figure *figure, const size_t *counters,
					 size_t nr)
{
	struct estimate sum = { .running = NAN, .status = STATUS_ABSENT };

	for (size_t i = 0; i < nr;) {
		struct pool pool = { .failure = STATUS_ABSENT };
		struct estimate part;

		do
			pool_copy(estimates, figure, counters[i++], &pool);
		while (i < nr && estimates->figures->same_part[counters[i]]);
		part = estimate_part(estimates, &pool);
		add_part(&sum, &part);
	}
	finish(estimates, figure, &sum);
	return sum;
}

struct estimate estimate_counter(const struct estimates *estimates, const struct figure *figure,
				 size_t counter)
{
	return estimate_counters(estimates, figure, &counter, 1);
}

/* The figure with the most copies has one in every pass, so its time is that of a mean pass. */
static void find_core_times(struct estimates *estimates)
{
	const struct figures *figures = estimates->figures;
	size_t most[NR_CORE_TYPES] = { 0 };

	memset(estimates->core_ns, 0, sizeof(estimates->core_ns));
	memset(estimates->ran, 0, sizeof(estimates->ran));
	vec_each(figure, &figures->all) {
		const struct estimate *estimate = &estimates->of_figure[figure - figures->all.at];
		size_t weight = figure->first->is_clock ? SIZE_MAX : figure->counters.nr;

		if (!figure->on_core || estimate->status > STATUS_NOT_COUNTED)
			continue;
		estimates->ran[figure->core] |= estimate->eligible_ns > 0 || estimate->value > 0;
		if (most[figure->core] < weight &&
		    figures->recording->selection.mode != MODE_IMPORT) {
			most[figure->core] = weight;
			estimates->core_ns[figure->core] = estimate->eligible_ns;
		}
	}
}

/* Runs differ in length, and on a hybrid CPU in their time on each core type. */
static void align_passes(struct estimates *estimates)
{
	const struct figures *figures = estimates->figures;
	bool migrated =
		estimates->ran[CORE_P] + estimates->ran[CORE_E] + estimates->ran[CORE_LP] > 1 &&
		!figures->recording->system_wide && !figures->recording->selection.each_core;

	vec_each(figure, &figures->all) {
		struct estimate *estimate = &estimates->of_figure[figure - figures->all.at];
		double mean_ns = estimates->core_ns[figure->core];

		if (!figure->on_core || estimate->status >= STATUS_NOT_COUNTED || mean_ns == 0)
			continue;
		if (estimate->eligible_ns == 0) {
			estimate_withhold(estimate);
			continue;
		}
		estimate->input *= mean_ns / estimate->eligible_ns;
		if (migrated && fabs(mean_ns / estimate->eligible_ns - 1) > 0.01) {
			estimate->sigma =
				ASSUMED_VARIATION * fabs(estimate->input - (double)estimate->value);
			estimate->value = rint(estimate->input);
			estimate->status = STATUS_SCALED;
		}
	}
}

void estimates_take(struct estimates *estimates, const struct scope *scope)
{
	const struct figures *figures = estimates->figures;

	estimates->scope = scope;
	estimates->dead = false;
	vec_each(figure, &figures->all)
		estimates->of_figure[figure - figures->all.at] = estimate_counters(
			estimates, figure, figure->counters.at, figure->counters.nr);
	find_core_times(estimates);
	if (figures->nr_passes > 1)
		align_passes(estimates);
}
