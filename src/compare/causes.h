/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures that account for most of one side's difference from the first. */
#ifndef CPUPERF_COMPARE_CAUSES_H
#define CPUPERF_COMPARE_CAUSES_H

#include "compare/comparison.h"

#define MAX_CAUSES 3

/* The largest first. */
struct causes {
	struct {
		const struct line *line;
		const struct line
			*detail; /* its deepest descendant with most of the change; or NULL */
	} at[MAX_CAUSES];
	size_t nr;
};

/*
 * Top-down nodes of level 1, in cycles; or without any tree, where the time went. Where there are
 * intervals, only significant changes count.
 */
struct causes causes_find(const struct comparison *comparison, size_t side);

#endif
