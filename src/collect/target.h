/* SPDX-License-Identifier: GPL-2.0-only */
/* What is measured: a command, running tasks, whole CPUs or cgroups. */
#ifndef CPUPERF_COLLECT_TARGET_H
#define CPUPERF_COLLECT_TARGET_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/mem.h"
#include "catalog/cpu.h"
#include "collect/proc.h"

enum split { SPLIT_NONE, SPLIT_CPU, SPLIT_CORE, SPLIT_DIE, SPLIT_SOCKET, SPLIT_THREAD };

/* Lists are as the user wrote them, or NULL. All zero is the command, or else every CPU. */
struct target_options {
	const char *pids, *tids, *cpus, *cgroups;
	bool all_cpus;
	bool no_inherit;
	bool regions;
	enum split split;
};

enum target_kind { TARGET_COMMAND, TARGET_TASKS, TARGET_CPUS, TARGET_CGROUPS };

struct target_task {
	pid_t tid;
	pid_t pid; /* the process that it was found in; 0 for a thread that was named itself */
};

struct target_cgroup {
	const char *name; /* as the user wrote it */
	const char *path;
	int fd; /* of its directory */
	bool nested; /* within another of the list, which counts its tasks too */
};

struct target {
	enum target_kind kind;
	enum split split;
	bool regions, regions_per_thread; /* that the command marks */
	bool inherit; /* threads and children that start later count too */
	const char *words; /* for the recording; NULL for TARGET_COMMAND */
	struct cpu_list cpus; /* online, chosen by -C and of the wanted core type */
	pid_list pids, tids; /* as named; both are empty for every thread of the system */
	VEC(struct target_task) tasks; /* ascending, as target_scan() last found them */
	VEC(struct target_cgroup) cgroups;

	size_t nr_ended; /* private */
	int exit_fd; /* private */
	struct arena arena; /* private */
};

/* `only` is NULL for all core types. Fails if what was named does not exist. */
int target_new(struct target **out, const struct target_options *options, const struct cpu *cpu,
	       const struct core *only, bool has_command, struct error *err);
void target_free(struct target *target);

/* Lists the threads of TARGET_TASKS anew. Returns how many were not in the last list. */
size_t target_scan(struct target *target);

/*
 * Whether a named process or thread still runs; true for other targets. *fd gets a descriptor that
 * polls readable when it is time to ask again. If that is -1 for TARGET_TASKS, as on kernels
 * before 5.3, ask every TARGET_POLL_MS.
 */
#define TARGET_POLL_MS 20
bool target_alive(struct target *target, int *fd);

#endif
