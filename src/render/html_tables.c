/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts, metrics, scopes and GPU kernels in a page. */
#include "render/html_parts.h"

/* Up to this many scopes get a whole tree each, besides their line in the table. */
#define MOST_TREES 64

void html_phrases(FILE *out, const char *tag, const char *class, const struct phrases *phrases,
		  size_t first)
{
	if (first >= phrases->nr)
		return;
	html_printf(out, "<%s class=\"%s\">", tag, class);
	for (size_t i = first; i < phrases->nr; i++)
		html_printf(out, "%s%s", i > first ? " · " : "", phrases->at[i]);
	html_printf(out, "</%s>\n", tag);
}

void html_block(FILE *out, enum block block, enum core_type core, const struct results *results,
		const struct section *section, struct arena *arena)
{
	static const char *const titles[NR_BLOCKS] = { "Metrics", "Port utilization", "Counts",
						       "Counts" };
	bool any = false;

	vec_each(row, rows_of(section)) {
		struct phrases caveats;

		if (!block_has(block, core, row, results, section))
			continue;
		if (!any)
			html_printf(out,
				    "<details%s><summary class=\"title\">%s</summary>\n"
				    "<div class=\"scroll\"><table class=\"list\">\n",
				    block == BLOCK_INPUTS ? "" : " open", titles[block]);
		any = true;
		caveats = words_caveats(row, true, arena);
		html_printf(
			out,
			"<tr><td class=\"name\" title=\"%s\">%s</td><td class=\"num\">%s %s</td>",
			row->metric ? row->metric->def.about : NULL, row->name,
			row_is_known(row) ? words_value(row).text : words_status(row->status),
			row_is_known(row) ? row->unit : NULL);
		if (block == BLOCK_PORTS) {
			fputs("<td class=\"gauge\">", out);
			html_bar(out,
				 row->status == STATUS_SUSPECT ? 0 : (double)row_value(row) / 100);
			fputs("</td>", out);
		}
		fputs("<td>", out);
		html_phrases(out, "span", row->status == STATUS_SUSPECT ? "bad" : "dim", &caveats,
			     0);
		fputs("</td></tr>\n", out);
	}
	if (any)
		fputs("</table></div></details>\n", out);
}

static bool has_verdict(const struct core_result *core)
{
	return core->ran && core->verdict != VERDICT_NONE;
}

static void put_stacks(FILE *out, const struct section *section, struct arena *arena)
{
	fputs("<td class=\"gauge\">", out);
	for (const struct core_result *core = section->cores;
	     core < section->cores + section->nr_cores; core++) {
		if (!has_verdict(core))
			continue;
		html_stack(out, section, core, arena);
		html_printf(out, "<small class=\"dim\">%s %s</small>",
			    words_core_type(core->core->type), words_verdict(core, arena));
	}
	fputs("</td>", out);
}

static void put_line(FILE *out, const struct grid *grid, const struct grid_line *line,
		     struct arena *arena)
{
	html_printf(out, "<tr><td class=\"name\" style=\"padding-left:%.1fem\">%s%s</td>",
		    0.4 + line->depth, line->label, line->outlier ? " (outlier)" : "");
	if (grid->has_regions)
		html_printf(out, "<td class=\"num\">%s</td><td class=\"num\">%s</td>",
			    number_grouped(line->calls).text, number_duration(line->seconds).text);
	if (grid->has_trees)
		put_stacks(out, line->section, arena);
	for (size_t i = 0; i < grid->nr_columns; i++)
		html_printf(out, "<td class=\"num\">%s</td>", words_cell(line->cells[i]).text);
	fputs("</tr>\n", out);
}

static void put_trees(FILE *out, const struct section *section, struct arena *arena)
{
	for (const struct core_result *core = section->cores;
	     core < section->cores + section->nr_cores; core++) {
		if (!core->ran || core->verdict <= VERDICT_IDLE)
			continue;
		html_printf(
			out,
			"<details><summary class=\"name\">%s <span class=\"dim\">%s</span></summary>\n",
			section->scope->name, words_core_type(core->core->type));
		html_tree(out, section, core, arena);
		fputs("</details>\n", out);
	}
}

void html_scopes(FILE *out, const struct grid *grid, struct arena *arena)
{
	html_printf(out, "<section>\n<h2>%s</h2>\n<div class=\"scroll\"><table>\n<tr><th></th>",
		    grid->has_regions ? "Regions" : "Parts");
	if (grid->has_regions)
		fputs("<th class=\"num\">calls</th><th class=\"num\">time</th>", out);
	if (grid->has_trees)
		fputs("<th>top-down</th>", out);
	for (size_t i = 0; i < grid->nr_columns; i++)
		html_printf(out, "<th class=\"num\">%s</th>", grid->columns[i].heading);
	fputs("</tr>\n", out);
	for (size_t i = 0; i < grid->nr_lines; i++)
		put_line(out, grid, &grid->lines[i], arena);
	fputs("</table></div>\n", out);
	for (size_t i = 0; i < grid->nr_lines && grid->nr_lines <= MOST_TREES; i++)
		put_trees(out, grid->lines[i].section, arena);
	fputs("</section>\n", out);
}

static void put_means(FILE *out, const struct kernels *kernels, const struct kernel *kernel,
		      const struct recording *recording)
{
	html_printf(
		out,
		"<details%s><summary class=\"name\">%s</summary>\n<div class=\"scroll\"><table>\n"
		"<tr><th></th><th class=\"num\">mean per call</th><th>imbalance (max/mean)</th></tr>\n",
		kernel == kernels->all.at ? " open" : "", kernel->name);
	for (size_t i = 0; i < kernel->figures.nr; i++) {
		const struct roster_entry *figure = &kernels->roster.all.at[i];
		struct imbalance imbalance = kernel_imbalance(kernel, figure, recording);

		html_printf(out, "<tr><td class=\"name\">%s</td><td class=\"num\">%s %s</td><td>",
			    figure->name, number_grouped(kernel_mean(kernel, i)).text,
			    figure->unit);
		if (!isnan(imbalance.ratio))
			html_printf(out, "%.2fx at [%d] of %u", imbalance.ratio, imbalance.busiest,
				    imbalance.nr);
		fputs("</td></tr>\n", out);
	}
	fputs("</table></div></details>\n", out);
}

void html_kernels(FILE *out, struct kernels *kernels, const struct recording *recording)
{
	kernels_rank(kernels);
	fputs("<section>\n<h2>Kernels</h2>\n<div class=\"scroll\"><table>\n<tr><th></th><th class=\"num\">calls</th>"
	      "<th class=\"num\">total</th><th></th><th class=\"num\">median</th><th class=\"num\">p95</th></tr>\n",
	      out);
	vec_each(kernel, &kernels->all) {
		html_printf(
			out,
			"<tr><td class=\"name\">%s</td><td class=\"num\">%s</td><td class=\"num\">%s</td><td class=\"gauge spare\">",
			kernel->name, number_grouped(kernel->calls).text,
			number_duration(kernel->total_s).text);
		html_bar(out, kernel->total_s / kernels->total_s);
		html_printf(out, "</td><td class=\"num\">%s</td><td class=\"num\">%s</td></tr>\n",
			    number_duration(kernel->median_s).text,
			    number_duration(kernel->p95_s).text);
	}
	fputs("</table></div>\n", out);
	vec_each(kernel, &kernels->all)
		if (kernel->figures.nr)
			put_means(out, kernels, kernel, recording);
	fputs("</section>\n", out);
}
