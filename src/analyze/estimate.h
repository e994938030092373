/* SPDX-License-Identifier: GPL-2.0-only */
/* Readings to counts over the whole stretch: copies pooled, and scaled by time. */
#ifndef CPUPERF_ANALYZE_ESTIMATE_H
#define CPUPERF_ANALYZE_ESTIMATE_H

#include "analyze/figures.h"
#include "counts/counts.h"
#include "formula/program.h"

/* How long a group counts before the next has its turn, in most kernels. */
#define TURN_NS 4e6
/* With nothing to measure it by, a rate is taken to vary this much between turns. */
#define ASSUMED_VARIATION 0.25

/* In the figure's unit. */
struct estimate {
	long double value; /* as shown; NAN if unknown */
	double input; /* as formulas see it: passes are brought to a common length */
	double sigma; /* its standard error, in part shared with its group; NAN if unknown */
	double rounding; /* the same for the hardware's rounding, which is its own */
	double running; /* percent; NAN if that means nothing */
	double running_ns, eligible_ns; /* of all its copies; of one */
	double turns; /* on the counters, with work to see; CPUs take theirs in step */
	enum status status; /* or STATUS_ABSENT */
};

/* The estimates of one scope. */
struct estimates {
	const struct figures *figures;
	const struct scope *scope;
	struct estimate *of_figure;
	double core_ns[NR_CORE_TYPES]; /* time on each type, in a mean pass; 0 if none or unknown */
	bool ran[NR_CORE_TYPES];
	bool dead; /* the counters stay 0, and are withheld */
	long *clocks; /* private: counters, by pass and core type */
};

void estimates_init(struct estimates *estimates, const struct figures *figures);
void estimates_free(struct estimates *estimates);

/* Estimates every figure of the scope. */
void estimates_take(struct estimates *estimates, const struct scope *scope);

/* The same for one of a figure's counters alone, in the scope last taken. */
struct estimate estimate_counter(const struct estimates *estimates, const struct figure *figure,
				 size_t counter);

/* The counter's reading if it has a count in the scope last taken, else NULL. */
const struct reading *estimates_reading(const struct estimates *estimates, size_t counter);

/* For a count that saw none of the work. */
void estimate_withhold(struct estimate *estimate);

/*
 * The standard error, as a fraction, of a count that saw only part of the run, if its rate varies
 * by `variation` of itself from one turn to the next.
 */
double estimate_sampling_error(const struct estimate *estimate, double variation);

#endif
