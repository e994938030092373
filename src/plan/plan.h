/* SPDX-License-Identifier: GPL-2.0-only */
/* Events to groups and passes: a pure function. */
#ifndef CPUPERF_PLAN_PLAN_H
#define CPUPERF_PLAN_PLAN_H

#include <stdbool.h>

#include "base/error.h"
#include "counts/recording.h"
#include "plan/demand.h"

struct plan_limits {
	bool watchdog; /* the NMI watchdog holds a cycles counter */
	bool per_task; /* a hybrid CPU then needs a clock for each core type */
	/* General counters to leave alone: raise it when the kernel refuses or starves a group. */
	unsigned spare[NR_CORE_TYPES];
};

struct plan_member {
	struct event event; /* the item's, or the alternative or partner that the planner chose */
	long item; /* in the demand; -1 for a partner */
	size_t counter; /* its index in the recording, after plan_describe() */
	int copy_of; /* the member of this group that counts the same, so do not open it; or -1 */
	int slot; /* the hardware counter that the kernel's rules give it, as a bit number; or -1 */
};

/* Members are in the order in which to open them, the leader first. All are of one PMU. */
struct plan_group {
	VEC(struct plan_member) members;
	enum event_kind kind; /* an EVENT_TOOL group is not opened: the collector fills it in */
	enum core_type core;
	bool pinned;
	bool is_clock;
	bool has_metrics; /* top-down fractions, which drift unless read often */
	unsigned pass; /* from 0; each pass has a clock of its own */
};

struct plan {
	VEC(struct plan_group) groups; /* in the order in which to open them */
	VEC(struct plan_member) dropped; /* items whose event has a status: report that for them */
	unsigned nr_passes; /* 1 unless the demand has no_multiplex */
};

/* Fails if a {group} of the user's cannot fit. It borrows the demand's strings. */
int plan_new(struct plan **out, const struct demand *demand, const struct plan_limits *limits,
	     struct error *err);
void plan_free(struct plan *plan);

/* Whether it shares a core's counters with the other such groups. */
bool plan_group_takes_turns(const struct plan_group *group);

/* Adds a counter to the recording for each member, dropped ones too, and sets `counter`. */
void plan_describe(struct plan *plan, const struct demand *demand, struct recording *recording);

#endif
