/* SPDX-License-Identifier: GPL-2.0-only */
/* --format=text: what was measured, the figures, and at the end what they mean. */
#include "analyze/finding.h"
#include "render/profile.h"
#include "render/text_parts.h"

/* Up to this many scopes get a whole tree each, besides their line in the overview. */
#define MOST_TREES 8

struct text_state {
	bool titled, had_intervals;
	struct text_headings headings;
	struct roster roster;
	struct kernels kernels;
};

static void put_title(struct canvas *canvas, const struct results *results, struct arena *arena)
{
	struct text *text = &canvas->text;
	struct phrases origin = words_origin(results->recording, results->nr_runs, arena);

	if (canvas->begun || !results->recording->source)
		text_newline(text);
	text_ink(text, INK_BOLD);
	text_fit(text, words_title(results->recording, arena), TEXT_WIDTH);
	text_newline(text);
	text_phrases(text, &origin, INK_DIM, INK_DIM);
}

static void put_advice(struct text *text, const char *lead, const char *advice)
{
	if (!advice)
		return;
	text_inked(text, INK_DIM, lead);
	text_wrap(text, advice, text->column);
}

static void put_finding(struct text *text, const struct finding *finding, const char *core_type)
{
	if (!finding->summary && !finding->next[0])
		return;
	text_newline(text);
	if (finding->summary) {
		text_ink(text, INK_BOLD);
		if (*core_type)
			text_printf(text, "%s: ", core_type);
		text_wrap(text, finding->summary, 0);
	}
	put_advice(text, "Why:  ", finding->cause);
	put_advice(text, "Try:  ", finding->remedy);
	/* A command is never broken or cut, since it is there to be copied. */
	for (size_t i = 0; i < ARRAY_SIZE(finding->next) && finding->next[i]; i++) {
		text_inked(text, INK_DIM, i ? "  or  " : "Next: ");
		text_inked(text, INK_CYAN, finding->next[i]);
		text_newline(text);
	}
}

static void put_findings(struct text *text, const struct results *results,
			 const struct section *section, struct arena *arena)
{
	const struct core_result *cores[MAX_CORES];
	size_t nr = section_findings(section, cores);

	/* The busiest core type comes last. The tree says enough about another's plain bottleneck.
	 */
	for (size_t i = nr; i--;) {
		struct finding finding;

		if (i && cores[i]->verdict == VERDICT_BOTTLENECK)
			continue;
		finding = finding_describe(results, section, cores[i], arena);
		if (i)
			finding = (struct finding){ .summary = finding.summary };
		put_finding(text, &finding, nr > 1 ? words_core_type(cores[i]->core->type) : "");
	}
}

static void put_interval(struct canvas *canvas, const struct results *results, struct arena *arena)
{
	struct text_state *state = canvas->state;
	struct grid grid = grid_build(results, &state->roster, arena);
	struct number seconds = number_fixed(results->counts->time_s, 3);
	const char *time = seconds.text;
	bool stacks = state->headings.stacks || grid.has_trees;

	/* The counts behind an imported tree would drown its phases. */
	if (!stacks || results->recording->selection.mode != MODE_IMPORT)
		text_table(&canvas->text, &grid, time, &state->headings, arena);
	if (stacks)
		text_stacks(&canvas->text, &grid, time, &state->headings, arena);
	state->had_intervals = true;
}

static void put_scope_trees(struct canvas *canvas, const struct grid *grid, struct arena *arena)
{
	for (const struct grid_line *line = grid->lines; line < grid->lines + grid->nr_lines;
	     line++) {
		for (unsigned i = 0; i < line->section->nr_cores; i++) {
			const struct core_result *core = &line->section->cores[i];
			struct phrases heading = words_core(core, true, arena);

			if (!core->ran || core->verdict <= VERDICT_IDLE)
				continue;
			heading.at[0] = arena_printf(arena, "%s%s%s", line->section->scope->name,
						     core->core->type == CORE_ANY ? "" : ", ",
						     words_core_type(core->core->type));
			text_newline(&canvas->text);
			text_phrases(&canvas->text, &heading, INK_BOLD, INK_PLAIN);
			text_newline(&canvas->text);
			text_tree(canvas, line->section, core, arena);
		}
	}
}

static void put_scopes(struct canvas *canvas, const struct results *results, struct arena *arena)
{
	struct text_state *state = canvas->state;
	struct grid grid = grid_build(results, &state->roster, arena);
	size_t folded = canvas->all_nodes ? 0 : grid_fold_ranks(&grid);
	struct text_headings headings = { 0 };

	text_table(&canvas->text, &grid, NULL, &headings, arena);
	if (grid.has_trees)
		text_stacks(&canvas->text, &grid, NULL, &headings, arena);
	if (grid.has_outliers)
		text_aside(&canvas->text, "(! an outlier among the ranks)");
	if (folded && !grid.nr_lines)
		text_newline(&canvas->text);
	if (folded)
		text_aside(&canvas->text,
			   arena_printf(
				   arena,
				   "(%zu ranks that do not stand apart; see them with --all-nodes)",
				   folded));
	if (canvas->all_nodes ||
	    (grid.nr_lines <= MOST_TREES && (grid.has_regions || !results_main(results))))
		put_scope_trees(canvas, &grid, arena);
}

static void put_whole(struct canvas *canvas, const struct results *results, struct arena *arena)
{
	const struct text_state *state = canvas->state;
	const struct section *main = results_main(results);
	struct text *text = &canvas->text;

	if (state->had_intervals) {
		text_newline(text);
		text_inked(text, INK_BOLD, "Whole run");
		text_newline(text);
	}
	if (main) {
		struct phrases level0 = words_level0(results, main, CORE_ANY, arena);
		struct phrases scope = { { main->scope->name }, *main->scope->name != '\0' };

		text_phrases(text, &scope, INK_PLAIN, INK_PLAIN);
		text_phrases(text, &level0, INK_PLAIN, INK_PLAIN);
		text_section(canvas, results, main, arena);
	}
	if (results->nr_sections > 1)
		put_scopes(canvas, results, arena);
	if (main)
		put_findings(text, results, main, arena);
}

static void show(struct canvas *canvas, const struct results *results)
{
	struct text_state *state = canvas->state;
	struct arena arena = { 0 };

	if (!state->titled)
		put_title(canvas, results, &arena);
	state->titled = true;
	if (results->recording->selection.mode == MODE_PROFILE)
		profile_text(&canvas->text, results, canvas->all_nodes);
	else if (results_are_dispatch(results))
		kernels_add(&state->kernels, results);
	else if (results_are_interval(results))
		put_interval(canvas, results, &arena);
	else
		put_whole(canvas, results, &arena);
	arena_free(&arena);
}

static void end(struct canvas *canvas, const struct recording *recording)
{
	struct text_state *state = canvas->state;

	if (state->kernels.all.nr)
		text_kernels(canvas, &state->kernels, recording);
}

static void release(void *context)
{
	struct text_state *state = context;

	roster_free(&state->roster);
	kernels_free(&state->kernels);
}

const struct format format_text = {
	.name = "text",
	.state_size = sizeof(struct text_state),
	.wants_total = true,
	.streams = true,
	.show = show,
	.end = end,
	.release = release,
};
