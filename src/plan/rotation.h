/* SPDX-License-Identifier: GPL-2.0-only */
/* The groups of one core type: what is pinned, what every group carries, and what takes turns. */
#ifndef CPUPERF_PLAN_ROTATION_H
#define CPUPERF_PLAN_ROTATION_H

#include "plan/plan.h"

/* Appends the groups, pinned ones first, all as pass 0. */
int rotation_plan(struct plan *plan, const struct demand *demand, const struct core *core,
		  const struct plan_limits *limits, struct error *err);

/* A member that counts the item as it stands. */
struct plan_member plan_member_of(const struct demand *demand, size_t item);

#endif
