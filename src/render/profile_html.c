/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile as part of a page: tables, and a flame graph that needs no script. */
#include "render/profile.h"

#include "render/hotspots.h"
#include "render/html.h"
#include "render/number.h"

#define MAX_ROWS 100
#define MIN_FLAME_PERCENT 0.1
#define FLAME_ROW_PX 20
#define NR_COLOURS 5

static const char flame_style[] =
	"<style>.flame{position:relative;min-width:40rem;font-size:12px}"
	".flame div{position:absolute;height:19px;line-height:19px;text-indent:3px;overflow:hidden;"
	"white-space:nowrap;text-overflow:ellipsis;background:var(--c);border-radius:2px;"
	"box-shadow:inset -1px 0 var(--card)}.flame div:hover{outline:1px solid var(--text)}"
	"</style>\n";

static void put_table(FILE *out, const struct results *results, const struct row *event,
		      const char *kind, const char *name_title, const char *label_title)
{
	hotspot_list list = hotspots_rank(results, kind, event);

	if (!list.nr)
		return;
	html_printf(
		out,
		"<h3>%ss</h3>\n<div class=\"scroll\"><table>\n<tr><th class=\"num\" style=\"width:4em\">Share</th>"
		"<th style=\"width:15%%\"></th><th>%s</th><th>%s</th></tr>\n",
		name_title, name_title, label_title);
	for (size_t i = 0; i < list.nr && i < MAX_ROWS; i++) {
		html_printf(out, "<tr><td class=\"num\">%s</td><td>",
			    number_percent(list.at[i].share).text);
		html_bar(out, list.at[i].share / 100);
		html_printf(out,
			    "</td><td class=\"name\">%s</td><td class=\"name dim\">%s</td></tr>\n",
			    list.at[i].name, list.at[i].label);
	}
	fputs("</table></div>\n", out);
	if (list.nr > MAX_ROWS)
		html_printf(out, "<p class=\"dim\">%zu more are in the CSV.</p>\n",
			    list.nr - MAX_ROWS);
	vec_free(&list);
}

/* The same function has the same colour wherever it is called. */
static unsigned colour_of(const char *name)
{
	unsigned sum = 0;

	while (*name)
		sum = 7 * sum + (unsigned char)*name++;
	return sum % NR_COLOURS;
}

static void put_flames(FILE *out, const call_list *calls)
{
	unsigned rows = 0;

	vec_each(call, calls)
		if (call->share >= MIN_FLAME_PERCENT && rows <= call->depth)
			rows = call->depth + 1;
	fputs(flame_style, out);
	html_printf(out,
		    "<section>\n<h2>Flame graph</h2>\n<p class=\"dim\">Callers are above what they "
		    "call. Width is the share; left to right is by name, not by time.</p>\n"
		    "<div class=\"scroll\"><div class=\"flame\" style=\"height:%upx\">\n",
		    rows * FLAME_ROW_PX);
	vec_each(call, calls)
		if (call->share >= MIN_FLAME_PERCENT)
			html_printf(
				out,
				"<div class=\"c%u\" style=\"top:%upx;left:%.3f%%;width:%.3f%%\" "
				"title=\"%s: %s\">%s</div>\n",
				colour_of(call->name), call->depth * FLAME_ROW_PX, call->start,
				call->share, call->name, number_percent(call->share).text,
				call->name);
	fputs("</div></div>\n</section>\n", out);
}

void profile_html(FILE *out, const struct results *results)
{
	struct arena names = { 0 };
	call_list calls = hotspots_calls(results, &names);
	const struct row *event;

	html_printf(out, "<p>%s samples.</p>\n",
		    number_grouped(hotspots_total(results, "samples")).text);
	if (calls.nr)
		put_flames(out, &calls);
	for (size_t i = 0; (event = hotspots_event(results, i)); i++) {
		html_printf(out, "<section>\n<h2>%s <span class=\"dim\">%s %s</span></h2>\n",
			    event->name, core_type_names[event->core],
			    number_in_unit((double)event->value, event->unit).text);
		put_table(out, results, event, "function:", "Function", "Module");
		put_table(out, results, event, "line:", "Line", "Function");
		fputs("</section>\n", out);
	}
	vec_free(&calls);
	arena_free(&names);
}
