/* SPDX-License-Identifier: GPL-2.0-only */
/* The event that one core type samples, in the best form that the kernel accepts. */
#ifndef CPUPERF_PROFILE_SOURCE_H
#define CPUPERF_PROFILE_SOURCE_H

#include "collect/kernel.h"
#include "profile/choice.h"

/* Below perf's 4000, and prime, so as not to keep step with anything in the workload. */
#define DEFAULT_SAMPLE_HZ 2999

struct sampling {
	unsigned hz; /* 0 is the default */
	unsigned period; /* if not 0, a sample every so many events instead */
	bool stacks, lines;
	const char *debug_dir; /* NULL for /usr/lib/debug */
};

struct source {
	const struct event *event; /* NULL if the CPUs only report what they map */
	struct perf_event_attr attr;
	struct cpu_list cpus;
};

/*
 * Fills in `event` and `attr` with the first of the choice that opens at `place`, and notes what
 * had to be given up. If none opens, or there is none, it fails, but `attr` is still of use.
 * `attached` is whether the place is a task that we did not start.
 */
int source_settle(struct source *source, const struct cpu *cpu, const struct choice *choice,
		  const struct sampling *sampling, struct place place, bool attached,
		  struct recording *recording, struct error *err);

/* cpu-clock or task-clock, whose counts are nanoseconds. */
bool event_is_clock(const struct event *event);

/* Explains a refusal to open the source, and returns rc. */
int source_refused(const struct cpu *cpu, const struct event *event, int rc, struct place place,
		   bool attached, struct error *err);

#endif
