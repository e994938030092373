/* SPDX-License-Identifier: GPL-2.0-only */
/* The runner's child between fork and exec, and the surroundings that it gets back. */
#ifndef CPUPERF_COLLECT_CHILD_H
#define CPUPERF_COLLECT_CHILD_H

#include <signal.h>
#include <sys/resource.h>

#include "collect/runner.h"

/* How this process was started. */
struct surroundings {
	sigset_t mask;
	struct rlimit64 files;
	bool ignores_children;
};

/* In memory that the runner and its child share. */
struct child_report {
	/* The child writes these just before its exec. */
	int64_t start_ns;
	struct rusage usage;
	char schedstat[64]; /* the text of that file in /proc */
	int exec_errno;

	char program[2048]; /* the runner writes this before the release: see program_find() */
};

struct child {
	struct launch launch;
	const struct surroundings *surroundings;
	struct child_report *report;
	int gate;
};

/* Makes the changes that runner_new() promises. `awaited` gets the signals to wait for. */
void surroundings_change(struct surroundings *before, sigset_t *awaited);

/* Execs once a byte arrives on its gate, and exits if that closes instead. */
_Noreturn void child_run(struct child *child);

/* A spawner's life: for each launch that arrives on the gate, a child that sends its pid and runs.
 */
_Noreturn void child_serve(struct child *child);

/* Forks for one of those two, and closes our end of the gate there. Returns the pid, or -1. */
pid_t child_fork(void (*live)(struct child *), struct child *child, int our_end);

#endif
