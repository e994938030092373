/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts to results. Formulas are compiled once, and again only if the recording gains counters. */
#ifndef CPUPERF_ANALYZE_ANALYSIS_H
#define CPUPERF_ANALYZE_ANALYSIS_H

#include "analyze/results.h"
#include "base/error.h"

struct analysis;
struct estimates;

/* It borrows the recording, and shows what its selection asks for. */
int analysis_new(struct analysis **out, const struct recording *recording, struct error *err);
void analysis_free(struct analysis *analysis);

/* The results belong to the analysis, and last until the next call and as long as the counts. */
int analysis_run(struct analysis *analysis, const struct counts *counts, struct results **results,
		 struct error *err);

/* The scaled counts, hidden ones too, of the last scope that analysis_run() saw. */
const struct estimates *analysis_estimates(const struct analysis *analysis);

#endif
