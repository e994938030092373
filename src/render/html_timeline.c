/* SPDX-License-Identifier: GPL-2.0-only */
/* Intervals in a page: level 1 as stacked areas, and a small chart for each other figure. */
#include "render/html_parts.h"

/* Charts are drawn in a box this large, and stretched to fit. */
#define BOX 1000

static double x_of(const struct timeline *timeline, size_t points_before)
{
	double total_s = timeline->ends_s[timeline_points(timeline) - 1];

	return points_before && total_s > 0 ? BOX * timeline->ends_s[points_before - 1] / total_s :
					      0;
}

/* Draws the series on top of `floor`, which it then raises. Unknown points leave a gap. */
static void put_area(FILE *out, const struct timeline *timeline, const struct series *series,
		     unsigned hue, double top, double floor[TIMELINE_POINTS])
{
	html_printf(out, "<path class=\"c%u\" d=\"", hue);
	for (size_t i = 0; i < timeline_points(timeline); i++) {
		double height = BOX * series_value(series, i) / top;

		if (!(height > 0))
			continue;
		html_printf(out, "M%.1f %.0fV%.0fH%.1fV%.0fz", x_of(timeline, i), BOX - floor[i],
			    BOX - floor[i] - height, x_of(timeline, i + 1), BOX - floor[i]);
		floor[i] += height;
	}
	fputs("\"/>", out);
}

static void open_chart(FILE *out, const char *class, const char *label)
{
	html_printf(
		out,
		"<svg class=\"%s\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"%s\">",
		class, BOX, BOX, label);
}

static const struct roster_entry *figure_of(const struct timeline *timeline,
					    const struct series *series)
{
	return &timeline->roster.all.at[series->figure];
}

static bool is_node_of(const struct roster_entry *figure, enum core_type core)
{
	return figure->kind == ROW_NODE && figure->core == core;
}

static void put_phases(FILE *out, const struct timeline *timeline, enum core_type core)
{
	double floor[TIMELINE_POINTS] = { 0 };
	bool any = false;

	vec_each(series, &timeline->series) {
		if (!is_node_of(figure_of(timeline, series), core))
			continue;
		if (!any)
			html_printf(out, "<p><b>%s</b>", words_core_type(core));
		any = true;
		html_printf(out, " <span class=\"key c%u\">%s</span>", series->hue,
			    figure_of(timeline, series)->name);
	}
	if (!any)
		return;
	fputs("</p>\n", out);
	open_chart(out, "phases", "level 1 over time");
	vec_each(series, &timeline->series)
		if (is_node_of(figure_of(timeline, series), core))
			put_area(out, timeline, series, series->hue, 1, floor);
	fputs("</svg>\n", out);
}

static void put_series(FILE *out, const struct timeline *timeline, const struct series *series)
{
	const struct roster_entry *figure = figure_of(timeline, series);
	double floor[TIMELINE_POINTS] = { 0 }, least = NAN, most = NAN;

	for (size_t i = 0; i < timeline_points(timeline); i++) {
		least = fmin(least, series_value(series, i));
		most = fmax(most, series_value(series, i));
	}
	html_printf(out, "<p class=\"name\">%s <span class=\"dim\">%s %s to %s%s</span></p>\n",
		    figure->name, words_core_type(figure->core),
		    number_in_unit(least, figure->unit).text,
		    number_in_unit(most, figure->unit).text,
		    figure->kind == ROW_COUNT ? " a second" : "");
	open_chart(out, "spark", figure->name);
	put_area(out, timeline, series, 5, most, floor);
	fputs("</svg>\n", out);
}

void html_timeline(FILE *out, const struct timeline *timeline)
{
	html_printf(
		out,
		"<section>\n<h2>Timeline</h2>\n<p class=\"dim\">%zu intervals, from 0 at the left to %s at the right</p>\n",
		timeline->nr_intervals,
		number_duration(timeline->ends_s[timeline_points(timeline) - 1]).text);
	for (enum core_type core = 0; core < NR_CORE_TYPES; core++)
		put_phases(out, timeline, core);
	vec_each(series, &timeline->series)
		if (figure_of(timeline, series)->kind != ROW_NODE)
			put_series(out, timeline, series);
	fputs("</section>\n", out);
}
