/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether events of one core PMU can count at the same time, by the kernel's rules. */
#ifndef CPUPERF_PLAN_FIT_H
#define CPUPERF_PLAN_FIT_H

#include <stdbool.h>
#include <stddef.h>

#include "plan/plan.h"

/* No core has more counters than a mask has bits. */
#define FIT_MAX_EVENTS 64

/* Distinct events. */
struct event_set {
	const struct event *at[FIT_MAX_EVENTS];
	size_t nr;
};

struct fit_rules {
	const struct cpu *cpu;
	const struct core *core;
	const struct plan_limits *limits;
	struct event_set held; /* pinned events, which keep their counters whatever group runs */
};

/* Adds the event unless one with its encoding is there. Returns false if the set is full. */
bool event_set_add(struct event_set *set, const struct event *event);

/* The place of the event with this one's encoding, or -1. */
int event_set_find(const struct event_set *set, const struct event *event);

/* How many general counters the group leaves free, or -1 if it does not fit. */
int fit_room(const struct fit_rules *rules, const struct event_set *group);

/* For distinct members that fit: puts them in the order to open them, with slots and partners. */
void fit_arrange(const struct fit_rules *rules, struct plan_group *group);

/* Whether it can be counted, and takes one of this core's counters. */
static inline bool event_is_on_core(const struct event *event, const struct core *core)
{
	return event->kind == EVENT_CORE && event->core == core->type && event->status == STATUS_OK;
}

static inline bool event_is_slots(const struct event *event)
{
	return event->counters == COUNTER_FIXED(3);
}

static inline bool event_is_fraction(const struct event *event)
{
	return event->counters >= COUNTER_METRIC(0);
}

#endif
