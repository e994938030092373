/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The life of a command: forked and held while counters are attached, released, and waited for.
 * A process has one runner, which runs one command at a time.
 */
#ifndef CPUPERF_COLLECT_RUNNER_H
#define CPUPERF_COLLECT_RUNNER_H

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "machine/cpulist.h"

#define NS_PER_S INT64_C(1000000000)
#define NS_PER_MS INT64_C(1000000)
#define NEVER INT64_MAX

struct launch {
	char *const *argv; /* ends in NULL; looked up in PATH */
	struct cpu_list cpus; /* keeps the command on these; empty for no change */
	char *variable; /* "NAME=value" to add to its environment; or NULL */
	bool discard_output; /* standard output and error go to /dev/null */
	bool scheduler_times; /* find out about `one_task`, which costs two reads of /proc */
	/* Starts it more cheaply, from the second time on. Every such `argv` must exist by the
	 * first. */
	bool repeated;
};

/* How a command ended, and what it used from its exec on, descendants that ended included. */
struct outcome {
	int status; /* as a shell gives it: the exit code, or 128+N, 127 or 126 */
	int signal; /* that ended it, or 0 */
	int exec_errno; /* why it could not be started, or 0 */
	bool guarded; /* see program_is_guarded(); known from its fork */
	unsigned nr_survivors; /* processes that it left running */
	int64_t start_ns, end_ns; /* see monotonic_ns() */
	int64_t user_ns, system_ns;
	bool one_task; /* it is known to have had no other thread and no child */
	int64_t wait_ns; /* for a CPU, if `one_task` */
	int64_t max_rss_bytes; /* 0 if it stayed below what our child had before the exec */
	int64_t context_switches;
};

enum wake {
	WAKE_DEADLINE,
	WAKE_READY, /* see the `revents` */
	WAKE_ENDED, /* the command has ended: see runner_outcome() */
	WAKE_SIGNAL, /* we were told to stop, and no command is running */
};

struct runner;

int64_t monotonic_ns(void);

/*
 * From here until the process ends, INT, TERM, HUP and QUIT arrive only through runner_wait(), a
 * closed pipe or a file size limit is a write error, and the soft limit on descriptors is the hard
 * one. Commands see none of this.
 */
int runner_new(struct runner **out, struct error *err);

/* Ends a command that is still held or running. */
void runner_free(struct runner *runner);

/*
 * Forks the command and holds it just before its exec. Returns its pid. Standard input is put back
 * to where it was at runner_new(), if it can be.
 */
pid_t runner_fork(struct runner *runner, const struct launch *launch, struct error *err);

/* Lets it exec. If it cannot, this fails, and the outcome has `exec_errno` and 126 or 127. */
int runner_release(struct runner *runner, struct error *err);

/*
 * Sleeps until something happens. `fds` may be empty and the deadline NEVER. A signal to stop is
 * passed on to a running command, whose end is then waited for as usual.
 */
enum wake runner_wait(struct runner *runner, struct pollfd *fds, size_t nr_fds,
		      int64_t deadline_ns);

/* Sends the command TERM, and KILL if runner_wait() has not seen it end two seconds later. */
void runner_terminate(struct runner *runner);

/* Ends a command that is held or running, and waits for that. */
void runner_cancel(struct runner *runner);

/* Fork, release and wait in one, for a command that is not measured. */
int runner_run(struct runner *runner, const struct launch *launch, struct error *err);

/* Of the last command. `start_ns` is known from its release. */
const struct outcome *runner_outcome(const struct runner *runner);

/* The first signal that told us to stop, or 0. Look before starting another run. */
int runner_interrupted(struct runner *runner);

/* Whether standard input is a pipe or socket, which only the first of several runs can read. */
bool runner_input_is_stream(const struct runner *runner);

#endif
