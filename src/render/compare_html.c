/* SPDX-License-Identifier: GPL-2.0-only */
#include <math.h>

#include "render/compare.h"
#include "render/html.h"

static const char style[] =
	".plot{position:relative;height:1em;min-width:7rem;"
	"background:linear-gradient(var(--dim),var(--dim)) 50%/1px 100% no-repeat}\n"
	".plot i,.plot b{position:absolute;background:currentColor}"
	".plot i{top:.4em;height:.2em;opacity:.6}"
	".plot b{top:.2em;width:.6em;height:.6em;margin-left:-.3em;border-radius:50%}\n"
	"tr.block th{color:var(--text);font-weight:600;padding-top:.9rem}.name{width:30%}\n"
	"@media(max-width:600px){.wide{display:none}.name{min-width:6rem}}\n";

static const char *const tones[] = {
	[TONE_PLAIN] = "dim", [TONE_GOOD] = "good", [TONE_BAD] = "bad", [TONE_NOTABLE] = "warn"
};

static const struct interval *plotted(const struct line *line, size_t side)
{
	return line_is_share(line) ? &line->cells[side].difference : &line->cells[side].percent;
}

/* The plots of one table share an axis, which the significant changes and the time must fit. */
static double axis_end(const struct comparison *comparison, size_t side)
{
	double end = 2;

	vec_each(line, &comparison->lines) {
		const struct interval *change = plotted(line, side);

		if (line->primary || cell_differs(&line->cells[side]))
			end = fmax(end, fmax(fabs(change->low), fabs(change->high)));
	}
	return ceil(fmin(1.1 * end, 100));
}

static double position(double change, double end)
{
	return 50 + 50 * fmax(-1, fmin(change / end, 1));
}

static void put_plot(FILE *out, const struct interval *change, double end)
{
	if (isnan(change->low))
		return;
	html_printf(out, "<div class=\"plot\"><i style=\"left:%.1f%%;right:%.1f%%\"></i>",
		    position(change->low, end), 100 - position(change->high, end));
	html_printf(out, "<b style=\"left:%.1f%%\"></b></div>", position(change->value, end));
}

static void put_name(struct compare_view *view, const struct line *line)
{
	html_printf(
		view->text.file,
		"<tr><td class=\"name\" style=\"padding-left:%.1frem\">%s</td><td class=\"num\">%s</td>",
		0.9 * (line->figure->level ?: 1) - 0.4, line->figure->name,
		compare_cell(view, line, 0).value);
}

static void put_cell(struct compare_view *view, const struct line *line, size_t side, double end)
{
	struct cell_words words = compare_cell(view, line, side);
	const char *tone = tones[words.tone];
	FILE *out = view->text.file;

	html_printf(out, "<td class=\"num\">%s</td><td class=\"num %s\">%s", words.value, tone,
		    words.change);
	if (view->comparison->has_intervals) {
		html_printf(out, "<br><small class=\"dim\">%s</small></td><td class=\"wide %s\">",
			    words.interval, tone);
		put_plot(out, plotted(line, side), end);
		html_printf(out, "</td><td class=\"%s\">%s", tone, words.verdict);
	}
	html_printf(out, "</td>");
}

static void put_heading(struct compare_view *view, const char *heading, size_t first, size_t end)
{
	FILE *out = view->text.file;

	html_printf(out, "<tr class=\"block\"><th>%s</th><th class=\"num\">A</th>", heading);
	for (size_t i = first; i < end; i++) {
		double axis = axis_end(view->comparison, i);

		html_printf(out, "<th class=\"num\">%s</th><th class=\"num\">change</th>",
			    compare_letter(i));
		if (view->comparison->has_intervals)
			html_printf(
				out,
				"<td class=\"wide dim\" style=\"text-align:center;vertical-align:bottom\">"
				"&plusmn;%.0f%% or pp</td><th></th>",
				axis);
	}
	html_printf(out, "</tr>\n");
}

/* The first side beside those from `first` up to `end`. */
static void put_table(struct compare_view *view, size_t first, size_t end)
{
	double axis = axis_end(view->comparison, first);
	const struct line *before = NULL;
	FILE *out = view->text.file;

	html_printf(out, "<section><div class=\"scroll\"><table>\n");
	vec_each(line, &view->comparison->lines) {
		const char *heading = compare_heading(view, before, line);

		if (!line_is_known(view->comparison, line))
			continue;
		if (heading)
			put_heading(view, heading, first, end);
		put_name(view, line);
		for (size_t i = first; i < end; i++)
			put_cell(view, line, i, axis);
		html_printf(out, "</tr>\n");
		before = line;
	}
	html_printf(out, "</table></div></section>\n");
}

static void put_answer(struct compare_view *view)
{
	FILE *out = view->text.file;

	html_printf(out, "<section>\n");
	for (size_t i = 1; i < view->comparison->nr_sides; i++) {
		struct conclusion conclusion = compare_conclusion(view, i);

		html_printf(out, "<h2>%s</h2>\n<ul>", conclusion.headline);
		for (size_t j = 0; j < conclusion.nr_reasons; j++)
			html_printf(out, "<li>%s</li>", conclusion.reasons[j]);
		html_printf(out, "</ul>\n");
	}
	if (view->stopped)
		html_printf(out, "<p class=\"warn\">Stopped early: %s.</p>\n", view->stopped);
	vec_each(gate, view->gates)
		html_printf(out, "<p class=\"%s\">%s</p>\n",
			    gate->line && gate->state != GATE_TRIPPED ? "good" : "bad",
			    compare_gate(view, gate));
	html_printf(out, "<p class=\"dim\">%s</p>\n</section>\n", compare_method(view));
}

void compare_html(struct compare_view *view)
{
	const struct comparison *comparison = view->comparison;
	size_t step = comparison->has_intervals ? 1 : comparison->nr_sides - 1;
	FILE *out = view->text.file;

	html_begin(out, "cpuperf compare", style);
	for (size_t i = 0; i < comparison->nr_sides; i++)
		html_printf(out, "<p><b>%s</b> <code>%s</code> <span class=\"dim\">%s</span></p>\n",
			    compare_letter(i), comparison->sides[i].label, compare_about(view, i));
	put_answer(view);
	for (size_t first = 1; first < comparison->nr_sides; first += step)
		put_table(view, first, first + step);
	html_end(out);
}
