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
 * Whether these members can count together within the limits. If so, it picks alternative codes
 * (in `attr_type` and `attr_config` only), appends any partner, orders the members as they must be
 * opened, sets each `slot` and updates *nr. If not, it changes nothing. The choice starts from
 * each `encoding`, so members that it arranged before may come again, without their partner.
 */
bool power_arrange(const struct cpu *cpu, struct plan_member members[POWER_MAX_MEMBERS], size_t *nr,
		   const struct plan_limits *limits);

/* Gives a POWER event the other's code if that counts the same, so that one counter serves both. */
void power_adopt_code(const struct cpu *cpu, struct event *event, const struct event *other,
		      bool per_task);

#endif
