/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Better than scaling by time. Events that every group carries show what part of the program each
 * group saw, so an event is scaled by how much of its parent node its group saw. How far the
 * groups disagree on those events gives the error.
 */
#ifndef CPUPERF_ANALYZE_RESCALE_H
#define CPUPERF_ANALYZE_RESCALE_H

#include "analyze/estimate.h"
#include "analyze/yardstick.h"

/* Improves the estimates of one core type, and their errors. `yardsticks` may be NULL. */
void rescale(struct yardsticks *yardsticks, struct estimates *estimates);

#endif
