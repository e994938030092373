/* SPDX-License-Identifier: GPL-2.0-only */
/* The ranks that stand apart from the rest, in time, in work or in where their cycles go. */
#ifndef CPUPERF_ANALYZE_OUTLIERS_H
#define CPUPERF_ANALYZE_OUTLIERS_H

#include "analyze/results.h"

/* All zero has seen no rank. */
struct outliers {
	VEC(struct series) series;
	struct arena arena;
};

struct outlier {
	size_t scope;
	double excess; /* its distance from the median, over the distance that is usual at most */
	const char *why; /* "ipc 0.52 against a median of 2.1" */
};

typedef VEC(struct outlier) outlier_list;

/* Keeps the few figures that ranks are judged by. `scope` is the caller's number for the rank. */
void outliers_add(struct outliers *outliers, size_t scope, const struct section *section);

/* The farthest first, each once. The caller frees the list; its strings belong to `outliers`. */
outlier_list outliers_find(struct outliers *outliers);

void outliers_free(struct outliers *outliers);

#endif
