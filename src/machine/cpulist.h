/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of CPUs, which the kernel and -C write as "0-3,8". */
#ifndef CPUPERF_MACHINE_CPULIST_H
#define CPUPERF_MACHINE_CPULIST_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"

#define CPU_LIST_LIMIT 65536

/* Ascending, each once; vec_each() walks it. All zero is empty. Its memory is an arena's. */
struct cpu_list {
	const int *at;
	size_t nr;
};

/* Takes any order, overlaps and spaces. Blank text is the empty list. */
int cpu_list_parse(struct cpu_list *list, const char *text, struct arena *arena, struct error *err);

bool cpu_list_has(const struct cpu_list *list, int cpu);

/* The CPUs that are in both. */
struct cpu_list cpu_list_common(const struct cpu_list *a, const struct cpu_list *b,
				struct arena *arena);

/* "0-3,8", which libperf's perf_cpu_map__new() takes too. */
char *cpu_list_format(const struct cpu_list *list, struct arena *arena);

#endif
