/* SPDX-License-Identifier: GPL-2.0-only */
/* User, kernel and idle time of CPUs, cgroups and running tasks, as the scheduler books it. */
#ifndef CPUPERF_COLLECT_TICKS_H
#define CPUPERF_COLLECT_TICKS_H

#include "collect/layout.h"

/* The kernel books them in hundredths of a second, so they say nothing about less than this. */
#define TICKS_SHORTEST_NS INT64_C(90000000)

enum tick_kind { TICKS_USER, TICKS_SYSTEM, TICKS_IDLE, NR_TICK_KINDS };

struct ticks_entry {
	struct site site; /* whose scopes it adds to */
	bool known;
	int64_t ns[NR_TICK_KINDS];
};

typedef VEC(struct ticks_entry) ticks_list;

/* Replaces the list with the totals so far. One layout always gives the same entries. */
void ticks_sample(ticks_list *list, const struct layout *layout);

#endif
