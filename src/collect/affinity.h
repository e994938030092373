/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeping a task on one core type. */
#ifndef CPUPERF_COLLECT_AFFINITY_H
#define CPUPERF_COLLECT_AFFINITY_H

#include <sched.h>
#include <sys/types.h>

#include "catalog/cpu.h"

/* Room for as many CPUs as Linux can be built for (NR_CPUS). */
struct affinity {
	cpu_set_t sets[8192 / CPU_SETSIZE];
};

/*
 * Keeps the task on those of `cpus` that it may use now, or on all of them if it may use none.
 * Fails if its cpuset has none of them. `before` gets what affinity_restore() needs.
 */
int affinity_narrow(pid_t task, const struct cpu_list *cpus, struct affinity *before);
void affinity_restore(pid_t task, const struct affinity *before);

/* The CPUs of that core type; empty if the machine has only one type, or `core` is NULL. */
struct cpu_list affinity_of_core(const struct cpu *cpu, const struct core *core);

#endif
