/* SPDX-License-Identifier: GPL-2.0-only */
/* The values of a recording's counters over one stretch of time, and the stream that carries them.
 */
#ifndef CPUPERF_COUNTS_COUNTS_H
#define CPUPERF_COUNTS_COUNTS_H

#include <stdbool.h>

#include "base/error.h"
#include "base/strmap.h"
#include "counts/recording.h"

/*
 * What one counter gained, summed over the CPUs and tasks of a scope. All zero but `present` is a
 * count of 0 from an idle stretch; a count with both times 0 was counted throughout. A group
 * that had no turn is STATUS_OK with no running time, unless the recording is prescaled.
 */
struct reading {
	long double count; /* exact for any 64-bit count, on x86 and on POWER */
	double enabled_ns, running_ns;
	enum status
		status; /* STATUS_OK; STATUS_SCALED if it is an estimate; or why there is none */
	bool present; /* false if the counter does not apply here, like a P-core's on an E-core */
};

/*
 * The name is "" for the total, else cpu:3, core:S0-D0-C1, socket:S0, thread:412, cgroup:PATH,
 * region:solve, dispatch:0, rank:2, function:NAME, line:FILE:N or stack:outer;inner.
 */
struct scope {
	const char *name;
	const char *label; /* a thread's or GPU kernel's name, a function's module; or NULL */
	unsigned nr_cpus; /* that were added up into it; 0 if unknown */
	VEC(struct reading) readings; /* by counter; those past the end are not present */
};

struct counts {
	double time_s; /* at the end of the interval; NAN for the whole run */
	unsigned run; /* from 1 under -r; else 0 */
	VEC(struct scope) scopes; /* the total, if there is one, comes first */
	struct strmap index; /* private */
	struct arena arena; /* private */
};

/* Receives each stretch in order. The counts last only for the call. */
struct counts_sink {
	int (*take)(void *context, const struct recording *recording, const struct counts *counts,
		    struct error *err);
	void *context;
};

/* Makes it empty and of the whole run. */
void counts_init(struct counts *counts);

/* Leaves it as counts_init() does. */
void counts_free(struct counts *counts);

/* The scope of that name, added at the end if it is new. Adding one moves the others. */
struct scope *counts_scope(struct counts *counts, const char *name, const char *label);

/* That counter's reading, added as not present if the scope has none yet. */
struct reading *scope_reading(struct scope *scope, size_t counter);

/* Marks every reading as not present, keeping the scopes and their memory. */
void counts_clear(struct counts *counts);

/*
 * Adds `part` to `sum`, counter by counter. An unknown part makes the sum unknown.
 */
void scope_add(struct scope *sum, const struct scope *part, const struct recording *recording);

/* The same for every scope, matched by name. */
void counts_add(struct counts *sum, const struct counts *part, const struct recording *recording);

#endif
