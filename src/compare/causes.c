/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/causes.h"

#include <math.h>

/* Of the largest cause: less is not worth naming. */
#define LEAST_PART 0.1

/* The size of the change, or 0 if it cannot be trusted. */
static double weight(const struct comparison *comparison, const struct line *line, size_t side)
{
	const struct cell *cell = &line->cells[side];

	if (comparison->has_intervals ?
		    !cell_differs(cell) :
		    cell->status >= STATUS_SUSPECT || line->cells[0].status >= STATUS_SUSPECT)
		return 0;
	return fabs(cell->difference.value);
}

static const struct line *find_detail(const struct comparison *comparison, const struct line *top,
				      size_t side)
{
	const struct line *end = comparison->lines.at + comparison->lines.nr, *deepest = top;
	double whole = top->cells[side].difference.value;

	for (const struct line *line = top + 1;
	     line < end && line->figure->level > top->figure->level; line++)
		if (line->figure->level == deepest->figure->level + 1 &&
		    strcasecmp(line->figure->parent, deepest->figure->name) == 0 &&
		    weight(comparison, line, side) > 0 &&
		    line->cells[side].difference.value / whole > 0.5)
			deepest = line;
	return deepest == top ? NULL : deepest;
}

static bool has_tree(const struct comparison *comparison, size_t side)
{
	vec_each(line, &comparison->lines)
		if (line->figure->topic == TOPIC_CYCLES &&
		    !isnan(line->cells[side].difference.value))
			return true;
	return false;
}

static bool is_part(const struct line *line, bool in_cycles)
{
	const struct series *figure = line->figure;

	if (in_cycles)
		return figure->topic == TOPIC_CYCLES && figure->level == 1;
	return figure->topic == TOPIC_TIME && strcmp(figure->unit, "s") == 0 &&
	       strcmp(figure->name, "elapsed") != 0;
}

static bool is_taken(const struct causes *causes, const struct line *line)
{
	for (size_t i = 0; i < causes->nr; i++)
		if (causes->at[i].line == line)
			return true;
	return false;
}

struct causes causes_find(const struct comparison *comparison, size_t side)
{
	bool in_cycles = has_tree(comparison, side);
	struct causes causes = { 0 };

	while (causes.nr < MAX_CAUSES) {
		double most =
			causes.nr ? LEAST_PART * weight(comparison, causes.at[0].line, side) : 0;
		const struct line *best = NULL;

		vec_each(line, &comparison->lines) {
			if (is_part(line, in_cycles) && !is_taken(&causes, line) &&
			    weight(comparison, line, side) > most) {
				best = line;
				most = weight(comparison, line, side);
			}
		}
		if (!best)
			break;
		causes.at[causes.nr].line = best;
		causes.at[causes.nr++].detail =
			in_cycles ? find_detail(comparison, best, side) : NULL;
	}
	return causes;
}
