/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/contrast.h"

#include <math.h>

#include "analyze/statistics.h"
#include "base/mem.h"

/* What is left of a sample after trimming. */
struct kept_range {
	size_t nr_known, nr_kept;
	double low, high, mean;
};

static int by_value(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static struct kept_range trim(const struct sample *sample, bool interleaved)
{
	double *known = mem_alloc(sample->nr + 1, sizeof(*known));
	struct kept_range range = { .mean = NAN };
	struct moments kept = { 0 };
	size_t cut;

	for (size_t i = 0; i < sample->nr; i++)
		if (!isnan(sample->at[i]))
			known[range.nr_known++] = sample->at[i];
	qsort(known, range.nr_known, sizeof(*known), by_value);
	cut = interleaved && range.nr_known >= TRIM_FROM ? range.nr_known / 5 : 0;
	range.nr_kept = range.nr_known - 2 * cut;
	for (size_t i = 0; i < range.nr_kept; i++)
		moments_add(&kept, known[cut + i]);
	if (range.nr_kept) {
		range.low = known[cut];
		range.high = known[cut + range.nr_kept - 1];
		range.mean = (double)kept.mean;
	}
	free(known);
	return range;
}

static double winsorized(const struct kept_range *range, double value)
{
	return fmin(fmax(value, range->low), range->high);
}

/* The variance of a trimmed mean, from the moments of the winsorized values. */
static double variance_of_mean(const struct moments *moments, const struct kept_range *range)
{
	double kept = (double)range->nr_kept;

	return kept < 2 ? NAN : (double)moments->squares / (kept * (kept - 1));
}

static struct centre centre_within(const struct sample *sample, const struct kept_range *range)
{
	struct moments moments = { 0 };

	for (size_t i = 0; i < sample->nr; i++)
		if (!isnan(sample->at[i]))
			moments_add(&moments, winsorized(range, sample->at[i]));
	return (struct centre){ range->mean, variance_of_mean(&moments, range),
				range->nr_kept < 2 ? NAN : (double)range->nr_kept - 1 };
}

struct centre centre_of(const struct sample *sample, bool interleaved)
{
	struct kept_range range = trim(sample, interleaved);

	return centre_within(sample, &range);
}

static double welch_freedom(const struct centre *a, const struct centre *b)
{
	double sum = a->variance + b->variance;

	if (sum == 0)
		return fmin(a->freedom, b->freedom);
	return 1 /
	       (pow(a->variance / sum, 2) / a->freedom + pow(b->variance / sum, 2) / b->freedom);
}

static double variance_of_difference(const struct contrast *contrast)
{
	return contrast->a.variance + contrast->b.variance - 2 * contrast->covariance;
}

/* Takes b to be a plus the gap between them, round by round. */
static void pair_up(struct contrast *contrast, const struct sample *a,
		    const struct kept_range *of_a, const struct sample *b)
{
	double *gaps = mem_alloc(a->nr, sizeof(*gaps));
	const struct sample gap = { gaps, a->nr, 0 };
	struct moments sums = { 0 };
	struct kept_range of_gap;

	for (size_t i = 0; i < a->nr; i++)
		gaps[i] = b->at[i] - a->at[i];
	of_gap = trim(&gap, true);
	for (size_t i = 0; i < a->nr; i++)
		moments_add(&sums, winsorized(of_a, a->at[i]) + winsorized(&of_gap, gaps[i]));
	contrast->b.value = of_a->mean + of_gap.mean;
	contrast->b.variance = variance_of_mean(&sums, of_a);
	contrast->covariance = (contrast->a.variance + contrast->b.variance -
				centre_within(&gap, &of_gap).variance) /
			       2;
	contrast->freedom = contrast->a.freedom;
	free(gaps);
}

struct contrast contrast_of(const struct sample *a, const struct sample *b, bool interleaved)
{
	struct kept_range of_a = trim(a, interleaved), of_b = trim(b, interleaved);
	struct contrast contrast = { .a = centre_within(a, &of_a), .b = centre_within(b, &of_b) };
	double shortfall;

	if (interleaved && of_a.nr_known == a->nr && of_b.nr_known == b->nr && a->nr == b->nr)
		pair_up(&contrast, a, &of_a, b);
	else
		contrast.freedom = welch_freedom(&contrast.a, &contrast.b);
	shortfall = pow(a->least_spread, 2) / (double)of_a.nr_known +
		    pow(b->least_spread, 2) / (double)of_b.nr_known -
		    variance_of_difference(&contrast);
	if (shortfall > 0) {
		contrast.a.variance += shortfall / 2;
		contrast.b.variance += shortfall / 2;
	}
	return contrast;
}

struct interval contrast_difference(const struct contrast *contrast, double risk)
{
	double value = contrast->b.value - contrast->a.value;
	double half = student_critical(risk, contrast->freedom) *
		      sqrt(fabs(variance_of_difference(contrast)));

	return (struct interval){ value, value - half, value + half };
}

/*
 * The changes x for which d - x a could be 0, where d is b - a: the roots of a quadratic. Working
 * from d, not b, keeps a small change in a large count from being rounded away.
 */
struct interval contrast_percent(const struct contrast *contrast, double risk)
{
	double a = contrast->a.value, d = contrast->b.value - a;
	double t2 = pow(student_critical(risk, contrast->freedom), 2);
	double square = a * a - t2 * contrast->a.variance;
	double linear = a * d - t2 * (contrast->covariance - contrast->a.variance);
	double constant = d * d - t2 * variance_of_difference(contrast);
	double root = sqrt(fmax(linear * linear - square * constant, 0));
	struct interval percent = { d == 0 ? 0 : 100 * d / fabs(a), NAN, NAN };

	if (a > 0 && square > 0) {
		percent.low = fmax(100 * (linear - root) / square, a + d >= 0 ? -100 : -INFINITY);
		percent.high = 100 * (linear + root) / square;
	}
	return percent;
}
