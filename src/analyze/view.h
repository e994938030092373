/* SPDX-License-Identifier: GPL-2.0-only */
/* One core type's metrics and nodes, compiled against a recording's figures. */
#ifndef CPUPERF_ANALYZE_VIEW_H
#define CPUPERF_ANALYZE_VIEW_H

#include "analyze/figures.h"
#include "counts/counts.h"
#include "formula/program.h"
#include "model/wanted.h"

/* Where one input of the program comes from. FROM_SHARE is this core type's part of a figure. */
struct source {
	enum {
		FROM_FIGURE,
		FROM_COUNTER,
		FROM_CPU,
		FROM_SHARE,
		FROM_CORE_TIME,
		FROM_TASK_CLOCK
	} kind;
	size_t figure;
	size_t index; /* of the counter, or of the CPU's scope */
};

struct output {
	const struct metric *metric;
	enum want want;
	int step;
	int threshold; /* a step, or -1 */
	bool shared; /* none of its inputs belongs to a core type */
};

/* A metric that the user would expect, and why it is missing. */
struct omission {
	const struct metric *metric;
	struct error why;
};

struct view {
	const struct core *core;
	struct model *model;
	struct program program;
	VEC(struct source) sources; /* by input */
	VEC(struct output) outputs; /* in the model's order */
	int cycles, check; /* steps: the core's cycles, and whether its counts are plausible */
	int cycles_figure, instructions_figure, duration_figure; /* or negative */
	VEC(size_t) tree_figures; /* the other inputs of level 1 */
	size_t first_id; /* of its outputs' rows; the caller sets it */
	enum status missing; /* of a wanted output whose inputs the recording lacks */
	bool has_events; /* the recording has some of this core type's */
	bool uses_cpus;
	VEC(struct omission) omissions;
};

/* `counts` shows which CPUs there are, for formulas over them. Free the view even on failure. */
int view_compile(struct view *view, const struct core *core, struct model *model,
		 struct figures *figures, const struct counts *counts, struct error *err);
void view_free(struct view *view);

#endif
