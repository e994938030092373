/* SPDX-License-Identifier: GPL-2.0-only */
/* Means of repeated measurements, and Student's distribution. */
#ifndef CPUPERF_ANALYZE_STATISTICS_H
#define CPUPERF_ANALYZE_STATISTICS_H

#include <stddef.h>

/* All zero has seen no value. */
struct moments {
	size_t nr;
	long double mean;
	long double squares; /* of the distances from the mean, summed */
};

void moments_add(struct moments *moments, long double value);

/* Of the sample; NAN with fewer than two values. */
double moments_variance(const struct moments *moments);

/* The chance that Student's t, with `freedom` degrees (any above 0), is outside -t to t. */
double student_tails(double t, double freedom);

/* The t at which that chance is `tails`. */
double student_critical(double tails, double freedom);

#endif
