/* SPDX-License-Identifier: GPL-2.0-only */
/* The runs of -r as one result. Memory does not grow with their number. */
#ifndef CPUPERF_ANALYZE_REPEAT_H
#define CPUPERF_ANALYZE_REPEAT_H

#include "analyze/analysis.h"
#include "analyze/results.h"
#include "base/error.h"

struct repeat;

struct repeat *repeat_new(void);
void repeat_free(struct repeat *repeat);

/* Takes what analysis_run() gave for one whole run, its counts included. It keeps no row. */
void repeat_add(struct repeat *repeat, const struct results *run);

/*
 * After at least one run, and with the analysis that gave the runs: the results of the mean
 * counts, with `nr_runs` set. A row known in two runs or more has its `spread`, and the 95%
 * confidence interval of its mean in `error`. They last as analysis_run()'s do, and no longer
 * than `repeat`.
 */
int repeat_results(struct repeat *repeat, struct analysis *analysis, struct results **results,
		   struct error *err);

#endif
