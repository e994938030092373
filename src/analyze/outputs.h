/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of a view's metrics and nodes, from its last evaluation. */
#ifndef CPUPERF_ANALYZE_OUTPUTS_H
#define CPUPERF_ANALYZE_OUTPUTS_H

#include "analyze/evaluate.h"
#include "analyze/tally.h"

/* Also sets the core's `ipc`. Returns whether a figure is beyond what the core can do. */
bool outputs_metrics(row_list *rows, const struct evaluation *evaluation, struct core_result *core);

/* In tree order, as verdict_judge() takes them. */
void outputs_nodes(row_list *rows, const struct evaluation *evaluation);

#endif
