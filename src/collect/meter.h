/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts a selection on a target, as often as asked: the way into this module. */
#ifndef CPUPERF_COLLECT_METER_H
#define CPUPERF_COLLECT_METER_H

#include "catalog/cpu.h"
#include "collect/runner.h"
#include "collect/target.h"
#include "counts/counts.h"

struct meter;

/* When to count. All zero is from start to end. */
struct timing {
	int64_t delay_ns; /* -1 waits for "enable" on the control channel */
	int64_t interval_ns;
	unsigned max_intervals;
	int64_t limit_ns; /* after the delay; it ends the command too */
	const char *control; /* perf's fifo:CTL[,ACK] or fd:CTL[,ACK] */
};

struct meter_options {
	const struct selection *selection; /* copied into the recording; its strings are borrowed */
	struct target_options target;
	struct timing timing;
	struct launch launch; /* `argv` is NULL for no command; the meter chooses the CPUs */
	struct counts_sink intervals; /* needed with `interval_ns` */

	/* If not NULL, called when the counters are open, before each pass (from 0) starts. */
	void (*on_pass)(void *context, const struct meter *meter, unsigned pass,
			unsigned nr_passes);
	void *context;
};

/* What the kernel has let us count, known from the first pass on. */
struct coverage {
	bool any; /* something that was asked for is counted; the recording notes what is not */
	struct error why_none; /* otherwise: the cause and the fix */
	bool lost; /* the kernel took all of it off the command; the recording notes why */
	bool user_only; /* for want of permission, kernel mode is left out */
};

enum ending {
	ENDED_ITSELF, /* the command or the tasks ended */
	ENDED_LIMIT, /* `limit_ns` */
	ENDED_ON_REQUEST, /* `max_intervals`, or "stop" on the control channel */
	ENDED_SIGNAL, /* see runner_interrupted() */
};

/* An empty recording of a run that starts now. It borrows the strings; `argv` may be NULL. */
struct recording *meter_new_recording(const struct cpu *cpu, const struct selection *selection,
				      char *const *argv);

/* It borrows the running CPU, the runner and what the options point to. Nothing is opened yet. */
int meter_new(struct meter **out, const struct cpu *cpu, struct runner *runner,
	      const struct meter_options *options, struct error *err);
void meter_free(struct meter *meter);

/*
 * Measures once: one run of the command, or one for each pass and core type if the selection says
 * so. Those stop early at a signal, or if a run ends otherwise than the first. `counts`, which
 * must be initialized, is cleared and gets the whole run. Returns an `enum ending`; how the command
 * ended is in runner_outcome(), also if this fails because it could not be started.
 *
 * A command is measured even if the kernel refuses every event, since its times are still known.
 * For any other target that is a failure.
 */
int meter_run(struct meter *meter, struct counts *counts, struct error *err);

/* Runs the command once, on the first core type and within the time limit, but counts nothing. */
int meter_warm_up(struct meter *meter, struct error *err);

/* It belongs to the meter, and has its counters after the first run. */
struct recording *meter_recording(const struct meter *meter);
/* It may be changed between runs, but for `argv`. */
struct launch *meter_launch(struct meter *meter);
const struct coverage *meter_coverage(const struct meter *meter);
const struct target *meter_target(const struct meter *meter);

#endif
