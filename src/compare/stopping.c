/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/stopping.h"

#include <math.h>

#include "compare/comparison.h"

/* Fewer rounds can look precise by chance. */
#define FIRST_LOOK 15
/* Nobody needs a large change to within a small part of itself. */
#define ENOUGH_OF_A_CHANGE 0.05

/* The widest interval, as a multiple of the width that is wanted. */
static double excess_width(const struct stopping *stopping, const struct side *sides,
			   size_t nr_sides)
{
	const struct series *first = side_elapsed(&sides[0]);
	double excess = 0;

	for (size_t i = 1; first && i < nr_sides && side_elapsed(&sides[i]); i++) {
		struct sample a = series_sample(first), b = series_sample(side_elapsed(&sides[i]));
		struct contrast contrast = contrast_of(&a, &b, true);
		struct interval change = contrast_percent(&contrast, comparison_risk(nr_sides - 1));
		double wanted = fmax(stopping->precision, ENOUGH_OF_A_CHANGE * fabs(change.value));

		excess = isnan(change.low) ? INFINITY :
					     fmax(excess, (change.high - change.low) / 2 / wanted);
	}
	return excess;
}

double stopping_progress(struct stopping *stopping, const struct side *sides, size_t nr_sides,
			 double spent_s)
{
	size_t nr = sides[0].runs.nr;
	double done = (double)nr,
	       by_time = fmin(spent_s / stopping->budget_s, done / FEWEST_ROUNDS);

	if (stopping->nr_rounds)
		return done / stopping->nr_rounds;
	if (nr >= FIRST_LOOK && nr >= stopping->next_look) {
		/* A width shrinks with the root of the rounds. Few looks keep the cost linear. */
		double excess = excess_width(stopping, sides, nr_sides);

		stopping->next_look = nr + nr / 5;
		stopping->needed =
			excess <= 1 ? done :
				      fmax(done * excess * excess, (double)stopping->next_look + 1);
	}
	return fmin(fmax(by_time, done / (stopping->needed ? fmin(stopping->needed, MOST_ROUNDS) :
							     MOST_ROUNDS)),
		    1);
}
