/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/timeline.h"

#include "render/grid.h"
#include "render/tree.h"

size_t timeline_points(const struct timeline *timeline)
{
	return timeline->nr_intervals ? ((timeline->nr_intervals - 1) >> timeline->halvings) + 1 :
					0;
}

double series_value(const struct series *series, size_t point)
{
	return series->seconds[point] > 0 ? series->sums[point] / series->seconds[point] : NAN;
}

static void add_pairs(double values[TIMELINE_POINTS])
{
	for (size_t i = 0; i < TIMELINE_POINTS; i++)
		values[i] = i < TIMELINE_POINTS / 2 ? values[2 * i] + values[2 * i + 1] : 0;
}

static void halve(struct timeline *timeline)
{
	vec_each(series, &timeline->series) {
		add_pairs(series->sums);
		add_pairs(series->seconds);
	}
	for (size_t i = 0; i < TIMELINE_POINTS / 2; i++)
		timeline->ends_s[i] = timeline->ends_s[2 * i + 1];
	timeline->halvings++;
}

static void add_value(struct timeline *timeline, const struct row *row, unsigned hue,
		      double seconds)
{
	size_t figure = roster_index(&timeline->roster, row), point = timeline_points(timeline) - 1;
	size_t *place = vec_slot(&timeline->by_figure, figure);
	double value = row->kind == ROW_NODE ? row->share : (double)row->value;
	struct series *series;

	if (!row_is_known(row) || row->status == STATUS_SUSPECT || !isfinite(value) ||
	    (!*place && timeline->series.nr >= TIMELINE_MOST_SERIES))
		return;
	if (!*place) {
		vec_add(&timeline->series, (struct series){ .figure = figure, .hue = hue });
		*place = timeline->series.nr;
	}
	series = &timeline->series.at[*place - 1];
	series->sums[point] += row->kind == ROW_COUNT ? value : value * seconds;
	series->seconds[point] += seconds;
}

static void add_section(struct timeline *timeline, const struct results *results,
			const struct section *section, double seconds)
{
	bool has_tree = section_has_tree(section);
	struct arena arena = { 0 };

	for (unsigned i = 0; i < section->nr_cores; i++) {
		struct tree tree = tree_build(section, &section->cores[i], &arena);
		const struct tree_node *tops[NR_HUES];
		size_t nr = tree_tops(&tree, tops);

		for (size_t top = 0; top < nr; top++)
			add_value(timeline, tops[top]->row, tops[top]->hue, seconds);
	}
	vec_each(row, rows_of(section)) {
		if (row->kind == ROW_COUNT ?
			    !has_tree || results->recording->selection.mode == MODE_STAT :
			    row->kind == ROW_METRIC && (!row_in_group(row, GROUP_LEVEL0) ||
							strcmp(row->unit, "s") != 0))
			add_value(timeline, row, 0, seconds);
	}
	arena_free(&arena);
}

void timeline_add(struct timeline *timeline, const struct results *results)
{
	const struct section *section = results_main(results);
	double end_s = results->counts->time_s;
	/* Each run of -r starts its clock anew. */
	double seconds = end_s > timeline->last_s ? end_s - timeline->last_s : end_s;
	double elapsed_s =
		timeline->nr_intervals ? timeline->ends_s[timeline_points(timeline) - 1] : 0;

	if (timeline->nr_intervals >> timeline->halvings >= TIMELINE_POINTS)
		halve(timeline);
	timeline->nr_intervals++;
	timeline->ends_s[timeline_points(timeline) - 1] = elapsed_s + seconds;
	timeline->last_s = end_s;
	if (section)
		add_section(timeline, results, section, seconds);
}

void timeline_free(struct timeline *timeline)
{
	vec_free(&timeline->series);
	vec_free(&timeline->by_figure);
	roster_free(&timeline->roster);
}
