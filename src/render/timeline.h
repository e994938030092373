/* SPDX-License-Identifier: GPL-2.0-only */
/* How each figure of one scope went over time, in bounded memory. */
#ifndef CPUPERF_RENDER_TIMELINE_H
#define CPUPERF_RENDER_TIMELINE_H

#include "render/rows.h"

/* When they run out, neighbouring points are merged in pairs. */
#define TIMELINE_POINTS 256
#define TIMELINE_MOST_SERIES 256

struct series {
	size_t figure;
	unsigned hue; /* of a node */
	double sums[TIMELINE_POINTS], seconds[TIMELINE_POINTS];
};

/* All zero is empty. */
struct timeline {
	VEC(struct series) series;
	struct roster roster;
	VEC(size_t) by_figure; /* 1 + its place in `series`, or 0 */
	double ends_s[TIMELINE_POINTS];
	double last_s;
	size_t nr_intervals;
	unsigned halvings;
};

/* Follows the main scope's counts as rates, its metrics, and the shares of its top nodes. */
void timeline_add(struct timeline *timeline, const struct results *results);
void timeline_free(struct timeline *timeline);

size_t timeline_points(const struct timeline *timeline);

/* The mean over that point's time, or NAN. */
double series_value(const struct series *series, size_t point);

#endif
