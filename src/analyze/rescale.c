/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/rescale.h"

#include <math.h>

/* The variance of a value rounded to 1/255. */
#define ROUNDING_VARIANCE (1 / (12.0 * 255 * 255))

/*
 * An event's error, as a multiple of the groups' disagreement: where its parent node scaled it,
 * and where only cycles or time did. cpuperf-internals(7) says how well the errors hold.
 */
#define RESIDUE_OF_PARENT 0.35
#define RESIDUE_OF_BASE 1.2
/* Bounds on the part that an event is of its parent, for that error. */
#define RARE_PART 0.01
#define LEAST_PART 0.2
#define LARGEST_PART 0.97
/* Between turns, even a steady program's rates vary by this much, as does a busy core's clock. */
#define LEAST_VARIATION 0.015
#define LARGEST_CORRECTION 10
/* Tells from their cycles how long whole CPUs were busy. A faster clock errs on the safe side. */
#define CYCLES_PER_NS 5

/* Per nanosecond, in one group; or overall for the place after the last group. */
static double rate_of(const struct yardsticks *yardsticks, const struct estimates *estimates,
		      size_t figure, size_t group)
{
	const struct figures *figures = yardsticks->figures;
	const struct reading *reading;
	long counter;

	if (group == yardsticks->groups.nr)
		return estimates->of_figure[figure].input /
		       estimates->core_ns[yardsticks->query.core->type];
	counter =
		figure_counter_in(figures, &figures->all.at[figure], yardsticks->groups.at[group]);
	if (counter < 0 && (long)figure == yardsticks->cycles && yardsticks->steady)
		return rate_of(yardsticks, estimates, figure, yardsticks->groups.nr);
	reading = counter < 0 ? NULL : estimates_reading(estimates, (size_t)counter);
	return reading && reading->running_ns > 0 ? (double)reading->count / reading->running_ns :
						    NAN;
}

/* The base as a rate, and every other yardstick per unit of it. */
static double *seen_by(const struct yardsticks *yardsticks, size_t group)
{
	return &yardsticks->seen[group * yardsticks->all.nr];
}

static void measure(struct yardsticks *yardsticks, const struct estimates *estimates)
{
	bool has_base = false;

	for (size_t group = yardsticks->groups.nr + 1; group-- > 0;) {
		double *seen = seen_by(yardsticks, group);

		vec_each(input, &yardsticks->inputs) {
			struct value *value = &yardsticks->input_values[*input];

			value->lanes[0] = rate_of(yardsticks, estimates, (size_t)*input, group);
			value->status = isnan(value->lanes[0]) ? STATUS_NOT_COUNTED : STATUS_OK;
		}
		program_run(&yardsticks->program, yardsticks->input_values, yardsticks->values,
			    false);
		seen[0] = yardsticks->values[yardsticks->all.at[0].step].lanes[0];
		if (group == yardsticks->groups.nr)
			has_base = seen[0] > 0;
		/* A group without the base is scaled by time. */
		if (!has_base)
			seen[0] = 1;
		else if (isnan(seen[0]))
			seen[0] = seen_by(yardsticks, yardsticks->groups.nr)[0];
		for (size_t i = 1; i < yardsticks->all.nr; i++)
			seen[i] = yardsticks->values[yardsticks->all.at[i].step].lanes[0] / seen[0];
	}
}

struct scatter {
	double sum;
	unsigned nr;
};

static void scatter_add(struct scatter *scatter, double deviation)
{
	if (isfinite(deviation)) {
		scatter->sum += deviation * deviation;
		scatter->nr++;
	}
}

/* The part of the mean square that rounding does not explain. */
static double real_variance(const struct scatter *scatter, double rounding)
{
	return scatter->nr ? fmax(0, scatter->sum / scatter->nr - rounding) : 0;
}

static double trust_in(const struct scatter *scatter, double rounding)
{
	double real = real_variance(scatter, rounding);

	return rounding > 0 ? real / (real + rounding) : 1;
}

static double rounding_variance(const struct yardsticks *yardsticks,
				const struct estimates *estimates)
{
	size_t overall = yardsticks->groups.nr;
	double slots = yardsticks->slots < 0 ?
			       0 :
			       rate_of(yardsticks, estimates, (size_t)yardsticks->slots, overall) /
				       seen_by(yardsticks, overall)[0];

	return isnan(slots) ? 0 : ROUNDING_VARIANCE * slots * slots;
}

