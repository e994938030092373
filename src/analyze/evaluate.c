/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/evaluate.h"

#include <math.h>

#include "analyze/tally.h"

#define NR_TRIALS (NR_LANES - 1)
#define NR_PATTERNS (NR_TRIALS - 1)

/* Events of one group missed the same moments, so this much of their error is common to them. */
#define COMMON_PART 0.8
#define OWN_PART 0.6

/* Sines and cosines over the trials: each has mean 0 and variance 1, and no two are correlated. */
static double patterns[NR_PATTERNS][NR_LANES];

static void make_patterns(void)
{
	for (size_t number = 0; number < NR_PATTERNS; number++) {
		size_t harmonic = number / 2 + 1;

		for (size_t lane = 1; lane < NR_LANES; lane++)
			patterns[number][lane] =
				M_SQRT2 * sin(2 * M_PI * (double)(harmonic * lane) / NR_TRIALS +
					      (number % 2 ? 3 : 1) * M_PI_4);
	}
}

void evaluation_init(struct evaluation *evaluation, const struct view *view)
{
	*evaluation = (struct evaluation){
		.view = view,
		.inputs = mem_alloc(view->sources.nr, sizeof(struct value)),
		.values = mem_alloc(view->program.steps.nr, sizeof(struct value)),
	};
}

void evaluation_free(struct evaluation *evaluation)
{
	free(evaluation->inputs);
	free(evaluation->values);
}

static void scatter(double *restrict lanes, const double *a, double by_a, const double *b,
		    double by_b)
{
	double value = lanes[0];

	for (size_t lane = 0; lane < NR_LANES; lane++)
		lanes[lane] = value + a[lane] * by_a + b[lane] * by_b;
}

static void load(struct evaluation *evaluation, size_t input, const struct estimate *estimate,
		 const struct counter *counter, double unit)
{
	struct value *value = &evaluation->inputs[input];
	double sigma = isnan(estimate->sigma) ? 0 : estimate->sigma;
	size_t common = counter->group < 0 ? input : (size_t)counter->group;
	size_t own;

	value->status = estimate->status;
	value->running = estimate->running;
	value->error_unknown = isnan(estimate->sigma);
	value->lanes[0] = estimate->input / unit;
	if (!evaluation->all_lanes)
		return;
	if (patterns[0][NR_TRIALS] == 0)
		make_patterns();
	own = estimate->rounding > 0 ? NR_PATTERNS - 1 - input % NR_PATTERNS :
				       (common + 1 + input % (NR_PATTERNS - 1)) % NR_PATTERNS;
	scatter(value->lanes, patterns[common % NR_PATTERNS], COMMON_PART * sigma / unit,
		patterns[own], (OWN_PART * sigma + estimate->rounding) / unit);
}

static struct estimate part_on(const struct core *core, const struct estimates *estimates,
			       size_t figure)
{
	const char *name = estimates->figures->all.at[figure].first->name;
	struct estimate part = estimates->of_figure[figure];
	double shares[NR_CORE_TYPES];

	tally_time_shares(estimates, shares);
	part.input *= shares[core->type];
	part.sigma *= shares[core->type];
	if (shares[core->type] < 1 && part.status < STATUS_APPROXIMATE &&
	    !strcasestr(name, "-clock"))
		part.status = STATUS_APPROXIMATE;
	return part;
}

static void load_figure(struct evaluation *evaluation, size_t input,
			const struct estimates *estimates)
{
	const struct source *source = &evaluation->view->sources.at[input];
	const struct figure *figure = &estimates->figures->all.at[source->figure];
	const struct estimate *estimate = &estimates->of_figure[source->figure];
	const struct counter *counter = figure->first;
	struct estimate single;

	if (source->kind == FROM_COUNTER) {
		counter = &estimates->figures->recording->counters.at[source->index];
		single = estimate_counter(estimates, figure, source->index);
		estimate = &single;
	} else if (source->kind == FROM_SHARE) {
		single = part_on(evaluation->view->core, estimates, source->figure);
		estimate = &single;
	}
	load(evaluation, input, estimate, counter,
	     figure->in_seconds		     ? 1e9 :
	     source->kind == FROM_TASK_CLOCK ? 1e3 :
					       1);
}

void evaluation_load_cpu(struct evaluation *evaluation, const struct estimates *estimates,
			 size_t scope)
{
	const struct view *view = evaluation->view;

	evaluation->all_lanes = true;
	vec_each(source, &view->sources) {
		size_t input = (size_t)(source - view->sources.at);

		if (source->kind == FROM_CPU && !estimates)
			evaluation->inputs[input].status = STATUS_ABSENT;
		else if (source->kind == FROM_CPU && source->index == scope)
			load_figure(evaluation, input, estimates);
	}
}

void evaluation_run(struct evaluation *evaluation, const struct estimates *estimates)
{
	const struct view *view = evaluation->view;
	const struct estimate core_time = { .input = estimates->core_ns[view->core->type],
					    .running = NAN };

	evaluation->all_lanes = view->uses_cpus;
	for (size_t i = 0; i < estimates->figures->all.nr; i++)
		evaluation->all_lanes |= estimates->of_figure[i].status == STATUS_SCALED;
	vec_each(source, &view->sources) {
		size_t input = (size_t)(source - view->sources.at);

		if (source->kind == FROM_CORE_TIME)
			load(evaluation, input, &core_time, &(struct counter){ .group = -1 }, 1e9);
		else if (source->kind != FROM_CPU)
			load_figure(evaluation, input, estimates);
	}
	program_run(&view->program, evaluation->inputs, evaluation->values, evaluation->all_lanes);
}

double evaluation_error(const struct evaluation *evaluation, int step)
{
	const struct value *value = &evaluation->values[step];
	double sum = 0;

	if (!evaluation->all_lanes || value->error_unknown || value->status == STATUS_OK)
		return NAN;
	for (size_t lane = 0; lane < NR_LANES; lane++) {
		double deviation = value->lanes[lane] - value->lanes[0];

		sum += deviation * deviation;
	}
	if (sum == 0 && value->status != STATUS_SCALED)
		return NAN;
	return ERROR_WIDTH * sqrt(sum / NR_TRIALS);
}
