/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/comparison.h"

#include <math.h>

/* An interval within these bounds earns "same". */
#define SAME_PERCENT 2
#define SAME_POINTS 1

static const struct interval unknown = { NAN, NAN, NAN };

static bool is_line_for(const struct line *line, enum topic topic, enum core_type core,
			const char *name)
{
	return line->figure->topic == topic && line->core == core &&
	       strcasecmp(line->figure->name, name) == 0;
}

/* After the last line that sorts before it, or for a child, after its parent's subtree. */
static size_t place_for(const struct comparison *comparison, const struct series *series,
			enum core_type core)
{
	const struct line *lines = comparison->lines.at;
	size_t place = 0, nr = comparison->lines.nr;

	for (; place < nr; place++) {
		const struct line *line = &lines[place];

		if (line->core > core ||
		    (line->core == core && line->figure->topic > series->topic))
			break;
		if (!series->parent || !is_line_for(line, series->topic, core, series->parent))
			continue;
		while (++place < nr && lines[place].figure->level > line->figure->level)
			continue;
		break;
	}
	return place;
}

static struct line *line_for(struct comparison *comparison, const struct series *series,
			     enum core_type core)
{
	struct line line = { .figure = series, .core = core };
	size_t place;

	vec_each(old, &comparison->lines)
		if (is_line_for(old, series->topic, core, series->name) &&
		    strcmp(old->figure->unit, series->unit) == 0)
			return old;
	line.cells = arena_alloc(&comparison->arena, comparison->nr_sides, sizeof(*line.cells));
	for (size_t i = 0; i < comparison->nr_sides; i++)
		line.cells[i] = (struct cell){ .status = STATUS_NOT_COUNTED,
					       .value = NAN,
					       .error = NAN,
					       .contrast.freedom = NAN,
					       .difference = unknown,
					       .percent = unknown };
	place = place_for(comparison, series, core);
	vec_add(&comparison->lines, line);
	memmove(&comparison->lines.at[place + 1], &comparison->lines.at[place],
		(comparison->lines.nr - 1 - place) * sizeof(line));
	comparison->lines.at[place] = line;
	return &comparison->lines.at[place];
}

static void add_side(struct comparison *comparison, size_t index, bool one_core_each)
{
	const struct side *side = &comparison->sides[index];

	vec_each(series, &side->series) {
		struct sample sample = series_sample(series);
		struct centre centre = centre_of(&sample, comparison->interleaved);
		struct line *line;
		struct cell *cell;

		if (one_core_each && series->core != CORE_ANY && series->core != side_core(side))
			continue;
		line = line_for(comparison, series, one_core_each ? CORE_ANY : series->core);
		line->primary |= series == side_elapsed(side);
		cell = &line->cells[index];
		/* A total and its one core type say the same, unless the total is unknown. */
		if (!isnan(cell->value) && isnan(centre.value))
			continue;
		cell->series = series;
		cell->status = series_status(series);
		cell->value = centre.value;
		cell->error = student_critical(0.05, centre.freedom) * sqrt(centre.variance);
	}
}

void comparison_init(struct comparison *comparison, const struct side *sides, size_t nr_sides,
		     bool interleaved)
{
	bool one_core_each = true;

	*comparison = (struct comparison){ .sides = sides,
					   .nr_sides = nr_sides,
					   .interleaved = interleaved };
	for (size_t i = 0; i < nr_sides; i++)
		one_core_each &= !side_used_several_cores(&sides[i]);
	for (size_t i = 0; i < nr_sides; i++)
		add_side(comparison, i, one_core_each);
}

void comparison_free(struct comparison *comparison)
{
	vec_free(&comparison->lines);
	arena_free(&comparison->arena);
}

double comparison_risk(size_t nr_tests)
{
	return COMPARISON_RISK / 2 / (double)nr_tests;
}

static bool is_within(const struct interval *interval, double bound)
{
	return interval->low >= -bound && interval->high <= bound;
}

static enum judgement judge(const struct line *line, const struct cell *cell)
{
	bool never_varies =
		cell->difference.value == 0 && cell->error == 0 && line->cells[0].error == 0;

	if (isnan(cell->difference.low) || cell->status == STATUS_SUSPECT ||
	    line->cells[0].status == STATUS_SUSPECT)
		return JUDGED_NOT;
	if (cell->difference.low > 0)
		return JUDGED_HIGHER;
	if (cell->difference.high < 0)
		return JUDGED_LOWER;
	if (never_varies || is_within(&cell->percent, SAME_PERCENT) ||
	    (line_is_share(line) && is_within(&cell->difference, SAME_POINTS)))
		return JUDGED_SAME;
	return JUDGED_UNCLEAR;
}

static bool can_contrast(const struct line *line, size_t side)
{
	return !isnan(line->cells[0].value) && !isnan(line->cells[side].value);
}

/* Returns how many of the line's cells have an interval. */
static size_t find_contrasts(const struct comparison *comparison, const struct line *line)
{
	size_t nr_tests = 0;

	for (size_t i = 1; i < comparison->nr_sides; i++) {
		struct sample a, b;

		if (!can_contrast(line, i))
			continue;
		a = series_sample(line->cells[0].series);
		b = series_sample(line->cells[i].series);
		line->cells[i].contrast = contrast_of(&a, &b, comparison->interleaved);
		line->cells[i].value = line->cells[i].contrast.b.value;
		nr_tests += !isnan(line->cells[i].contrast.freedom);
	}
	return nr_tests;
}

void comparison_judge(struct comparison *comparison)
{
	size_t nr_tests[2] = { 0 }; /* by whether they are primary */

	vec_each(line, &comparison->lines)
		nr_tests[line->primary] += find_contrasts(comparison, line);
	comparison->has_intervals = nr_tests[false] || nr_tests[true];
	vec_each(line, &comparison->lines) {
		double risk = comparison_risk(nr_tests[line->primary] ?: 1);

		for (size_t i = 1; i < comparison->nr_sides; i++) {
			struct cell *cell = &line->cells[i];

			if (!can_contrast(line, i))
				continue;
			cell->difference = contrast_difference(&cell->contrast, risk);
			cell->percent = contrast_percent(&cell->contrast, risk);
			cell->judgement = judge(line, cell);
		}
	}
}

const struct line *comparison_find(const struct comparison *comparison, enum topic topic,
				   const char *name)
{
	vec_each(line, &comparison->lines)
		if (is_line_for(line, topic, line->core, name))
			return line;
	return NULL;
}

bool line_is_known(const struct comparison *comparison, const struct line *line)
{
	for (size_t i = 0; i < comparison->nr_sides; i++)
		if (!isnan(line->cells[i].value))
			return true;
	return false;
}

bool line_is_share(const struct line *line)
{
	return strcmp(line->figure->unit, "%") == 0;
}
