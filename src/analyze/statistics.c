/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/statistics.h"

#include <math.h>

#define ACCURACY 1e-13
#define MAX_STEPS 10000

/* Welford's method: a sum of squares would lose the small spread of a large count. */
void moments_add(struct moments *moments, long double value)
{
	long double distance = value - moments->mean;

	moments->nr++;
	moments->mean += distance / moments->nr;
	moments->squares += distance * (value - moments->mean);
}

double moments_variance(const struct moments *moments)
{
	return moments->nr < 2 ? NAN : (double)(moments->squares / (moments->nr - 1));
}

/* The continued fraction of the incomplete beta function, by its convergents. */
static double beta_fraction(double a, double b, double x)
{
	double value = 1, last_numerator = 0, last_denominator = 1;

	for (int step = 1; step < MAX_STEPS; step++) {
		int m = step / 2;
		double top = step % 2 ? -(a + m) * (a + b + m) : m * (b - m);
		double term = top * x / ((a + step - 1) * (a + step));
		/* Everything is kept divided by the newest denominator, so nothing overflows. */
		double denominator = 1 + term * last_denominator;
		double next = (value + term * last_numerator) / denominator;

		if (fabs(next - value) < ACCURACY * fabs(next))
			return next;
		last_numerator = value / denominator;
		last_denominator = 1 / denominator;
		value = next;
	}
	return value;
}

/* The regularized incomplete beta function. `rest` is 1 - x, without the rounding of that. */
static double incomplete_beta(double a, double b, double x, double rest)
{
	double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(rest));

	/* The fraction converges quickly only below the mean; above, use the symmetry. */
	if (x < (a + 1) / (a + b + 2))
		return front * beta_fraction(a, b, x) / a;
	return 1 - front * beta_fraction(b, a, rest) / b;
}

double student_tails(double t, double freedom)
{
	double sum = freedom + t * t;

	if (isnan(sum))
		return NAN;
	return isinf(sum) ? 0 : incomplete_beta(freedom / 2, 0.5, freedom / sum, t * t / sum);
}

double student_critical(double tails, double freedom)
{
	double low = 0, high = 2;

	if (!(freedom > 0))
		return NAN;
	while (student_tails(high, freedom) > tails) {
		low = high;
		high *= 2;
	}
	while (high - low > 1e-9 * high) {
		double middle = (low + high) / 2;

		if (student_tails(middle, freedom) > tails)
			low = middle;
		else
			high = middle;
	}
	return high;
}
