/* SPDX-License-Identifier: GPL-2.0-only */
/* The tests of a difference: on published examples, and on simulated runs from a fixed seed. */
#include "compare/comparison.h"

#include <math.h>

#include "compare/stopping.h"
#include "unit.h"

#define SAMPLE(values) (&(struct sample){ values, ARRAY_SIZE(values), 0 })

/* Extra hours of sleep under two drugs, from Student's paper of 1908. */
static const double first_drug[] = { 0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0 };
static const double second_drug[] = { 1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4 };

/* As R's t.test() prints them for its `sleep` data. */
TEST(welch_agrees_with_the_published_example)
{
	struct contrast contrast = contrast_of(SAMPLE(first_drug), SAMPLE(second_drug), false);
	struct interval difference = contrast_difference(&contrast, 0.05);

	ck_assert_double_eq_tol(contrast.freedom, 17.776, 0.0005);
	ck_assert_double_eq_tol(difference.value, 1.58, 1e-12);
	ck_assert_double_eq_tol(difference.low, -0.2054832, 1e-7);
	ck_assert_double_eq_tol(difference.high, 3.3654832, 1e-7);
}

/* The gaps are 1, 2, 3 and 6: their mean is 3, their variance 14/3, and t is 3.182. */
TEST(pairs_interleaved_runs)
{
	static const double a[] = { 100, 200, 300, 400 }, b[] = { 101, 202, 303, 406 };
	struct contrast contrast = contrast_of(SAMPLE(a), SAMPLE(b), true);

	ck_assert_double_eq_tol(contrast_difference(&contrast, 0.05).high,
				3 + 3.182 * sqrt(14.0 / 3 / 4), 0.001);
}

/* The middle six are 3 to 8; winsorized, the squares sum to 42.5, over 6 * 5. */
TEST(trims_a_fifth_at_each_end)
{
	static const double values[] = { 1000, 2, 3, 4, 5, 6, 7, 8, 9, -50 };
	struct centre centre = centre_of(SAMPLE(values), true);

	ck_assert_double_eq_tol(centre.value, 5.5, 1e-12);
	ck_assert_double_eq_tol(centre.variance, 42.5 / 30, 1e-12);
	ck_assert_double_eq(centre.freedom, 5);
}

/* At either end of the percent interval, b is just significantly unlike that multiple of a. */
TEST_TIMES(percent_interval_inverts_the_test, 2)
{
	static const double a[] = { 10, 12, 11, 13, 9 }, b[] = { 31, 35, 30, 41, 29 };
	struct contrast contrast = contrast_of(SAMPLE(a), SAMPLE(b), true);
	struct interval percent = contrast_percent(&contrast, 0.05), difference;
	double scaled[ARRAY_SIZE(a)];

	for (size_t i = 0; i < ARRAY_SIZE(a); i++)
		scaled[i] = a[i] * (1 + (_i ? percent.high : percent.low) / 100);
	contrast = contrast_of(SAMPLE(scaled), SAMPLE(b), true);
	difference = contrast_difference(&contrast, 0.05);
	ck_assert_double_eq_tol(_i ? difference.high : difference.low, 0, 1e-6);
}

TEST(one_run_gives_no_interval)
{
	static const double one[] = { 5 }, several[] = { 6, NAN, 8 };
	struct contrast contrast = contrast_of(SAMPLE(one), SAMPLE(several), false);

	ck_assert_double_eq(contrast_percent(&contrast, 0.05).value, 40);
	ck_assert(isnan(contrast_percent(&contrast, 0.05).low));
	ck_assert(isnan(contrast_difference(&contrast, 0.05).low));
}

#define NR_FIGURES 12
#define RUN_S 0.05

enum noise { QUIET, NOISY, SPIKES, SPELLS };

struct world {
	unsigned short seed[3];
	enum noise noise;
	bool in_slow_spell;
};

static double gaussian(struct world *world)
{
	double radius = sqrt(-2 * log(1 - erand48(world->seed)));

	return radius * cos(2 * M_PI * erand48(world->seed));
}