static void weigh_yardsticks(struct yardsticks *yardsticks)
{
	for (size_t i = 1; i < yardsticks->all.nr; i++) {
		struct yardstick *yardstick = &yardsticks->all.at[i];
		struct scatter scatter = { 0 };

		yardstick->overall = seen_by(yardsticks, yardsticks->groups.nr)[i];
		for (size_t group = 0; group < yardsticks->groups.nr; group++)
			scatter_add(&scatter, seen_by(yardsticks, group)[i] - yardstick->overall);
		yardstick->trust = trust_in(&scatter, yardsticks->rounding * yardstick->roundings);
	}
}

/*
 * How unlike the groups' views were, as a fraction of a typical carried event; NAN if nothing
 * tells. It also sets the rounding error of the fractions, which averages out only where they vary.
 */
static double disagreement(const struct yardsticks *yardsticks, struct estimates *estimates)
{
	size_t overall = yardsticks->groups.nr;
	double base = seen_by(yardsticks, overall)[0], distance = 0;
	unsigned nr = 0;

	vec_each(subject, &yardsticks->subjects) {
		const struct figure *figure = &yardsticks->figures->all.at[subject->figure];
		double own_rounding = figure->is_fraction ? yardsticks->rounding : 0, mean;
		struct scatter scatter = { 0 };

		if (figure->counters.nr < 2 || subject->paced)
			continue;
		mean = rate_of(yardsticks, estimates, subject->figure, overall) / base;
		for (size_t group = 0; group < overall; group++)
			scatter_add(&scatter, rate_of(yardsticks, estimates, subject->figure,
						      group) / seen_by(yardsticks, group)[0] -
						      mean);
		if (scatter.nr < 2)
			continue;
		estimates->of_figure[subject->figure].rounding =
			base * estimates->core_ns[figure->core] *
			sqrt(own_rounding *
			     (1 - trust_in(&scatter, own_rounding) * (1 - 1.0 / scatter.nr)));
		if (mean > 0) {
			distance += real_variance(&scatter, own_rounding) / (mean * mean);
			nr++;
		}
	}
	return nr ? sqrt(distance / nr) : NAN;
}

/* How the subject's own yardstick changes it, beyond the base; NAN if it cannot be used. */
static double parent_ratio(const struct yardsticks *yardsticks, const struct subject *subject)
{
	const struct yardstick *yardstick = &yardsticks->all.at[subject->yardstick];
	double seen = seen_by(yardsticks, subject->group)[subject->yardstick];
	double ratio = yardstick->overall /
		       (yardstick->overall + yardstick->trust * (seen - yardstick->overall));

	return subject->yardstick && ratio > 1.0 / LARGEST_CORRECTION &&
			       ratio < LARGEST_CORRECTION ?
		       ratio :
		       NAN;
}

/*
 * The relative error that scaling by the parent leaves. The part that an event is of its parent
 * varies as a proportion does: little when it is nearly all of it. A rare event need not follow
 * its parent at all, so there the correction itself is in doubt.
 */
static double residue(const struct yardsticks *yardsticks, const struct subject *subject,
		      const struct estimate *estimate, double unlike)
{
	const struct yardstick *yardstick = &yardsticks->all.at[subject->yardstick];
	double base = seen_by(yardsticks, yardsticks->groups.nr)[0] * estimate->eligible_ns;
	double part = estimate->input / (yardstick->overall * base);
	double bounded = fmin(LARGEST_PART, fmax(LEAST_PART, part));
	double doubt = part < RARE_PART ? (parent_ratio(yardsticks, subject) - 1) / 2 : 0;
	double rounding = yardstick->trust * sqrt(yardstick->roundings * yardsticks->rounding) /
			  yardstick->overall;

	return hypot(RESIDUE_OF_PARENT * subject->looseness * unlike *
			     sqrt((1 - bounded) / bounded),
		     hypot(doubt, rounding));
}

