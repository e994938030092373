/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What stays the same throughout a measurement: the machine, the request and the counters.
 * The values come as a stream of `struct counts`. A live run and a file give the same of both.
 */
#ifndef CPUPERF_COUNTS_RECORDING_H
#define CPUPERF_COUNTS_RECORDING_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/mem.h"
#include "counts/encoding.h"
#include "counts/kinds.h"
#include "counts/platform.h"
#include "counts/selection.h"

/*
 * Figures that no PMU gives are counters of this PMU, always running:
 *   duration_time, user_time, system_time, idle_time, wait_time, blocked_time   unit "ns"
 *   max_rss   unit "bytes"; the largest, not the sum, when counts are added
 *   calls, samples, lost_samples
 * Formulas see the times in seconds, as perf's do.
 */
#define TOOL_PMU "tool"

/*
 * One event in one group. Counters with the same `row` and `core` give one figure: copies in
 * different groups are pooled, and different PMUs and instances are added up.
 */
struct counter {
	const char *name; /* as the user or the file spelled it, less a cpu_core/.../ wrapper */
	const char *pmu; /* NULL if unknown */
	const char *unit; /* after scaling; NULL for a plain count */
	double scale; /* from count to unit; 0 is 1 */
	enum core_type core;
	int row; /* figures are shown in this order */
	bool hidden; /* serves formulas and scaling, but is not shown */
	bool is_clock; /* its running time is the time spent on its core type */
	int group; /* counters of one group counted at the same moments; -1 if unknown */
	int pass; /* which run of the command counted it, under --no-multiplex */
	int instance; /* 1 + i for NAME[i], or for the i-th chip or core of an HPM event; else 0 */
	bool has_encoding; /* if not, the analysis resolves the name */
	struct encoding encoding; /* on a core PMU, the raw code where that is known */
};

struct recording {
	struct arena arena; /* owns every string that does not outlive the recording */
	struct platform platform;
	struct selection selection;
	VEC(struct counter) counters; /* may grow between counts, but an element never changes */

	VEC(const char *) command; /* empty if none was run */
	const char
		*target; /* in words, where it is not just the command: "system-wide", "pid 412" */
	const char *source; /* the file that it was read from; NULL for a live run */
	const char *started; /* ISO 8601, UTC */
	int rank; /* in a parallel job; -1 if none */
	double interval_s; /* 0 without intervals; NAN if there are some, of unknown length */
	unsigned nr_runs; /* planned by -r; 0 without */
	bool system_wide; /* whole CPUs were counted, not tasks */

	/* Another tool scaled the counts already, so only the ratio of the two times matters. */
	bool prescaled;
	/* It scaled a task's counts on each core type up to the whole run, as perf does. */
	bool inflated;

	/* If a reader is given one, it gets the profile that `topdown --profile` saved after the
	 * tree. */
	struct recording *sequel;
	/* If a reader is given one, it does not parse the same counters twice. */
	struct counter_memo *memo;

	/* What the user should know about how this was measured. */
	VEC(const char *) notes;
};

struct recording *recording_new(void);
void recording_free(struct recording *recording);

/* Appends a copy, strings included, and returns its index. */
size_t recording_add_counter(struct recording *recording, const struct counter *counter);

/* Adds a hidden counter of TOOL_PMU, unless there is one of that name. Returns its index. */
size_t recording_tool_counter(struct recording *recording, const char *name, const char *unit);

/* Adds a note, unless it is there already. */
void recording_note(struct recording *recording, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
