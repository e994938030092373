/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile for a terminal, and as folded stacks. */
#include "render/profile.h"

#include <math.h>

#include "render/hotspots.h"
#include "render/number.h"
#include "render/utf8.h"

#define MAX_ROWS 20
#define MIN_PERCENT 0.1
#define MIN_CALL_PERCENT 2.0
#define MAX_INDENT 20
#define MAX_DEPTH 256

#define SHARE_END 8
#define BAR_WIDTH 10
#define NAME_COLUMN 22
#define MAX_LABEL_WIDTH 20

static void put_share(struct text *text, double share)
{
	text_right(text, number_percent(share).text, SHARE_END);
	text_pad(text, SHARE_END + 2);
}

static unsigned at_most(unsigned value, unsigned limit)
{
	return value < limit ? value : limit;
}

static void put_table(struct text *text, const hotspot_list *list, const char *plural, bool all)
{
	unsigned name_width = 0, label_width = 0;
	double rest = 0;
	size_t nr = 0;

	for (;
	     nr < list->nr && (all || !nr || (nr < MAX_ROWS && list->at[nr].share >= MIN_PERCENT));
	     nr++) {
		name_width = (unsigned)fmax(name_width, text_width(text, list->at[nr].name));
		label_width = (unsigned)fmax(label_width, text_width(text, list->at[nr].label));
	}
	label_width = at_most(label_width, MAX_LABEL_WIDTH);
	name_width = at_most(name_width, TEXT_WIDTH - NAME_COLUMN - 2 - label_width);
	text_newline(text);
	for (const struct hotspot *spot = list->at; spot < list->at + nr; spot++) {
		put_share(text, spot->share);
		text_ink(text, INK_BLUE);
		text_bar(text, spot->share / 100, BAR_WIDTH);
		text_ink(text, INK_PLAIN);
		text_pad(text, NAME_COLUMN);
		text_fit(text, spot->name, name_width);
		text_pad(text, NAME_COLUMN + name_width + 2);
		text_ink(text, INK_DIM);
		text_fit(text, spot->label, label_width);
		text_newline(text);
	}
	if (nr == list->nr)
		return;
	for (size_t i = nr; i < list->nr; i++)
		rest += list->at[i].share;
	text_ink(text, INK_DIM);
	put_share(text, rest);
	text_pad(text, NAME_COLUMN);
	text_printf(text, "(%zu more %s with --all-nodes)", list->nr - nr, plural);
	text_newline(text);
}

static void put_event(struct text *text, const struct results *results, const struct row *event,
		      bool all)
{
	hotspot_list functions = hotspots_rank(results, "function:", event);
	hotspot_list lines = hotspots_rank(results, "line:", event);
	const struct core *core = event->core ? cpu_core(results->cpu, event->core) : NULL;

	text_newline(text);
	text_inked(text, INK_BOLD, event->name);
	if (core) {
		text_dot(text);
		text_printf(text, "%s (%s)", core->title, core_type_names[event->core]);
	}
	text_dot(text);
	text_put(text, number_in_unit((double)event->value, event->unit).text);
	text_newline(text);
	if (functions.nr)
		put_table(text, &functions, "functions", all);
	/* A file's name says more than the start of its path. */
	vec_each(line, &lines)
		line->name = basename(line->name);
	if (lines.nr)
		put_table(text, &lines, "lines", all);
	vec_free(&functions);
	vec_free(&lines);
}

static int larger_first(const void *left, const void *right)
{
	const struct call *a = *(const struct call *const *)left;
	const struct call *b = *(const struct call *const *)right;

	return a->share == b->share ? (a > b) - (a < b) : a->share > b->share ? -1 : 1;
}

/* The calls at that depth from `first` on, hottest first, each with its own. */
static void put_callees(struct text *text, const struct call *first, const struct call *end,
			unsigned depth)
{
	VEC(const struct call *) shown = { 0 };

	for (const struct call *call = first; call < end && call->depth >= depth; call++)
		if (call->depth == depth && call->share >= MIN_CALL_PERCENT)
			vec_add(&shown, call);
	if (shown.nr)
		qsort(shown.at, shown.nr, sizeof(const struct call *), larger_first);
	vec_each(call, &shown) {
		put_share(text, (*call)->share);
		text_pad(text, SHARE_END + 2 + 2 * at_most(depth, MAX_INDENT));
		text_fit(text, (*call)->name, TEXT_WIDTH - text->column);
		text_newline(text);
		if (depth < MAX_DEPTH)
			put_callees(text, *call + 1, end, depth + 1);
	}
	vec_free(&shown);
}

/* Returns whether there were any. */
static bool put_calls(struct text *text, const struct results *results)
{
	struct arena names = { 0 };
	call_list calls = hotspots_calls(results, &names);
	bool any = calls.nr;

	if (any) {
		text_newline(text);
		text_inked(text, INK_BOLD, "Calls");
		text_dot(text);
		text_put(text, "each with all that it called");
		text_newline(text);
		text_newline(text);
		put_callees(text, calls.at, calls.at + calls.nr, 0);
	}
	vec_free(&calls);
	arena_free(&names);
	return any;
}

static void put_finding(struct text *text, const struct results *results, bool has_calls)
{
	hotspot_list functions = hotspots_rank(results, "function:", NULL);
	hotspot_list lines = hotspots_rank(results, "line:", NULL);
	const char *node = results->recording->selection.node;
	double samples = hotspots_total(results, "samples");
	struct arena arena = { 0 };

	text_newline(text);
	text_printf(text, "%s sample%s", number_grouped(samples).text, samples == 1 ? "" : "s");
	if (!hotspots_event(results, 0) && results->recording->counters.nr)
		text_printf(text, " of %s", results->recording->counters.at->name);
	if (node)
		text_printf(text, " for %s", node);
	text_put(text, ".");
	if (functions.nr) {
		text_put(text, " ");
		text_wrap(text,
			  arena_printf(&arena, "The hottest function is %s, with %s.",
				       functions.at->name,
				       number_percent(functions.at->share).text),
			  0);
		if (!lines.nr)
			text_put(text, "Next: add --lines to see where in it.");
		else if (!has_calls)
			text_put(text, "Next: add -g to see what calls it.");
		else
			text_put(text,
				 "Next: add --format=html -o profile.html for a flame graph.");
	}
	text_newline(text);
	arena_free(&arena);
	vec_free(&functions);
	vec_free(&lines);
}

void profile_text(struct text *text, const struct results *results, bool all)
{
	const struct row *event;

	for (size_t i = 0; (event = hotspots_event(results, i)); i++)
		put_event(text, results, event, all);
	put_finding(text, results, put_calls(text, results));
}

void profile_folded(FILE *out, const struct results *results)
{
	hotspot_list stacks = hotspots_rank(results, "stack:", NULL);
	double samples = hotspots_total(results, "samples");
	bool has_stacks = stacks.nr;

	if (!has_stacks)
		stacks = hotspots_rank(results, "function:", NULL);
	vec_each(stack, &stacks) {
		double weight = round(stack->share / 100 * samples);

		if (weight == 0)
			continue;
		for (const char *at = stack->name; *at;) {
			uint32_t code = utf8_next(&at);

			if (code == ';' && !has_stacks)
				code = ':';
			utf8_put(out, utf8_is_control(code) ? '?' : code);
		}
		fprintf(out, " %.0f\n", weight);
	}
	vec_free(&stacks);
}
