/* SPDX-License-Identifier: GPL-2.0-only */
/* Top-down trees in a page. */
#include "render/html_parts.h"
#include "render/tree.h"

#define ROW_HEIGHT_EM 2.9

static double drawn_share(const struct row *row)
{
	return row_is_known(row) && row->status != STATUS_SUSPECT ? fmax(row->share, 0) : 0;
}

/* From 0 to 1 across the chart. */
struct span {
	double left, width;
};

/* A node whose parent is missing is no part of the ancestor that it is listed under. */
static bool is_child(const struct tree_node *node, const struct tree_node *parent)
{
	return node->parent == parent &&
	       (!parent || node->row->metric->parent == parent->row->metric);
}

/* Deep nodes overlap, and may add up to more than their parent: they are then shrunk to fit it. */
static void place_children(const struct tree *tree, const struct tree_node *parent,
			   struct span room, struct span *spans)
{
	double sum = 0, scale;

	for (size_t i = 0; i < tree->nr; i++)
		sum += is_child(&tree->at[i], parent) ? drawn_share(tree->at[i].row) : 0;
	scale = sum > room.width ? room.width / sum : 1;
	for (size_t i = 0; i < tree->nr; i++) {
		if (!is_child(&tree->at[i], parent))
			continue;
		spans[i] = (struct span){ room.left, drawn_share(tree->at[i].row) * scale };
		room.left += spans[i].width;
		place_children(tree, &tree->at[i], spans[i], spans);
	}
}

static const char *value_of(const struct row *row, struct arena *arena)
{
	const char *about = row->status == STATUS_APPROXIMATE ? "~" : "";

	if (!row_is_known(row))
		return words_status(row->status);
	if (node_is_percent(row))
		return arena_printf(arena, "%s%s", about, number_percent((double)row->value).text);
	return arena_printf(arena, "%s%.3Lf %s (%s)", about, row->value, row->unit,
			    number_percent(node_percent(row)).text);
}

static void put_icicle(FILE *out, const struct tree *tree, const struct core_result *core,
		       struct arena *arena)
{
	struct span *spans = arena_alloc(arena, tree->nr, sizeof(*spans));
	unsigned depth = 0;

	place_children(tree, NULL, (struct span){ 0, 1 }, spans);
	for (size_t i = 0; i < tree->nr; i++)
		if (spans[i].width >= 0.001 && depth <= tree->at[i].depth)
			depth = tree->at[i].depth + 1;
	html_printf(out, "<div class=\"icicle\" style=\"height:%.1fem\">\n", depth * ROW_HEIGHT_EM);
	for (size_t i = 0; i < tree->nr; i++) {
		const struct tree_node *node = &tree->at[i];
		const char *value = value_of(node->row, arena);

		if (spans[i].width < 0.001)
			continue;
		html_printf(
			out,
			"<div class=\"c%u%s\" style=\"left:%.2f%%;width:%.2f%%;top:%.1fem\" title=\"%s %s: %s\">",
			node->hue, tree_mark(core, node->row) ? " marked" : "", 100 * spans[i].left,
			100 * spans[i].width, node->depth * ROW_HEIGHT_EM, node->row->name, value,
			node->row->metric->def.about);

		html_printf(out, "<b>%s</b><span>%s</span>", node->row->name, value);
		fputs("</div>\n", out);
	}
	fputs("</div>\n", out);
}

static void put_node(FILE *out, const struct tree_node *node, const struct core_result *core,
		     struct arena *arena)
{
	const struct row *row = node->row;
	const struct definition *def = &row->metric->def;
	struct phrases caveats = words_caveats(row, true, arena);

	html_printf(out, "<tr class=\"c%u\"><td class=\"name\" style=\"padding-left:%.1fem\">",
		    node->hue, 0.4 + node->depth);
	if (def->about || def->cause || def->remedy) {
		html_printf(out, "<details><summary>%s <b class=\"bad\">%s</b></summary>",
			    row->name, tree_mark(core, row));
		html_printf(out, "<p class=\"dim\">%s %s %s</p></details>", def->about, def->cause,
			    def->remedy);
	} else {
		html_printf(out, "%s <b class=\"bad\">%s</b>", row->name, tree_mark(core, row));
	}
	html_printf(out, "</td><td class=\"num\">%s</td><td class=\"gauge spare\">",
		    value_of(row, arena));
	html_bar(out, drawn_share(row));
	fputs("</td><td>", out);
	html_phrases(out, "span", row->status == STATUS_SUSPECT ? "bad" : "dim", &caveats, 0);
	fputs("</td></tr>\n", out);
}

void html_tree(FILE *out, const struct section *section, const struct core_result *core,
	       struct arena *arena)
{
	struct tree tree = tree_build(section, core, arena);

	if (!tree.nr)
		return;
	model_load_advice(core->model);
	if (tree.whole)
		html_printf(out, "<p>%s: %s</p>\n", tree.whole->name, value_of(tree.whole, arena));
	put_icicle(out, &tree, core, arena);
	fputs("<p>", out);
	for (const struct tree_node *node = tree.at; node < tree.at + tree.nr; node++)
		if (!node->parent)
			html_printf(out, "<span class=\"key c%u\">%s %s</span> ", node->hue,
				    node->row->name, value_of(node->row, arena));
	fputs("</p>\n", out);
	html_printf(out,
		    "<details%s><summary>All %zu nodes</summary>\n<div class=\"scroll\"><table>\n",
		    core->verdict < VERDICT_BOTTLENECK ? " open" : "", tree.nr);
	for (size_t i = 0; i < tree.nr; i++)
		put_node(out, &tree.at[i], core, arena);
	fputs("</table></div></details>\n", out);
}

void html_stack(FILE *out, const struct section *section, const struct core_result *core,
		struct arena *arena)
{
	struct tree tree = tree_build(section, core, arena);
	const struct tree_node *tops[NR_HUES];
	size_t nr = tree_tops(&tree, tops);

	fputs("<div class=\"stack\">", out);
	for (size_t i = 0; i < nr; i++)
		html_printf(out, "<div class=\"c%u\" style=\"width:%.1f%%\" title=\"%s %s\"></div>",
			    tops[i]->hue, 100 * drawn_share(tops[i]->row), tops[i]->row->name,
			    value_of(tops[i]->row, arena));
	fputs("</div>", out);
}
