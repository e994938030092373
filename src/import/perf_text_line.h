/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One line of perf stat's text:
 *   [TIME] [PLACE [CPUS]] VALUE [UNIT] EVENT [CGROUP] [# FIGURE METRIC] [( +- NOISE% )]
 * [(PERCENT%)]
 */
#ifndef CPUPERF_IMPORT_PERF_TEXT_LINE_H
#define CPUPERF_IMPORT_PERF_TEXT_LINE_H

#include "import/perf_words.h"

enum text_kind {
	TEXT_OTHER,
	TEXT_COUNT,
	TEXT_REMARK, /* only a metric or a share: more about the count before it */
	TEXT_WORD, /* a word where the event would be, but no count */
	TEXT_TIME, /* "1.5 seconds time elapsed" */
};

struct text_line {
	enum text_kind kind;
	struct perf_line perf; /* TEXT_WORD has the word as its event */
	bool has_percent;
	bool is_aligned; /* spaced as perf does it, or followed by what only perf prints */
	bool ends_in_event; /* nothing follows the event, not even a blank */
	const char *remark; /* the words after the figure; NULL if there is no '#' */
	enum event_time time;
	double seconds;
};

/* It changes the text, and the line borrows it. */
void text_line_parse(char *text, struct text_line *line);

#endif
