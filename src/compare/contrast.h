/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How far two series of runs differ.
 *
 * Separate recordings get Welch's test on their means. Interleaved runs are paired by round, so
 * that whatever slows both sides cancels. From TRIM_FROM rounds on, the lowest and highest fifth of
 * the gaps are trimmed (Tukey and McLaughlin's test), so that disturbed runs hide no real change.
 */
#ifndef CPUPERF_COMPARE_CONTRAST_H
#define CPUPERF_COMPARE_CONTRAST_H

#include <stdbool.h>
#include <stddef.h>

#define TRIM_FROM 10

struct sample {
	const double *at; /* NAN for a run in which it is unknown */
	size_t nr;
	double least_spread; /* from rounding or scaling: equal values do not prove less */
};

/* A mean, trimmed or not. What too few values cannot tell is NAN. */
struct centre {
	double value;
	double variance; /* of `value` */
	double freedom;
};

struct contrast {
	struct centre a, b; /* if they are paired, b is a plus the mean gap */
	double covariance;
	double freedom; /* NAN unless each side has two values */
};

/* Ends are NAN where there is no interval. */
struct interval {
	double value, low, high;
};

struct centre centre_of(const struct sample *sample, bool interleaved);
struct contrast contrast_of(const struct sample *a, const struct sample *b, bool interleaved);

/* Of b - a. The interval misses the truth with a chance of `risk`. */
struct interval contrast_difference(const struct contrast *contrast, double risk);

/* The same in percent of a, by Fieller's theorem. It has no ends if a could be 0. */
struct interval contrast_percent(const struct contrast *contrast, double risk);

#endif
