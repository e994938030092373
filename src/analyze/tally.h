/* SPDX-License-Identifier: GPL-2.0-only */
/* The count rows of one scope, with totals over core types. */
#ifndef CPUPERF_ANALYZE_TALLY_H
#define CPUPERF_ANALYZE_TALLY_H

#include "analyze/estimate.h"
#include "analyze/results.h"

typedef VEC(struct row) row_list;

/* Ids below this are the count rows'. */
size_t tally_nr_ids(const struct figures *figures);

/* Appends a row for each figure that is shown and applies. */
void tally_counts(const struct estimates *estimates, row_list *rows);

/* Each core type's share of the tasks' CPU time; NAN where that is unknown. */
void tally_time_shares(const struct estimates *estimates, double shares[NR_CORE_TYPES]);

#endif
