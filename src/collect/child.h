/* SPDX-License-Identifier: GPL-2.0-only */
/* The runner's child between fork and exec, and the surroundings that it gets back. */
#ifndef CPUPERF_COLLECT_CHILD_H
#define CPUPERF_COLLECT_CHILD_H

#include <signal.h>
#include <sys/resource.h>

#include "collect/proc.h"
#include "collect/runner.h"

#define NR_CHANGED_SIGNALS 3

/* How this process was started. */
struct surroundings {
	sigset_t mask;
	struct sigaction actions[NR_CHANGED_SIGNALS];
	struct rlimit files;
};

/* The child writes this, in shared memory, just before its exec. */
struct child_report {
	int64_t start_ns;
	struct rusage usage;
	struct proc_schedstat schedstat;
	int exec_errno;
};

/* Makes the changes that runner_new() promises. `blocked` gets the signals to wait for. */
void surroundings_change(struct surroundings *before, sigset_t *blocked);

/* Execs once a byte arrives on `gate`, and exits if that closes instead. */
_Noreturn void child_run(const struct launch *launch, const struct surroundings *surroundings,
			 int gate, struct child_report *report);

/* Says why the exec failed, and sets the status that a shell would give. Returns an errno. */
int child_explain(const char *name, struct outcome *outcome, struct error *err);

#endif
