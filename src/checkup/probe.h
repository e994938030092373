/* SPDX-License-Identifier: GPL-2.0-only */
/* Single questions to the kernel: does it open this, and what does it count? */
#ifndef CPUPERF_CHECKUP_PROBE_H
#define CPUPERF_CHECKUP_PROBE_H

#include "base/arena.h"
#include "doctor/diagnosis.h"

/* The event of that name, for user mode only; its status says if the core has none. */
struct event probe_event(const struct cpu *cpu, const struct core *core, const char *name,
			 struct arena *arena);

/* Opens the refusal's event as that describes, and closes it. Sets `error`; 0 if it opened. */
void probe_open(struct machine *machine, struct refusal *refusal);

struct loop_count {
	int error;
	bool elsewhere; /* our cpuset has no CPU of that core type */
	double running; /* the part of the time for which the group had its counters */
	double count; /* of its first event, unscaled */
};

/* Runs the loop on a CPU of the core, under a group of that many copies of the event. */
struct loop_count probe_loop(const struct cpu *cpu, const struct core *core,
			     const struct event *event, unsigned nr_copies);

#endif
