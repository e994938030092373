/* SPDX-License-Identifier: GPL-2.0-only */
/* Running a view's program on one scope's estimates, with their uncertainty. */
#ifndef CPUPERF_ANALYZE_EVALUATE_H
#define CPUPERF_ANALYZE_EVALUATE_H

#include "analyze/estimate.h"
#include "analyze/view.h"

/* A stated error is this many standard errors. */
#define ERROR_WIDTH 2

struct evaluation {
	const struct view *view;
	struct value *inputs, *values; /* by input, and by step */
	bool all_lanes;
};

void evaluation_init(struct evaluation *evaluation, const struct view *view);
void evaluation_free(struct evaluation *evaluation);

/* Loads the inputs that come from the CPU with that scope; or marks all as absent if NULL. */
void evaluation_load_cpu(struct evaluation *evaluation, const struct estimates *estimates,
			 size_t scope);

/* Loads the other inputs, and fills in `values`. */
void evaluation_run(struct evaluation *evaluation, const struct estimates *estimates);

/* The error of a step's value; NAN if it has none, or none that is known. */
double evaluation_error(const struct evaluation *evaluation, int step);

#endif
