/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One row of perf stat -x, and toplev's --perf-output:
 *   [TIME] [PLACE [CPUS]] VALUE UNIT EVENT [CGROUP] [NOISE%] RUN_TIME PERCENT [FIGURE METRIC]
 * perf quotes nothing, so an event's terms and a decimal comma can each spill into more fields.
 */
#ifndef CPUPERF_IMPORT_PERF_CSV_ROW_H
#define CPUPERF_IMPORT_PERF_CSV_ROW_H

#include "base/fields.h"
#include "import/perf_words.h"

#define CSV_MAX_LINE 8192 /* a longer one is the workload's */

/* Start with all zero, and keep it from row to row. */
struct csv_row {
	struct perf_line line;
	char **next, **end; /* the fields that are left: a metric's */
	char separator;
	bool has_times; /* the running time and the percent */
	bool has_exact_time; /* an interval's, as perf prints it */
	char none[4], time[24]; /* the last exact time, which most rows repeat */
	double time_s;
	struct repeated_figure {
		char text[24];
		double value;
	} run_ns, percent; /* the last ones, which the rest of a group repeats */
	char value[64], event[CSV_MAX_LINE];
};

/* Whether it starts as a count does. */
bool csv_field_is_like_value(const char *field);

/* Whether the row has an event. Its value is not yet checked. */
bool csv_row_parse(struct csv_row *row, struct fields *fields);

/* 99.50, or 99,50 whole or in two fields. */
bool csv_field_is_percent(const struct fields *fields, size_t index);

/* Whether a row that does not parse is perf's even so: it has an event, and later a share. */
bool csv_row_is_damaged(const struct fields *fields);

#endif
