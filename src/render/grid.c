/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/grid.h"

#include "analyze/ranks.h"
#include "render/wording.h"

struct column_choice {
	bool chosen;
	size_t column;
};

struct builder {
	struct grid grid;
	const struct results *results;
	struct roster *roster;
	bool merged; /* no scope ran on two core types, so the types can share their columns */
	VEC(struct column_choice) choices; /* by roster entry */
};

bool section_has_tree(const struct section *section)
{
	for (unsigned i = 0; i < section->nr_cores; i++)
		if (section->cores[i].verdict != VERDICT_NONE)
			return true;
	return false;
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

static void add_lines(struct grid *grid, const struct results *results, struct arena *arena)
{
	grid->lines = arena_alloc(arena, results->nr_sections, sizeof(*grid->lines));
	for (size_t i = 0; i < results->nr_sections; i++) {
		const struct scope *scope = results->sections[i].scope;
		struct grid_line line = { &results->sections[i], .calls = NAN, .seconds = NAN };

		if (results->nr_sections > 1 && line.section == results_main(results))
			continue;
		line.label = words_scope(scope, &line.depth, arena);
		if (scope_region(scope)) {
			grid->has_regions = true;
			line.calls = scope_tool_count(scope, results->recording, "calls");
			line.seconds =
				scope_tool_count(scope, results->recording, "duration_time") / 1e9;
		}
		line.outlier = scope_id(scope, "rank") &&
			       scope_tool_count(scope, results->recording, "outlier") > 0;
		grid->has_outliers |= line.outlier;
		grid->has_trees |= section_has_tree(line.section);
		grid->lines[grid->nr_lines++] = line;
	}
	if (grid->has_regions)
		qsort(grid->lines, grid->nr_lines, sizeof(*grid->lines), by_nesting);
}

static bool deserves_column(const struct builder *builder, const struct section *section,
			    const struct row *row)
{
	const struct selection *selection = &builder->results->recording->selection;

	/* A line shows these in its own way. */
	if (row->kind == ROW_COUNT &&
	    strcmp(row->name, builder->grid.has_regions ? "calls" : "outlier") == 0)
		return false;
	if (row->kind == ROW_COUNT)
		return selection_shows_counts(selection) &&
		       (builder->merged || row->core == CORE_ANY ||
			!section_find(section, ROW_COUNT, CORE_ANY, row->name));
	if (row->asked)
		return true;
	if (row_in_group(row, GROUP_LEVEL0))
		return selection->mode == MODE_TOPDOWN && !section_has_tree(section);
	return selection->mode != MODE_TOPDOWN && !row_in_group(row, GROUP_PORTS);
}

static struct grid_column column_of(const struct roster_entry *figure, struct arena *arena)
{
	const char *title = figure->name;
	char *heading;

	if (figure->core != CORE_ANY)
		title = arena_printf(arena, "%s(%.1s)", title, words_core_type(figure->core));
	if (!*figure->unit)
		return (struct grid_column){ title, title };
	/* Not with printf, since every interval comes here. */
	heading = arena_alloc(arena, strlen(title) + strlen(figure->unit) + sizeof("[]"), 1);
	*stpcpy(stpcpy(stpcpy(heading, title), "["), figure->unit) = ']';
	return (struct grid_column){ title, heading };
}

/* NULL for a row that has no place in a table. */
static struct column_choice *choice_for(struct builder *builder, const struct section *section,
					const struct row *row)
{
	struct row key = *row;

	if (row->kind == ROW_NODE)
		return NULL;
	for (unsigned i = 0; builder->merged && i < section->nr_cores; i++) {
		if (section->cores[i].core->type != row->core || row->core == CORE_ANY)
			continue;
		if (!section->cores[i].ran)
			return NULL;
		key.core = CORE_ANY;
	}
	return vec_slot(&builder->choices, roster_index(builder->roster, &key));
}

/* An event that cannot be counted anywhere would be a column of nothing. */
static void choose_columns(struct builder *builder, const struct section *section)
{
	vec_each(row, rows_of(section)) {
		struct column_choice *choice = choice_for(builder, section, row);

		if (choice && !choice->chosen && row->status <= STATUS_NOT_COUNTED)
			choice->chosen = deserves_column(builder, section, row);
	}
}

static void fill_line(struct builder *builder, struct grid_line *line, struct arena *arena)
{
	line->cells = arena_alloc(arena, builder->grid.nr_columns, sizeof(const struct row *));
	vec_each(row, rows_of(line->section)) {
		const struct column_choice *choice = choice_for(builder, line->section, row);

		if (choice && choice->chosen && !line->cells[choice->column])
			line->cells[choice->column] = row;
	}
}

struct grid grid_build(const struct results *results, struct roster *roster, struct arena *arena)
{
	struct builder builder = { .results = results, .roster = roster, .merged = true };
	struct grid *grid = &builder.grid;

	add_lines(grid, results, arena);
	for (size_t i = 0; i < grid->nr_lines; i++)
		builder.merged &= section_nr_ran(grid->lines[i].section) <= 1;
	for (size_t i = 0; i < grid->nr_lines; i++)
		choose_columns(&builder, grid->lines[i].section);
	grid->columns = arena_alloc(arena, builder.choices.nr, sizeof(*grid->columns));
	vec_each(choice, &builder.choices) {
		choice->column = grid->nr_columns;
		if (choice->chosen)
			grid->columns[grid->nr_columns++] =
				column_of(&roster->all.at[choice - builder.choices.at], arena);
	}
	for (size_t i = 0; i < grid->nr_lines; i++)
		fill_line(&builder, &grid->lines[i], arena);
	vec_free(&builder.choices);
	return builder.grid;
}

size_t grid_fold_ranks(struct grid *grid)
{
	size_t before = grid->nr_lines;

	if (before <= MOST_RANKS_LISTED || !scope_id(grid->lines->section->scope, "rank"))
		return 0;
	grid->nr_lines = 0;
	for (size_t i = 0; i < before; i++)
		if (grid->lines[i].outlier)
			grid->lines[grid->nr_lines++] = grid->lines[i];
	return before - grid->nr_lines;
}
