/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts and metrics of several scopes or intervals, as tables of text. */
#include "render/text_parts.h"

#define TIME_WIDTH 9
#define MOST_LABEL_WIDTH 26
#define CELL_WIDTH 10
#define REGION_WIDTH (2 * (CELL_WIDTH + 1))

/* FNV-1a. */
uint64_t text_digest(uint64_t digest, const char *word)
{
	do
		digest = (digest ^ (unsigned char)*word) * 0x100000001b3;
	while (*word++);
	return digest;
}

static bool has_labels(const struct grid *grid)
{
	return grid->nr_lines > 1 || (grid->nr_lines && *grid->lines->section->scope->name);
}

static unsigned indent_of(const struct grid_line *line)
{
	return 2 + 2 * (line->depth < 6 ? line->depth : 6);
}

unsigned text_label_width(const struct text *text, const struct grid *grid, const char *time)
{
	unsigned most = 0;

	for (size_t i = 0; i < grid->nr_lines && has_labels(grid); i++) {
		unsigned width =
			indent_of(&grid->lines[i]) + text_width(text, grid->lines[i].label);

		if (most < width)
			most = width < MOST_LABEL_WIDTH ? width : MOST_LABEL_WIDTH;
	}
	return most + (time ? TIME_WIDTH : 0);
}

void text_label(struct text *text, const struct grid *grid, const struct grid_line *line,
		const char *time, unsigned width)
{
	unsigned start = (time ? TIME_WIDTH : 0) + indent_of(line);

	if (time)
		text_right(text, time, TIME_WIDTH);
	if (has_labels(grid)) {
		text_inked(text, INK_RED, line->outlier ? "!" : " ");
		text_pad(text, start);
		text_fit(text, line->label, width - start);
	}
	text_pad(text, width);
}

/* Some of a grid's columns: as many as fit beside each other. */
struct page {
	size_t first, end;
	bool regions; /* calls and time come first */
	unsigned label_width;
	const char **titles;
	unsigned *ends;
};

static void page_fill(struct page *page, const struct text *text, const struct grid *grid)
{
	unsigned column = page->label_width + (page->regions ? REGION_WIDTH : 0);

	for (page->end = page->first; page->end < grid->nr_columns; page->end++) {
		unsigned width = text_width(text, page->titles[page->end]);

		column += 1 + (width < CELL_WIDTH ? CELL_WIDTH : width + 1);
		if (column > TEXT_WIDTH && (page->end > page->first || page->regions))
			break;
		page->ends[page->end] = column < TEXT_WIDTH ? column : TEXT_WIDTH;
	}
}

static void put_titles(struct text *text, const struct page *page, const char *time)
{
	text_newline(text);
	text_ink(text, INK_DIM);
	if (time)
		text_right(text, "time", TIME_WIDTH);
	if (page->regions) {
		text_right(text, "calls", page->label_width + REGION_WIDTH / 2);
		text_right(text, "time", page->label_width + REGION_WIDTH);
	}
	for (size_t i = page->first; i < page->end; i++)
		text_right(text, page->titles[i], page->ends[i]);
	text_newline(text);
}

static void put_page(struct text *text, const struct grid *grid, const struct page *page,
		     const char *time)
{
	for (const struct grid_line *line = grid->lines; line < grid->lines + grid->nr_lines;
	     line++) {
		text_label(text, grid, line, time, page->label_width);
		if (page->regions && !isnan(line->calls)) {
			text_right(text, number_human(line->calls).text,
				   page->label_width + REGION_WIDTH / 2);
			text_right(text, number_duration(line->seconds).text,
				   page->label_width + REGION_WIDTH);
		}
		for (size_t i = page->first; i < page->end; i++)
			text_right(text, words_cell(line->cells[i]).text, page->ends[i]);
		text_newline(text);
	}
}

/* An interval with too many figures for one line gets a line for each. */
static void put_list(struct text *text, const struct grid *grid, const char *time, unsigned width)
{
	text_newline(text);
	for (const struct grid_line *line = grid->lines; line < grid->lines + grid->nr_lines;
	     line++) {
		for (size_t i = 0; i < grid->nr_columns; i++) {
			const struct row *row = line->cells[i];

			if (!row)
				continue;
			text_label(text, grid, line, time, width);
			text_figure(text, words_value(row).text, row->unit, 4,
				    grid->columns[i].title);
			if (row_is_known(row) && row->status != STATUS_OK) {
				text_put(text, "  ");
				text_inked(text, INK_DIM, words_status(row->status));
			}
			text_newline(text);
		}
	}
}

void text_table(struct text *text, const struct grid *grid, const char *time,
		struct text_headings *headings, struct arena *arena)
{
	struct page page = {
		.regions = grid->has_regions,
		.label_width = text_label_width(text, grid, time),
		.titles = arena_alloc(arena, grid->nr_columns, sizeof(*page.titles)),
		.ends = arena_alloc(arena, grid->nr_columns, sizeof(*page.ends)),
	};

	for (size_t i = 0; i < grid->nr_columns; i++)
		page.titles[i] = grid->columns[i].heading;
	while (grid->nr_lines && (page.first < grid->nr_columns || page.regions)) {
		uint64_t heading = 1 + page.label_width + page.first;

		page_fill(&page, text, grid);
		if (time && page.end < grid->nr_columns) {
			put_list(text, grid, time, page.label_width);
			headings->table = 0;
			return;
		}
		for (size_t i = page.first; i < page.end; i++)
			heading = text_digest(heading, page.titles[i]);
		if (headings->table != heading)
			put_titles(text, &page, time);
		headings->table = heading;
		put_page(text, grid, &page, time);
		page.first = page.end;
		page.regions = false;
	}
}
