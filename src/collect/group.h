/* SPDX-License-Identifier: GPL-2.0-only */
/* One group of a plan, open at one place. */
#ifndef CPUPERF_COLLECT_GROUP_H
#define CPUPERF_COLLECT_GROUP_H

#include <stdint.h>

#include "collect/kernel.h"
#include "counts/counts.h"
#include "plan/plan.h"

/* As read(2) gives it with PERF_FORMAT_GROUP and both times. */
struct group_values {
	uint64_t nr, enabled_ns, running_ns, counts[];
};

struct group {
	const struct plan_group *plan;
	VEC(struct perf_evsel *) events; /* of the members that are not copies, the leader first */
	int fd; /* the leader's */
	size_t *event_of_member;
	struct group_values *now, *mark;
	struct group_values *excess; /* taken off every read; NULL unless it counts a cgroup */
	bool unreadable; /* the last read failed, so `now` is out of date */
};

/* A group opens stopped. */
enum {
	GROUP_INHERIT = 1 << 0,
	GROUP_START_AT_EXEC = 1 << 1,
	GROUP_PINNED = 1 << 2, /* even if the plan does not say so */
};

/* What the kernel would not open. */
struct group_failure {
	int error; /* negative */
	const struct plan_group *plan;
	const struct plan_member *member;
	struct place place;
	unsigned flags;
};

/* How a member is opened. */
struct perf_event_attr group_attr(const struct event *event, unsigned flags, bool leads);

/* It borrows the plan. After a failure there is nothing to close. */
int group_open(struct group *group, const struct plan_group *plan, struct place place,
	       unsigned flags, struct group_failure *failure);
void group_close(struct group *group);

/* Opens and closes one event, with only `leader` for company if that is not NULL. */
int group_try_event(const struct event *event, const struct event *leader, struct place place,
		    unsigned flags);

int group_enable(struct group *group, bool on);

/* Updates `now`, retrying for up to `patience_ns` while a forking task is in the way. */
bool group_read(struct group *group, int64_t patience_ns);

/* A member's gain up to the last read: from the start, or since group_mark(). */
struct reading group_gain(const struct group *group, size_t member, bool since_mark);
void group_mark(struct group *group);

#endif
