/* SPDX-License-Identifier: GPL-2.0-only */
/* All the counters of one run: a pass of a plan, open wherever the target is. */
#ifndef CPUPERF_COLLECT_BANK_H
#define CPUPERF_COLLECT_BANK_H

#include "collect/group.h"
#include "collect/layout.h"

struct bank_group {
	struct group group;
	struct site site;
	bool starts_at_exec;
};

/* All zero is closed. */
struct bank {
	struct layout layout;
	VEC(struct bank_group) groups;
	bool has_metrics, has_uncore;
	bool detached; /* the kernel has taken its counters off the command */
	size_t nr_unsure; /* threads that started while we attached, and may not be counted */
};

struct bank_request {
	const struct cpu *cpu;
	struct target *target;
	pid_t command; /* held by the runner */
	bool start_at_exec; /* of that command, where it is the target */
};

/* Nothing counts yet. It borrows the plan and the target. After a failure the bank is closed. */
int bank_open(struct bank *bank, const struct plan *plan, unsigned pass,
	      const struct bank_request *request, struct group_failure *failure);
void bank_close(struct bank *bank);

/* The same, but a process of its own does the waiting if the kernel is slow to close them. */
void bank_abandon(struct bank *bank);

/* Starts those that the exec will not. */
int bank_start(struct bank *bank, struct error *err);
int bank_enable(struct bank *bank, bool on, struct error *err);

/* Returns whether every group could be read. */
bool bank_read(struct bank *bank);

/* Reads the groups whose top-down fractions lose precision when left alone. */
void bank_refresh(struct bank *bank);

/*
 * Adds the gains up to the last read to counts that the layout is bound to: those of the whole
 * run, or those since the last interval. Unless `counted`, they are reported as not counted.
 */
void bank_report(struct bank *bank, struct counts *counts, bool interval, bool counted);

#endif
