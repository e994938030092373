/* SPDX-License-Identifier: GPL-2.0-only */
/* Level 1 as one stacked bar a line, for intervals and for scopes side by side. */
#include "render/text_parts.h"

/* Narrow enough to leave room for the bottleneck's name. */
#define STACK_NAME_WIDTH 20
#define STACK_SHARE_WIDTH 4
#define STACK_IPC_WIDTH 6
#define LEAST_STACK_WIDTH 8

struct stack {
	const struct tree_node *tops[NR_HUES];
	size_t nr;
	unsigned start, width; /* of the bar */
	unsigned ipc_width; /* 0 if instructions were not counted */
};

static void put_swatch(struct text *text, unsigned hue)
{
	static const char *const blocks[NR_HUES] = { "█", "▓", "▒", "░", "▞", "╳" };
	static const char *const letters[NR_HUES] = { "#", "=", "+", "x", "o", "." };

	text_ink(text, hue_inks[hue]);
	text_symbol(text, blocks[hue], letters[hue]);
	text_ink(text, INK_PLAIN);
}

static void put_legend(struct text *text, const struct stack *stack, uint64_t *last)
{
	uint64_t names = stack->start + stack->ipc_width;

	for (size_t i = 0; i < stack->nr; i++)
		names = text_digest(names, stack->tops[i]->row->name);
	if (!stack->nr || names == *last)
		return;
	*last = names;
	text_newline(text);
	for (size_t i = 0; i < stack->nr; i++) {
		if (text->column + 4 + text_width(text, stack->tops[i]->row->name) > TEXT_WIDTH)
			text_newline(text);
		text_put(text, "  ");
		put_swatch(text, stack->tops[i]->hue);
		text_printf(text, " %s", stack->tops[i]->row->name);
	}
	text_newline(text);
	for (size_t i = 0; i < stack->nr; i++) {
		text_pad(text, stack->start + stack->width + STACK_SHARE_WIDTH * (i + 1) - 2);
		put_swatch(text, stack->tops[i]->hue);
		text_inked(text, INK_DIM, "%");
	}
	text_ink(text, INK_DIM);
	if (stack->ipc_width)
		text_right(text, "IPC", text->column + stack->ipc_width);
	text_put(text, "  bottleneck");
	text_newline(text);
}

static void put_stack_bar(struct text *text, const struct stack *stack)
{
	double total = 0, sum = 0;

	for (size_t i = 0; i < stack->nr; i++) {
		const struct row *row = stack->tops[i]->row;

		if (!isfinite(node_percent(row)) || row->status == STATUS_SUSPECT)
			return;
		total += fmax(row->share, 0);
	}
	for (size_t i = 0; i < stack->nr; i++) {
		sum += fmax(stack->tops[i]->row->share, 0);
		while (text->column < stack->start + lrint(stack->width * sum / fmax(total, 1)))
			put_swatch(text, stack->tops[i]->hue);
	}
}

static void put_stack(struct text *text, const struct stack *stack, const struct core_result *core,
		      struct arena *arena)
{
	unsigned column = stack->start + stack->width;

	text_pad(text, stack->start);
	put_stack_bar(text, stack);
	for (size_t i = 0; i < stack->nr; i++) {
		double percent = node_percent(stack->tops[i]->row);

		text_right(text, isfinite(percent) ? number_fixed(percent, 0).text : "n/a",
			   column += STACK_SHARE_WIDTH);
	}
	if (stack->nr && stack->ipc_width)
		text_right(text, isfinite(core->ipc) ? number_fixed(core->ipc, 2).text : "n/a",
			   column + stack->ipc_width);
	if (stack->nr)
		text_put(text, "  ");
	text_ink(text, core->verdict == VERDICT_BOTTLENECK ? INK_PLAIN : INK_DIM);
	text_fit(text, words_verdict(core, arena),
		 text->column + 8 < TEXT_WIDTH ? TEXT_WIDTH - text->column : 8);
	text_newline(text);
}

static struct stack stack_of(const struct tree *tree, unsigned start, bool has_ipc)
{
	struct stack stack = { .start = start,
			       .width = LEAST_STACK_WIDTH,
			       .ipc_width = has_ipc ? STACK_IPC_WIDTH : 0 };
	unsigned rest;

	stack.nr = tree_tops(tree, stack.tops);
	rest = start + STACK_SHARE_WIDTH * stack.nr + stack.ipc_width + 2 + STACK_NAME_WIDTH;
	if (rest + stack.width < TEXT_WIDTH)
		stack.width = TEXT_WIDTH - rest;
	return stack;
}

void text_stacks(struct text *text, const struct grid *grid, const char *time,
		 struct text_headings *headings, struct arena *arena)
{
	unsigned width = text_label_width(text, grid, time);

	for (const struct grid_line *line = grid->lines; line < grid->lines + grid->nr_lines;
	     line++) {
		const struct section *section = line->section;
		bool any_ran = section_nr_ran(section);

		for (unsigned i = 0; i < section->nr_cores; i++) {
			const struct core_result *core = &section->cores[i];
			const char *type = words_core_type(core->core->type);
			struct tree tree;
			struct stack stack;

			if (any_ran ? !core->ran || core->verdict == VERDICT_NONE : i > 0)
				continue;
			tree = tree_build(section, core, arena);
			stack = stack_of(
				&tree, width + (*type ? 3 : 1),
				section_find(section, ROW_METRIC, core->core->type, "ipc"));
			put_legend(text, &stack, &headings->stacks);
			text_label(text, grid, line, time, width);
			text_printf(text, " %.1s", any_ran ? type : "");
			put_stack(text, &stack, core, arena);
		}
	}
}
