/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/compare.h"

#define VALUE_WIDTH 10
#define CHANGE_WIDTH 9
#define INTERVAL_WIDTH 20
#define VERDICT_WIDTH 8

/* The first side beside some of the others: one with its interval, or two without. */
struct table {
	size_t first, end;
	unsigned name_width;
};

static const enum ink inks[] = { [TONE_PLAIN] = INK_DIM,
				 [TONE_GOOD] = INK_GREEN,
				 [TONE_BAD] = INK_RED,
				 [TONE_NOTABLE] = INK_YELLOW };

static void put_sides(struct compare_view *view)
{
	struct text *text = &view->text;

	for (size_t i = 0; i < view->comparison->nr_sides; i++) {
		const char *label = view->comparison->sides[i].label,
			   *about = compare_about(view, i);

		text_inked(text, INK_BOLD, compare_letter(i));
		text_pad(text, 3);
		text_fit(text, label, TEXT_WIDTH - 3);
		if (text->column + 3 + strlen(about) > TEXT_WIDTH)
			text_newline(text);
		else
			text_dot(text);
		text_pad(text, 3);
		text_ink(text, INK_DIM);
		text_wrap(text, about, 3);
	}
	text_wrap(text, compare_method(view), 0);
}

static void put_cells(struct compare_view *view, const struct table *table, const char *first_value,
		      const struct cell_words words[2])
{
	struct text *text = &view->text;
	unsigned column = table->name_width + VALUE_WIDTH;

	if (text->column + text_width(text, first_value) >= column)
		text_newline(text);
	text_right(text, first_value, column);
	for (size_t i = 0; i < table->end - table->first; i++) {
		text_right(text, words[i].value, column += VALUE_WIDTH);
		if (words[i].tone != TONE_PLAIN)
			text_ink(text, inks[words[i].tone]);
		text_right(text, words[i].change, column += CHANGE_WIDTH);
	}
	if (view->comparison->has_intervals) {
		column += INTERVAL_WIDTH;
		text_ink(text, INK_DIM);
		/* A long interval gets a line of its own rather than push the verdict out. */
		if (text->column + strlen(words->interval) + 2 + strlen(words->verdict) >
		    TEXT_WIDTH)
			text_newline(text);
		text_right(text, words->interval, column);
		text_pad(text, (text->column > column ? text->column : column) + 1);
		text_inked(text, inks[words->tone], words->verdict);
	}
	text_newline(text);
}

static void put_heading(struct compare_view *view, const struct table *table, const char *heading)
{
	struct cell_words titles[2];

	for (size_t i = table->first; i < table->end; i++)
		titles[i - table->first] = (struct cell_words){ compare_letter(i), "change",
								"interval", "", TONE_PLAIN };
	text_newline(&view->text);
	text_inked(&view->text, INK_BOLD, heading);
	text_ink(&view->text, INK_DIM);
	put_cells(view, table, "A", titles);
}

static void put_line(struct compare_view *view, const struct table *table, const struct line *line)
{
	unsigned indent = 2 * (line->figure->level ?: 1);
	struct cell_words words[2];

	for (size_t i = table->first; i < table->end; i++)
		words[i - table->first] = compare_cell(view, line, i);
	text_pad(&view->text, indent);
	text_fit(&view->text, line->figure->name, TEXT_WIDTH - indent);
	put_cells(view, table, compare_cell(view, line, 0).value, words);
}

static void put_table(struct compare_view *view, const struct table *table)
{
	const struct line *before = NULL;

	vec_each(line, &view->comparison->lines) {
		const char *heading = compare_heading(view, before, line);

		/* The conclusion gives the cycles that matter. */
		if (line->figure->topic == TOPIC_CYCLES || !line_is_known(view->comparison, line))
			continue;
		if (heading)
			put_heading(view, table, heading);
		put_line(view, table, line);
		before = line;
	}
}

static void put_conclusion(struct compare_view *view, size_t side)
{
	struct conclusion conclusion = compare_conclusion(view, side);

	text_newline(&view->text);
	text_ink(&view->text, INK_BOLD);
	text_wrap(&view->text, conclusion.headline, 0);
	for (size_t i = 0; i < conclusion.nr_reasons; i++) {
		text_pad(&view->text, 2);
		text_wrap(&view->text, conclusion.reasons[i], 4);
	}
}

void compare_text(struct compare_view *view)
{
	const struct comparison *comparison = view->comparison;
	size_t step = comparison->has_intervals || comparison->nr_sides == 2 ? 1 : 2;
	unsigned width = VALUE_WIDTH + (unsigned)step * (VALUE_WIDTH + CHANGE_WIDTH) +
			 (comparison->has_intervals ? INTERVAL_WIDTH + VERDICT_WIDTH : 0);

	put_sides(view);
	for (size_t first = 1; first < comparison->nr_sides; first += step) {
		size_t end =
			first + step < comparison->nr_sides ? first + step : comparison->nr_sides;

		put_table(view, &(struct table){ first, end, TEXT_WIDTH - width });
	}
	for (size_t i = 1; i < comparison->nr_sides; i++)
		put_conclusion(view, i);
	if (view->gates->nr)
		text_newline(&view->text);
	vec_each(gate, view->gates) {
		text_ink(&view->text, gate->state == GATE_TRIPPED ? INK_RED : INK_PLAIN);
		text_wrap(&view->text, compare_gate(view, gate), 2);
	}
}
