/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a measurement can be believed: a dead PMU, idle CPUs, too few turns, unlike passes. */
#ifndef CPUPERF_ANALYZE_HEALTH_H
#define CPUPERF_ANALYZE_HEALTH_H

#include "analyze/estimate.h"
#include "analyze/results.h"
#include "analyze/view.h"
#include "base/arena.h"

struct warnings {
	VEC(const char *) all;
	struct arena arena;
};

void warnings_add(struct warnings *warnings, const char *text);

/* If a task ran and its cycles or instructions stayed 0, withholds the core's counts and warns. */
void health_check_dead(const struct view *view, struct estimates *estimates,
		       struct warnings *warnings);

/* Whether whole CPUs were watched, and did next to nothing. */
bool health_is_idle(const struct view *view, const struct estimates *estimates, double cycles);

/* Whether the cores' counters worked, but the tasks never ran. */
bool health_slept(const struct estimates *estimates);

/* Whether cycles counted while every other input of level 1 stayed 0. */
bool health_tree_is_blank(const struct view *view, const struct estimates *estimates);

/* For the total of a whole run, with a view for each of its core types. */
void health_check_run(const struct view *views, const struct section *section,
		      const struct estimates *estimates, struct warnings *warnings);

#endif
