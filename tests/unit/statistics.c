/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/statistics.h"

#include <math.h>

#include "unit.h"

/* Two-sided critical values, as any printed table of Student's t gives them. */
static const struct critical_case {
	double freedom, tails, t;
} critical_cases[] = {
	{ 1, 0.05, 12.706 },  { 1, 0.001, 636.619 }, { 2, 0.05, 4.303 },    { 2, 0.01, 9.925 },
	{ 4, 0.05, 2.776 },   { 5, 0.5, 0.727 },     { 9, 0.05, 2.262 },    { 9, 0.01, 3.250 },
	{ 10, 0.001, 4.587 }, { 20, 0.1, 1.725 },    { 30, 0.05, 2.042 },   { 60, 0.002, 3.232 },
	{ 120, 0.01, 2.617 }, { 1e6, 0.05, 1.960 },  { 1e6, 0.001, 3.291 },
};

TEST_ROWS(agrees_with_the_table_of_t, critical_cases)
{
	const struct critical_case *c = &critical_cases[_i];

	ck_assert_double_eq_tol(student_critical(c->tails, c->freedom), c->t, 0.0005);
}

/* With one and two degrees of freedom, the distribution has a closed form. */
TEST_TIMES(agrees_with_the_closed_forms, 12)
{
	double t = _i * _i * 0.25;

	ck_assert_double_eq_tol(student_tails(t, 1), 1 - 2 * atan(t) / M_PI, 1e-12);
	ck_assert_double_eq_tol(student_tails(-t, 2), 1 - t / sqrt(2 + t * t), 1e-12);
}

TEST(keeps_the_small_spread_of_large_counts)
{
	static const int values[] = { 4, 7, 13, 16 };
	struct moments moments = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		ck_assert(i >= 2 || isnan(moments_variance(&moments)));
		moments_add(&moments, 1e15L + values[i]);
	}
	ck_assert(moments.mean == 1e15L + 10);
	ck_assert_double_eq_tol(moments_variance(&moments), 30, 1e-9);
}
