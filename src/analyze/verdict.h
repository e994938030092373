/* SPDX-License-Identifier: GPL-2.0-only */
/* Judging one core type's tree: what is implausible, and which node is the bottleneck. */
#ifndef CPUPERF_ANALYZE_VERDICT_H
#define CPUPERF_ANALYZE_VERDICT_H

#include "analyze/results.h"

/*
 * `nodes` are in tree order, with `notable` saying only whether each passes its own threshold.
 * Marks suspect nodes, completes `notable`, and sets the verdict. With `implausible`, the counts
 * have failed some other check, and every node is suspect.
 */
void verdict_judge(struct core_result *core, struct row *nodes, size_t nr, bool implausible);

#endif
