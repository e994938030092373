/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel checks a group against an empty PMU (validate_group). Where someone unknown to us has
 * pinned a counter, a group that needs them all opens and then never runs.
 */
#ifndef CPUPERF_COLLECT_STARVATION_H
#define CPUPERF_COLLECT_STARVATION_H

#include "plan/plan.h"

/* How many general counters the core type has. */
unsigned starvation_nr_counters(const struct core *core);

/* Tries on ourselves a group that takes every counter that the limits leave, if there is one. */
bool starvation_found(const struct plan *plan, const struct plan_limits *limits,
		      const struct cpu *cpu, const struct core *core);

#endif
