/* SPDX-License-Identifier: GPL-2.0-only */
/* What perf stat spells the same in text, CSV and JSON. */
#ifndef CPUPERF_IMPORT_PERF_WORDS_H
#define CPUPERF_IMPORT_PERF_WORDS_H

#include "import/sheet.h"

/* A line, with room for the strings that are not parts of the file's. */
struct perf_line {
	struct count_line count;
	const char *value; /* as spelled */
	char place[64];
};

/* Leaves it a line of the whole run that was counted throughout. */
void perf_line_init(struct perf_line *line);

/* Takes CPU3, S0, S0-D0-C1, N0 and the like as the line's place. False if it is none of them. */
bool perf_line_set_cpus(struct perf_line *line, const char *word);

/* The same for a thread's NAME-ID, which it changes and borrows. */
bool perf_line_set_thread(struct perf_line *line, char *word);

/* Whether it is a number, a number too large, <not counted> or <not supported>. */
bool perf_is_value(const char *text);

/* A time, a share or another number that has no separators between thousands; NAN if none. */
double perf_figure(const char *text);

/* Whether the text starts with an interval's time as perf prints it. Gives its length, or 0. */
size_t perf_time_span(const char *text);

/* Reads the value and adds the line. */
int perf_line_add(struct perf_line *line, struct sheet *sheet, struct error *err);

/* Takes what follows a metric's figure, such as "%  tma_retiring" or "insn per cycle". */
void perf_remark(struct sheet *sheet, const char *words);

/* Takes a word that stands where an event could: the heading of metrics without their counts. */
bool perf_metric_heading(struct sheet *sheet, const char *word);

/* Reads the input to its end, passing each line to `take`, and finishes the sheet. */
int perf_read_lines(struct sheet *sheet, int (*take)(void *context, struct error *err),
		    void *context, struct error *err);

#endif
