/* SPDX-License-Identifier: GPL-2.0-only */
/* The events that a selection needs on a CPU. */
#ifndef CPUPERF_PLAN_DEMAND_H
#define CPUPERF_PLAN_DEMAND_H

#include "base/arena.h"
#include "base/error.h"
#include "catalog/cpu.h"
#include "catalog/event.h"
#include "counts/selection.h"

/* From the strongest claim to the weakest. */
enum need {
	NEED_ASKED, /* named by the user or a preset */
	NEED_FORMULA, /* an input of a wanted metric or node */
	NEED_OPTIONAL, /* left out, last first, rather than take a further group */
	NEED_YARDSTICK, /* only to scale the others; carried if the plan has several groups */
	NEED_CLOCK, /* only to time a task's stay on a core type; the first that fits is used */
};

struct demand_item {
	/* Set `status` to take it out of later plans; its figure then says why it is missing. */
	struct event event;
	enum need need;
	int row; /* as in struct counter */
	unsigned carry; /* its rank, from 1, among the events worth having in every group; or 0 */
	bool is_base; /* nothing else tells how much ran in a turn, so it is worth any counter */
	bool measures_work; /* every pass counts it, to tell whether the runs were alike */
};

/* Items that are best counted together, since one formula combines them. */
struct demand_bond {
	VEC(size_t) items;
};

struct demand {
	const struct cpu *cpu;
	bool no_multiplex;
	VEC(struct demand_item) items;
	VEC(struct demand_bond) bonds; /* the most important first */
	struct arena arena;
};

/* `platform` answers #SMT_on and the like. It borrows the CPU. */
int demand_new(struct demand **out, const struct cpu *cpu, const struct platform *platform,
	       const struct selection *selection, bool system_wide, struct error *err);
void demand_free(struct demand *demand);

#endif
