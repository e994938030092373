/* SPDX-License-Identifier: GPL-2.0-only */
/* The recordings of a parallel job, merged: a total for each CPU model, and a scope for each rank.
 */
#ifndef CPUPERF_ANALYZE_RANKS_H
#define CPUPERF_ANALYZE_RANKS_H

#include "counts/counts.h"

/* Of more, text lists only the outliers. */
#define MOST_RANKS_LISTED 32

/* How the ranks reach the sink, which holds the results of all that it gets at once. */
enum rank_detail {
	RANKS_TOGETHER,
	RANKS_ONE_BY_ONE, /* each scope comes in counts of its own */
	RANKS_OUTLIERS, /* those that text would not list come without their readings */
};

struct ranks;

struct ranks *ranks_new(void);
void ranks_free(struct ranks *ranks);

/* Takes one rank's counts. Follow them with ranks_add(). */
struct counts_sink ranks_sink(struct ranks *ranks);

/* Merges what the sink took since the last call, and takes over its recording even if it fails. */
int ranks_add(struct ranks *ranks, struct recording *recording, struct error *err);

/*
 * Marks the outlying ranks, and passes a recording and its counts to the sink for each CPU model.
 * They last as long as `ranks`. *last is the last of those recordings.
 */
int ranks_finish(struct ranks *ranks, enum rank_detail detail, const struct counts_sink *sink,
		 const struct recording **last, struct error *err);

#endif
