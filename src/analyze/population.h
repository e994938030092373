/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ranks that ran on one CPU model. Each is scaled on its own and the counts are then added,
 * so ranks may have different plans, and every ratio of the total is weighted by cycles.
 */
#ifndef CPUPERF_ANALYZE_POPULATION_H
#define CPUPERF_ANALYZE_POPULATION_H

#include "analyze/estimate.h"
#include "analyze/outliers.h"

struct population {
	struct recording *recording;
	struct counts counts;
	size_t nr_ranks;

	/* Private. */
	struct strmap by_key, rows;
	VEC(size_t) nr_having; /* by counter: ranks */
	size_t nr_with_core[NR_CORE_TYPES];
	struct outliers outliers;
};

/* `first` is the recording of its first rank, whose strings it borrows. */
void population_init(struct population *population, const struct recording *first);
void population_free(struct population *population);

bool population_suits(const struct population *population, const struct recording *rank);

/* `estimates` and `section` are of the rank's total. */
int population_add(struct population *population, const struct recording *rank,
		   const struct estimates *estimates, const struct section *section,
		   struct error *err);

/*
 * Completes the total, marks the outliers and puts the ranks in order. Beside other models' totals,
 * its own is the scope model:NAME.
 */
void population_finish(struct population *population, bool is_alone);

/* After that, takes the readings of the other ranks away, unless some are named by their files. */
void population_keep_outliers(struct population *population);

#endif
