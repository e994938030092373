/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/grid.h"

#include "render/wording.h"

enum choice { UNSEEN, LEFT_OUT, CHOSEN };

struct column_choice {
	enum choice choice;
	size_t column;
};

bool section_has_tree(const struct section *section)
{
	for (unsigned i = 0; i < section->nr_cores; i++)
		if (section->cores[i].verdict != VERDICT_NONE)
			return true;
	return false;
}

static bool is_region(const struct scope *scope)
{
	return scope_id(scope, "region") ||
	       (scope_id(scope, "thread") && strstr(scope->name, "/region:"));
}

/* By name, with '/' before all else, so that a region's own come right after it. */
static int by_nesting(const void *left, const void *right)
{
	const unsigned char *a =
		(const void *)((const struct grid_line *)left)->section->scope->name;
	const unsigned char *b =
		(const void *)((const struct grid_line *)right)->section->scope->name;

	for (; *a && *a == *b; a++)
		b++;
	return (*a == '/' ? 1 : 2 * *a) - (*b == '/' ? 1 : 2 * *b);
}

static void add_lines(struct grid *grid, const struct results *results, bool with_main,
		      struct arena *arena)
{
	grid->lines = arena_alloc(arena, results->nr_sections, sizeof(*grid->lines));
	for (size_t i = 0; i < results->nr_sections; i++) {
		const struct scope *scope = results->sections[i].scope;
		struct grid_line line = { &results->sections[i], .calls = NAN, .seconds = NAN };

		if (!with_main && line.section == results_main(results))
			continue;
		line.label = words_scope(scope, &line.depth, arena);
		if (is_region(scope)) {
			grid->has_regions = true;
			line.calls = scope_tool_count(scope, results->recording, "calls");
			line.seconds =
				scope_tool_count(scope, results->recording, "duration_time") / 1e9;
		}
		grid->has_trees |= section_has_tree(line.section);
		grid->lines[grid->nr_lines++] = line;
	}
	if (grid->has_regions)
		qsort(grid->lines, grid->nr_lines, sizeof(*grid->lines), by_nesting);
}

static bool deserves_column(const struct row *row, const struct results *results,
			    const struct section *section)
{
	const struct selection *selection = &results->recording->selection;

	if (row->kind == ROW_COUNT)
		return (selection->mode != MODE_TOPDOWN || selection->events) &&
		       (row->core == CORE_ANY ||
			!section_find(section, ROW_COUNT, CORE_ANY, row->name));
	if (row->kind == ROW_NODE || row->asked)
		return row->kind == ROW_METRIC;
	if (row_in_group(row, GROUP_LEVEL0))
		return selection->mode == MODE_TOPDOWN && !section_has_tree(section);
	return selection->mode != MODE_TOPDOWN && !row_in_group(row, GROUP_PORTS);
}

static struct grid_column column_of(const struct roster_entry *figure, struct arena *arena)
{
	const char *title = figure->name;

	if (figure->core != CORE_ANY)
		title = arena_printf(arena, "%s(%.1s)", title, words_core_type(figure->core));
	return (struct grid_column){
		title, *figure->unit ? arena_printf(arena, "%s[%s]", title, figure->unit) : title
	};
}

struct grid grid_build(const struct results *results, bool with_main, struct roster *roster,
		       struct arena *arena)
{
	VEC(struct column_choice) choices = { 0 };
	struct grid grid = { 0 };

	add_lines(&grid, results, with_main, arena);
	for (size_t i = 0; i < grid.nr_lines; i++) {
		vec_each(row, rows_of(grid.lines[i].section)) {
			struct column_choice *slot = vec_slot(&choices, roster_index(roster, row));

			if (slot->choice == UNSEEN)
				slot->choice =
					deserves_column(row, results, grid.lines[i].section) ?
						CHOSEN :
						LEFT_OUT;
		}
	}
	grid.columns = arena_alloc(arena, choices.nr, sizeof(*grid.columns));
	for (size_t i = 0; i < choices.nr; i++) {
		const struct roster_entry *figure = &roster->all.at[i];

		if (choices.at[i].choice != CHOSEN)
			continue;
		choices.at[i].column = grid.nr_columns;
		grid.columns[grid.nr_columns++] = column_of(figure, arena);
	}
	for (struct grid_line *line = grid.lines; line < grid.lines + grid.nr_lines; line++) {
		line->cells = arena_alloc(arena, grid.nr_columns, sizeof(const struct row *));
		vec_each(row, rows_of(line->section)) {
			const struct column_choice *slot =
				vec_slot(&choices, roster_index(roster, row));

			if (slot->choice == CHOSEN)
				line->cells[slot->column] = row;
		}
	}
	vec_free(&choices);
	return grid;
}
