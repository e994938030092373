/* SPDX-License-Identifier: GPL-2.0-only */
/* Profiles a command or another target: the way into this module. */
#ifndef CPUPERF_PROFILE_PROFILER_H
#define CPUPERF_PROFILE_PROFILER_H

#include "collect/meter.h"
#include "profile/source.h"

struct profiler_options {
	struct target_options target;
	struct sampling sampling;
	struct launch launch; /* `argv` is NULL for no command */
	int64_t limit_ns; /* 0 for none; it ends the command too */
};

/*
 * Samples what the recording's selection asks for, and adds the counters and notes to it. Returns
 * an `enum ending`. How the command ended is in runner_outcome(), also if this fails because it
 * could not be started.
 */
int profiler_run(const struct cpu *cpu, struct runner *runner,
		 const struct profiler_options *options, struct recording *recording,
		 struct counts *counts, struct error *err);

#endif
