/* SPDX-License-Identifier: GPL-2.0-only */
/* Lines of counts, gathered into intervals, scopes and totals for a sink. */
#ifndef CPUPERF_IMPORT_SHEET_H
#define CPUPERF_IMPORT_SHEET_H

#include "base/input.h"
#include "import/event_name.h"
#include "import/listing.h"

struct sheet {
	struct input *input;
	struct recording *recording;
	struct listing listing;
	double times_ns[NR_TIMES]; /* of the current run; NAN if not given */
	size_t nr_lines; /* in the current stretch */
	size_t nr_taken; /* stretches that the sink has had */
	bool by_perf; /* which scales a task's counts on a hybrid up to the whole run */
	bool cut_off; /* the input ends within a line that had a count */

	/* Private. */
	const struct counts_sink *sink;
	struct counts counts, runs, view;
	struct reading *last_reading;
	struct strmap mentioned;
	VEC(long) parents; /* for each scope, the one that it adds to, or -1 */
	size_t nr_lines_before;
	unsigned nr_runs, nr_cgroups;
	double time_before_s;
	bool has_threads, has_plain_lines;
	char *run_label;
};

void sheet_init(struct sheet *sheet, struct input *input, struct recording *recording,
		const struct counts_sink *sink);

/* A line of another time ends the interval. */
int sheet_add(struct sheet *sheet, const struct count_line *line, struct error *err);

/* Amends the last count, whose running share came on a later line. */
void sheet_set_percent(struct sheet *sheet, double percent);

/* Notes the metric that perf printed with the last count. */
void sheet_mention(struct sheet *sheet, const char *metric);

/* What follows is another measurement, or the sum of the intervals before. `label` may be NULL. */
int sheet_begin_run(struct sheet *sheet, const char *label, struct error *err);

/* If `rc` is 0, passes on what remains. Frees the sheet, and returns the first failure. */
int sheet_finish(struct sheet *sheet, int rc, struct error *err);

#endif
