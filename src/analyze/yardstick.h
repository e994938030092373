/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Better than scaling by time. Events that every group carries show what part of the program each
 * group saw, so an event is scaled by how much of its parent node its group saw. How far the
 * groups disagree on those events gives the error.
 */
#ifndef CPUPERF_ANALYZE_YARDSTICK_H
#define CPUPERF_ANALYZE_YARDSTICK_H

#include "analyze/estimate.h"
#include "model/model.h"

struct yardsticks;

/* NULL if no event of that core type is in several groups. It borrows the figures. */
struct yardsticks *yardsticks_new(struct figures *figures, const struct core *core,
				  const struct model *model);
void yardsticks_free(struct yardsticks *yardsticks);

/* Improves the estimates of its core type, and their errors. */
void yardsticks_apply(struct yardsticks *yardsticks, struct estimates *estimates);

#endif
