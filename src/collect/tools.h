/* SPDX-License-Identifier: GPL-2.0-only */
/* The counters of a pass that no PMU fills: times, peak memory, and events that were dropped. */
#ifndef CPUPERF_COLLECT_TOOLS_H
#define CPUPERF_COLLECT_TOOLS_H

#include "collect/runner.h"
#include "collect/ticks.h"
#include "plan/plan.h"

struct tool_counter {
	size_t counter;
	unsigned pass;
	int tool; /* private to tools.c */
	enum status missing; /* what to say if it is unknown; STATUS_OK says nothing */
};

typedef VEC(struct tool_counter) tool_list;

/* What is known about an interval or a whole run. */
struct stretch {
	int64_t counted_ns; /* for how long the counters were on */
	const struct outcome *outcome; /* if the command is the target and has ended */
	bool is_whole_life; /* the counters were on from its exec to its end */
	const ticks_list *before, *after; /* or NULL */
};

/* Lists those of a plan that has been described, and adds hidden ones for level 0. */
void tools_describe(tool_list *tools, const struct plan *plan, const struct target *target,
		    struct recording *recording);

bool tools_give_switches(const tool_list *tools);

/* Fills that pass's counters in counts that the layout is bound to. */
void tools_report(const tool_list *tools, unsigned pass, const struct stretch *stretch,
		  const struct layout *layout, struct counts *counts);

/* Adds calls of a region, which took that long, to its scope. */
void tools_report_region(const tool_list *tools, unsigned pass, uint64_t calls, uint64_t ns,
			 struct scope *scope);

#endif
