/* SPDX-License-Identifier: GPL-2.0-only */
/* A plan that the kernel accepts and runs, found by giving way to each refusal in turn. */
#ifndef CPUPERF_COLLECT_LINEUP_H
#define CPUPERF_COLLECT_LINEUP_H

#include "collect/bank.h"
#include "doctor/diagnosis.h"

/* Events that cannot be counted, for one reason. */
struct lineup_gap {
	const char *first; /* the name of one */
	unsigned nr_others;
	struct diagnosis diagnosis;
};

struct lineup {
	const struct cpu *cpu;
	const struct target *target;
	struct selection selection; /* `exclude` is changed for `user_only` */
	struct plan_limits limits;
	struct demand *demand;
	struct plan *plan;
	bool user_only; /* we may not count kernel mode */
	bool regrouped; /* the kernel has fewer counters for us than the CPU has */
	VEC(struct lineup_gap) gaps;
};

/* Makes the first plan. It borrows all that the arguments point to. Free it even if this fails. */
int lineup_init(struct lineup *lineup, const struct cpu *cpu, const struct selection *selection,
		const struct target *target, struct error *err);
void lineup_free(struct lineup *lineup);

/* Changes the plan until every pass opens, and leaves the first open in the bank. */
int lineup_settle(struct lineup *lineup, struct bank *bank, const struct bank_request *request,
		  struct error *err);

/* Says why a group did not open, where no other plan will be tried. */
int lineup_explain(const struct lineup *lineup, const struct group_failure *failure,
		   struct error *err);

#endif
