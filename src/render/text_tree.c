/* SPDX-License-Identifier: GPL-2.0-only */
/* Top-down trees and port utilization, as bars in text. */
#include "render/text_parts.h"

#define LEAST_NAME_END 20
#define MOST_NAME_END 38
#define VALUE_WIDTH 8
#define ERROR_WIDTH 7
#define MARK_WIDTH 13
#define MOST_BAR_WIDTH 40

const enum ink hue_inks[NR_HUES] = { INK_GREEN,	  INK_YELLOW, INK_BLUE,
				     INK_MAGENTA, INK_CYAN,   INK_PLAIN };

/* Where each column ends. One that is not needed ends where the last did. */
struct layout {
	unsigned name, value, percent, error;
	double longest, longest_marked; /* bars, from 0 to 1 */
	unsigned bar_width; /* of 100% */
};

static double percent_of(const struct row *row)
{
	return row->kind == ROW_NODE ? node_percent(row) : (double)row_value(row);
}

/* The whole needs no bar, and an implausible value deserves none. */
static double bar_of(const struct row *row)
{
	if (row->status == STATUS_SUSPECT || (row->kind == ROW_NODE && row->metric->level == 0))
		return 0;
	return fmin(fmax(percent_of(row) / 100, 0), 1);
}

static void layout_add(struct layout *layout, const struct text *text, const struct row *row,
		       unsigned indent)
{
	unsigned end = indent + text_width(text, row->name);

	if (layout->name < end)
		layout->name = end < MOST_NAME_END ? end : MOST_NAME_END;
	if (!node_is_percent(row))
		layout->value = VALUE_WIDTH;
	if (row->error > 0)
		layout->error = ERROR_WIDTH;
	layout->longest = fmax(layout->longest, bar_of(row));
}

/* Turns the widths that layout_add() found into positions. */
static void layout_settle(struct layout *layout)
{
	double room;

	layout->value += layout->name;
	layout->percent = layout->value + VALUE_WIDTH;
	layout->error += layout->percent;
	room = TEXT_WIDTH - layout->error - 2;
	layout->bar_width =
		(unsigned)fmin(MOST_BAR_WIDTH, fmin(room / layout->longest,
						    (room - MARK_WIDTH) / layout->longest_marked));
}

static void put_figures(struct text *text, const struct layout *layout, const struct row *row,
			double percent)
{
	const char *about = row->status == STATUS_APPROXIMATE ? "~" : "";
	double error =
		node_is_percent(row) ? row->error : row->error * percent / (double)row->value;
	char cell[2 * NUMBER_SIZE];

	if (!node_is_percent(row)) {
		snprintf(cell, sizeof(cell), "%.3Lf", row->value);
		text_right(text, cell, layout->value);
	}
	snprintf(cell, sizeof(cell), "%s%s", about, number_percent(percent).text);
	text_right(text, isnan(percent) ? "" : cell, layout->percent);
	if (error > 0) {
		/* Rounded up, since "0.0" would say that it is exact. */
		snprintf(cell, sizeof(cell), "%s%.*f", text->utf8 ? "±" : "+-", error < 99 ? 1 : 0,
			 ceil(10 * error) / 10);
		text_ink(text, INK_DIM);
		text_right(text, cell, layout->error);
	}
}

static void put_line(struct text *text, const struct layout *layout, const struct row *row,
		     unsigned indent, enum ink ink, const char *mark)
{
	double percent = percent_of(row);

	text_pad(text, indent);
	text_ink(text, mark ? INK_BOLD : INK_PLAIN);
	text_fit(text, row->name, layout->name - indent);
	if (!row_is_known(row)) {
		text_pad(text, layout->name + 3);
		text_inked(text, INK_DIM, words_status(row->status));
	} else if (row->status == STATUS_SUSPECT) {
		put_figures(text, layout, row, percent);
		text_pad(text, layout->error + 1);
		text_inked(text, INK_RED, " suspect");
	} else {
		put_figures(text, layout, row, percent);
		text_pad(text, layout->error + 2);
		text_ink(text, ink);
		text_bar(text, bar_of(row), layout->bar_width);
	}
	if (mark) {
		text_ink(text, INK_RED);
		text_symbol(text, " ◄ ", " < ");
		text_put(text, mark);
	}
	text_newline(text);
}

void text_aside(struct text *text, const char *note)
{
	text_pad(text, 2);
	text_inked(text, INK_DIM, note);
	text_newline(text);
}

static unsigned indent_of(const struct tree *tree, const struct tree_node *node)
{
	unsigned depth = node->depth + !!tree->whole;

	return 2 + 2 * (depth < 8 ? depth : 8);
}

size_t text_tree(struct canvas *canvas, const struct section *section,
		 const struct core_result *core, struct arena *arena)
{
	struct text *text = &canvas->text;
	struct tree tree = tree_build(section, core, arena);
	struct layout layout = { .name = LEAST_NAME_END };
	const struct row *first = tree.whole ?: tree.at->row;
	bool approximate = false;
	size_t folded = 0;

	for (const struct tree_node *node = tree.at; node < tree.at + tree.nr; node++) {
		if (node->important || canvas->all_nodes)
			layout_add(&layout, text, node->row, indent_of(&tree, node));
		if (tree_mark(core, node->row))
			layout.longest_marked = fmax(layout.longest_marked, bar_of(node->row));
	}
	layout_add(&layout, text, first, 2);
	layout_settle(&layout);
	if (!node_is_percent(first)) {
		text_ink(text, INK_DIM);
		text_right(text, first->unit, layout.value);
		text_right(text, "share", layout.percent);
		text_newline(text);
	}
	if (tree.whole)
		put_line(text, &layout, tree.whole, 2, INK_DIM, NULL);
	for (const struct tree_node *node = tree.at; node < tree.at + tree.nr; node++) {
		if (!node->important && !canvas->all_nodes) {
			folded++;
			continue;
		}
		put_line(text, &layout, node->row, indent_of(&tree, node), hue_inks[node->hue],
			 tree_mark(core, node->row));
		approximate |= node->row->status == STATUS_APPROXIMATE;
	}
	if (approximate)
		text_aside(text,
			   "(~ approximate: the usual events were missing, so others stand in)");
	return folded;
}

bool text_ports(struct text *text, const struct results *results, const struct section *section,
		enum core_type core)
{
	struct layout layout = { .name = LEAST_NAME_END };
	bool any = false;

	vec_each(row, rows_of(section)) {
		if (block_has(BLOCK_PORTS, core, row, results, section)) {
			layout_add(&layout, text, row, 2);
			any = true;
		}
	}
	if (!any)
		return false;
	layout_settle(&layout);
	text_newline(text);
	text_aside(text, "Port utilization");
	vec_each(row, rows_of(section))
		if (block_has(BLOCK_PORTS, core, row, results, section))
			put_line(text, &layout, row, 2, INK_CYAN, NULL);
	return true;
}