static double standard_error(const struct yardsticks *yardsticks, const struct subject *subject,
			     const struct estimate *estimate, double unlike)
{
	double share = estimate->running / 100, relative;

	/*
	 * A few carried events are weak evidence. So meet halfway with what one change of phase
	 * does, which is to misplace one turn; a steady program still comes out with no error.
	 */
	unlike = sqrt(unlike / fmax(1, estimate->turns));
	if (yardsticks->figures->all.at[subject->figure].counters.nr > 1)
		relative = unlike * sqrt(1 - share);
	else if (isnan(parent_ratio(yardsticks, subject)))
		relative = unlike * RESIDUE_OF_BASE;
	else
		relative = residue(yardsticks, subject, estimate, unlike);
	relative = hypot(relative, estimate_sampling_error(estimate, LEAST_VARIATION));
	/* A rare event also falls into a group's turns by chance. */
	return hypot(relative * estimate->input,
		     sqrt((estimate->input * share + 1) * (1 - share)) / share);
}

/* How many turns' worth of work there was for all groups together; idle CPUs show nothing. */
static double busy_turns(const struct yardsticks *yardsticks, const struct estimates *estimates)
{
	if (yardsticks->cycles < 0 || !yardsticks->figures->recording->system_wide)
		return NAN;
	return estimates->of_figure[yardsticks->cycles].input / CYCLES_PER_NS / TURN_NS;
}

/* User-mode cycles stop in the kernel, whose part of a turn may vary by as much as it is. */
static double kernel_variation(const struct yardsticks *yardsticks,
			       const struct estimates *estimates)
{
	double kernel_ns, all_ns = 0;

	if (yardsticks->kernel_time < 0 || yardsticks->slots >= 0 || !yardsticks->steady)
		return 0;
	kernel_ns = fmax(0, estimates->of_figure[yardsticks->kernel_time].input);
	for (int type = 0; type < NR_CORE_TYPES; type++)
		all_ns += estimates->core_ns[type];
	return kernel_ns / fmax(kernel_ns, all_ns - kernel_ns);
}

static void improve(const struct yardsticks *yardsticks, const struct subject *subject,
		    struct estimates *estimates, double unlike)
{
	struct estimate *estimate = &estimates->of_figure[subject->figure];
	double all_turns = busy_turns(yardsticks, estimates);
	const struct figure *figure = &yardsticks->figures->all.at[subject->figure];
	const struct recording *recording = yardsticks->figures->recording;
	double ratio = parent_ratio(yardsticks, subject), correction = 1;

	if (figure->counters.nr == 1) {
		correction = seen_by(yardsticks, yardsticks->groups.nr)[0] /
			     seen_by(yardsticks, subject->group)[0];
		estimate->input *= correction * (isnan(ratio) ? 1 : ratio);
	}
	/* Its group had the counters only while next to nothing ran. */
	if (correction > LARGEST_CORRECTION && !recording->selection.no_scale) {
		estimate_withhold(estimate);
		return;
	}
	estimate->turns = fmin(estimate->turns, all_turns * estimate->running / 100 / correction);
	if (estimate->status != STATUS_SCALED || yardsticks->figures->nr_passes > 1)
		return;
	if (!recording->selection.no_scale)
		estimate->value = figure->first->unit ? estimate->input : rint(estimate->input);
	if (subject->paced && (yardsticks->steady || yardsticks->slots >= 0))
		unlike = 0;
	if (!isnan(unlike))
		estimate->sigma = standard_error(yardsticks, subject, estimate, unlike);
	else if (!yardsticks->steady)
		estimate->sigma =
			estimate->input * estimate_sampling_error(estimate, ASSUMED_VARIATION);
	if (subject->paced)
		estimate->sigma =
			hypot(estimate->sigma,
			      estimate->input *
				      estimate_sampling_error(
					      estimate, kernel_variation(yardsticks, estimates)));
}

void rescale(struct yardsticks *yardsticks, struct estimates *estimates)
{
	double unlike;

	if (!yardsticks || estimates->core_ns[yardsticks->query.core->type] == 0)
		return;
	measure(yardsticks, estimates);
	yardsticks->rounding = rounding_variance(yardsticks, estimates);
	weigh_yardsticks(yardsticks);
	unlike = disagreement(yardsticks, estimates);
	vec_each(subject, &yardsticks->subjects) {
		struct estimate *estimate = &estimates->of_figure[subject->figure];

		/* Fractions pooled over groups miss no time, but each was rounded on its own. */
		if (estimate->rounding > 0 && estimate->status == STATUS_OK &&
		    yardsticks->figures->nr_passes == 1)
			estimate->status = STATUS_SCALED;
		else if (estimate->status == STATUS_SCALED ||
			 (estimate->status == STATUS_OK && yardsticks->figures->nr_passes > 1))
			improve(yardsticks, subject, estimates, unlike);
	}
}
