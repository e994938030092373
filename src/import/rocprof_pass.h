/* SPDX-License-Identifier: GPL-2.0-only */
/* One of rocprof's tables: a row for each dispatch, or for each counter of each dispatch. */
#ifndef CPUPERF_IMPORT_ROCPROF_PASS_H
#define CPUPERF_IMPORT_ROCPROF_PASS_H

#include <stdint.h>

#include "base/number.h"
#include "counts/counts.h"
#include "import/rocprof_columns.h"

/* The counters of all the passes. Set `recording`, and leave the rest zero. */
struct gpu_counters {
	struct recording *recording;
	struct strmap by_title, rows;
	struct arena arena;
};

struct pass {
	uint64_t id; /* of the current row */
	const char *kernel; /* the same; "" if it has no name */
	bool ended; /* there is no current row */
	struct input *input;

	/* Private. */
	struct gpu_counters *counters;
	struct fields fields;
	struct number_style style;
	long places[NR_ROLES];
	size_t nr_columns, duration;
	VEC(struct pass_column) columns;
	uint64_t nr_rows, last_id;
};

/* Reads the header, which is the next line, and the first row. Close it even after a failure. */
int pass_open(struct pass *pass, struct input *input, struct gpu_counters *counters,
	      struct error *err);
void pass_close(struct pass *pass);

/* Gives the scope those of the current dispatch's counts that it lacks, and moves to the next. */
int pass_read(struct pass *pass, struct scope *scope, struct error *err);

void gpu_counters_free(struct gpu_counters *counters);

#endif
