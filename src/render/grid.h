/* SPDX-License-Identifier: GPL-2.0-only */
/* Scopes side by side: a line for each, and a column for each figure. */
#ifndef CPUPERF_RENDER_GRID_H
#define CPUPERF_RENDER_GRID_H

#include "render/rows.h"

struct grid_line {
	const struct section *section;
	const char *label;
	unsigned depth; /* of a nested region */
	double calls, seconds; /* of a region; else NAN */
	bool outlier; /* a rank that stands apart from the others */
	const struct row **cells; /* by column; NULL where the scope lacks the figure */
};

struct grid_column {
	const char *title; /* the name, and the core type if it has one */
	const char *heading; /* with the unit too */
};

struct grid {
	struct grid_line *lines;
	size_t nr_lines;
	struct grid_column *columns;
	size_t nr_columns;
	bool has_regions, has_trees, has_outliers;
};

/*
 * Every scope, less the total if there are others. Regions follow those that enclose them. `roster`
 * only saves work from one call to the next.
 */
struct grid grid_build(const struct results *results, struct roster *roster, struct arena *arena);

/* Of many ranks, keeps only the outliers. Returns how many lines that took away. */
size_t grid_fold_ranks(struct grid *grid);

bool section_has_tree(const struct section *section);

#endif