/* By how much the machine slows one run. */
static double slowdown(struct world *world)
{
	double factor = exp(gaussian(world) * (world->noise == NOISY ? 0.06 : 0.015));

	if (world->noise == SPIKES && erand48(world->seed) < 0.1)
		factor *= 1 + 3 * erand48(world->seed);
	if (world->noise == SPELLS && erand48(world->seed) < 0.03)
		world->in_slow_spell = !world->in_slow_spell;
	return world->in_slow_spell ? 1.5 * factor : factor;
}

/* The time; counts that share its noise; skewed ones; and small ones that take few values. */
static double figure(struct world *world, size_t index, double seconds)
{
	if (index == 0)
		return seconds;
	if (index % 3 == 0)
		return 1e9 * seconds * exp(0.01 * gaussian(world));
	if (index % 3 == 1)
		return floor(1000 * exp(gaussian(world)));
	return 60 + (erand48(world->seed) < (double)index / NR_FIGURES);
}

static void start_side(struct side *side)
{
	*side = (struct side){ 0 };
	for (size_t i = 0; i < NR_FIGURES; i++)
		vec_add(&side->series,
			(struct series){ .name = i ? arena_printf(&side->arena, "%zu", i) :
						     "elapsed",
					 .unit = i ? "" : "s",
					 .topic = i ? TOPIC_COUNTS : TOPIC_TIME });
}

static double add_run(struct world *world, struct side *side, double work)
{
	double seconds = RUN_S * work * slowdown(world);

	vec_add(&side->runs, 0);
	for (size_t i = 0; i < NR_FIGURES; i++)
		vec_add(&side->series.at[i].values, figure(world, i, seconds));
	return seconds;
}

struct finding {
	bool any_differs;
	struct cell time;
};

static struct finding simulate(struct world *world, unsigned nr_rounds, double work)
{
	struct stopping stopping = { .nr_rounds = nr_rounds, .precision = 1, .budget_s = 10 };
	struct finding finding = { 0 };
	struct comparison comparison;
	struct side sides[2];
	double spent_s = 0;

	start_side(&sides[0]);
	start_side(&sides[1]);
	do {
		int first = erand48(world->seed) < 0.5;

		spent_s += add_run(world, &sides[first], first ? work : 1);
		spent_s += add_run(world, &sides[!first], first ? 1 : work);
	} while (stopping_progress(&stopping, sides, 2, spent_s) < 1);
	comparison_init(&comparison, sides, 2, true);
	comparison_judge(&comparison);
	vec_each(line, &comparison.lines)
		finding.any_differs |= cell_differs(&line->cells[1]);
	finding.time = comparison.lines.at[0].cells[1];
	comparison_free(&comparison);
	side_free(&sides[0]);
	side_free(&sides[1]);
	return finding;
}

#define NR_TRIALS 200

static const struct null_case {
	enum noise noise;
	unsigned nr_rounds; /* 0 leaves it to the stopping rule */
} null_cases[] = { { QUIET, 0 }, { NOISY, 0 },	 { SPIKES, 0 }, { SPELLS, 0 },
		   { QUIET, 3 }, { SPIKES, 10 }, { SPELLS, 20 } };

/* With a true rate of 1%, more than 6 in 200 has a chance of 0.4%. */
TEST_ROWS(rarely_finds_a_difference_that_is_not_there, null_cases)
{
	struct world world = { { 1, 2, (unsigned short)_i }, null_cases[_i].noise, false };
	int nr_alarms = 0;

	for (int trial = 0; trial < NR_TRIALS; trial++)
		nr_alarms += simulate(&world, null_cases[_i].nr_rounds, 1).any_differs;
	ck_assert_int_le(nr_alarms, 6);
}

TEST_TIMES(finds_five_percent_and_covers_it, SPELLS + 1)
{
	struct world world = { { 3, 4, (unsigned short)_i }, (enum noise)_i, false };
	int nr_found = 0, nr_covered = 0;

	for (int trial = 0; trial < NR_TRIALS; trial++) {
		struct cell time = simulate(&world, 0, 1.05).time;

		nr_found += time.judgement == JUDGED_HIGHER;
		nr_covered += time.percent.low < 5 && time.percent.high > 5;
	}
	ck_assert_int_ge(nr_found, NR_TRIALS * 19 / 20);
	ck_assert_int_ge(nr_covered, NR_TRIALS - 6);
}
