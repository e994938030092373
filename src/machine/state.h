/* SPDX-License-Identifier: GPL-2.0-only */
/* What a machine remembers. Only src/machine includes this. */
#ifndef CPUPERF_MACHINE_STATE_H
#define CPUPERF_MACHINE_STATE_H

#include "base/arena.h"
#include "base/mem.h"
#include "machine/machine.h"
#include "machine/sysfs.h"

struct machine {
	struct arena arena;
	const char *root; /* "" for the real one */
	const char *cpuinfo; /* its first record; NULL until read */
	struct platform platform;
	bool has_platform;
	struct cpu_list online;
	struct name_list pmu_names;
	VEC(struct known_pmu *) pmus;
	const char *tracing;
	int tracing_mount; /* a descriptor, or -1 */
};

/* Sets the platform's numbers of CPUs, threads, cores, dies and packages, and `hybrid`. */
void topology_describe(struct machine *machine, struct platform *platform);

#endif
