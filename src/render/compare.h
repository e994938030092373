/* SPDX-License-Identifier: GPL-2.0-only */
/* A judged comparison in each output format, and the words that the formats share. */
#ifndef CPUPERF_RENDER_COMPARE_H
#define CPUPERF_RENDER_COMPARE_H

#include "compare/causes.h"
#include "compare/gate.h"
#include "render/number.h"
#include "render/text.h"

/* Sides are named by a letter. */
#define MAX_SIDES 26

struct compare_view {
	struct text text; /* every format writes to text.file */
	const struct comparison *comparison;
	const gate_list *gates; /* one with no `line` could not be checked */
	const char *stopped; /* why the runs ended early; or NULL */
	struct arena arena; /* for the strings below */
};

void compare_text(struct compare_view *view);
void compare_markdown(struct compare_view *view);
void compare_html(struct compare_view *view);
void compare_csv(struct compare_view *view);
void compare_json(struct compare_view *view);

const char *compare_letter(size_t side);

/* "Raptor Cove (P-core), 20 runs" */
const char *compare_about(struct compare_view *view, size_t index);

/* What the values and the intervals are, or that there are none. */
const char *compare_method(struct compare_view *view);

/* The title of the block that the line starts, if the one shown before it is in another; or NULL.
 */
const char *compare_heading(struct compare_view *view, const struct line *before,
			    const struct line *line);

enum tone { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_NOTABLE };

/* Each is "" where there is nothing to say. */
struct cell_words {
	const char *value, *change, *interval, *verdict;
	enum tone tone;
};

struct cell_words compare_cell(struct compare_view *view, const struct line *line, size_t side);

/* The answer for one side, and then what explains it. */
struct conclusion {
	const char *headline;
	const char *reasons[MAX_CAUSES + 1];
	size_t nr_reasons;
};

struct conclusion compare_conclusion(struct compare_view *view, size_t side);

/* How a gate fared, in a sentence. */
const char *compare_gate(struct compare_view *view, const struct gate *gate);

#endif
