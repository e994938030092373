/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When there have been enough rounds. The rule looks at the width of the interval of elapsed time
 * and never at whether it excludes 0, since stopping at the first lucky difference finds false
 * ones.
 */
#ifndef CPUPERF_COMPARE_STOPPING_H
#define CPUPERF_COMPARE_STOPPING_H

#include "compare/side.h"

#define FEWEST_ROUNDS 5 /* even past the budget */
#define MOST_ROUNDS 100000

struct stopping {
	unsigned nr_rounds; /* exactly so many; or 0 for these two: */
	double precision; /* half the interval's width, in percent */
	double budget_s;

	size_t next_look; /* private, like the rest */
	double needed;
};

/* How much of the work is done, from 0 to 1, with these sides' rounds after that long. */
double stopping_progress(struct stopping *stopping, const struct side *sides, size_t nr_sides,
			 double spent_s);

#endif
