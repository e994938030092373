/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/affinity.h"

#include <errno.h>

#include "base/mem.h"
#include "machine/pmu.h"

#define SIZE sizeof(struct affinity)

int affinity_narrow(pid_t task, const struct cpu_list *cpus, struct affinity *before)
{
	struct affinity wanted = { 0 }, common;

	if (sched_getaffinity(task, SIZE, before->sets) < 0)
		return -errno;
	vec_each(cpu, cpus)
		CPU_SET_S(*cpu, SIZE, wanted.sets);
	CPU_AND_S(SIZE, common.sets, wanted.sets, before->sets);
	if (CPU_COUNT_S(SIZE, common.sets))
		wanted = common;
	return sched_setaffinity(task, SIZE, wanted.sets) < 0 ? -errno : 0;
}

void affinity_restore(pid_t task, const struct affinity *before)
{
	sched_setaffinity(task, SIZE, before->sets);
}

struct cpu_list affinity_of_core(const struct cpu *cpu, const struct core *core)
{
	const struct pmu *pmu =
		core && core->type != CORE_ANY ? pmu_find(cpu->machine, core->pmu) : NULL;

	return pmu ? pmu->cpus : (struct cpu_list){ 0 };
}
