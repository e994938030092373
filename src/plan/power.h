/* SPDX-License-Identifier: GPL-2.0-only */
/* The rules by which Linux's POWER driver accepts a group. */
#ifndef CPUPERF_PLAN_POWER_H
#define CPUPERF_PLAN_POWER_H

#include <stdbool.h>
#include <stddef.h>

#include "catalog/cpu.h"
#include "plan/plan.h"

/* The most members that power_arrange() can need. */
#define POWER_MAX_MEMBERS 6

/*
 * Whether these members can count together with `spare` of PMC1-4 left alone. If so, it picks
 * alternative codes (in `attr_config` only), appends any partner, orders the members as they must
 * be opened, sets each `slot` and updates *nr. If not, the array is left in any state.
 */
bool power_arrange(const struct cpu *cpu, struct plan_member members[POWER_MAX_MEMBERS], size_t *nr,
		   unsigned spare);

#endif
