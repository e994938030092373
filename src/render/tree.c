/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/tree.h"

#include "render/rows.h"

#define LEAST_COMPETITOR 0.1

struct builder {
	struct tree tree;
	const struct core_result *core;
	VEC(const struct row *) rows;
	const struct row **parents; /* of each row: its nearest ancestor among them, or NULL */
};

bool node_is_percent(const struct row *row)
{
	return strcmp(row->unit, "%") == 0;
}

double node_percent(const struct row *row)
{
	return row_is_known(row) ? 100 * row->share : NAN;
}

const char *tree_mark(const struct core_result *core, const struct row *row)
{
	if (core->verdict == VERDICT_TIE && (row == core->bottleneck || row == core->rival))
		return "tied";
	return core->verdict == VERDICT_BOTTLENECK && row == core->bottleneck ? "bottleneck" : NULL;
}

static bool is_within(const struct row *row, const struct row *ancestor)
{
	for (const struct metric *metric = row ? row->metric : NULL; metric;
	     metric = metric->parent)
		if (metric == ancestor->metric)
			return true;
	return false;
}

static bool is_important(const struct core_result *core, const struct tree_node *node)
{
	if (!node->parent || is_within(core->bottleneck, node->row) ||
	    (core->verdict == VERDICT_TIE && is_within(core->rival, node->row)))
		return true;
	/* A bottleneck means little without its nearest competitors. */
	if (core->bottleneck && core->bottleneck->metric->parent == node->row->metric->parent &&
	    node->row->share >= LEAST_COMPETITOR)
		return true;
	/* What was missed below a large node might be its largest part. */
	return node->parent->important &&
	       (node->row->notable ||
		(node->parent->row->notable && node->row->status == STATUS_NOT_COUNTED));
}

static int usual_hue(const struct row *row)
{
	static const char *const names[] = { "retiring", "backend_bound", "frontend_bound",
					     "bad_speculation" };

	return kind_by_name(names, ARRAY_SIZE(names), row->name);
}

/* Other top nodes get the hues that are left, in the model's order. */
static unsigned top_hue(const struct builder *builder, const struct row *row)
{
	unsigned taken = 0, before = 0, hue = 0;

	if (usual_hue(row) >= 0)
		return usual_hue(row);
	for (size_t i = 0; i < builder->rows.nr; i++) {
		int usual = builder->parents[i] ? -1 : usual_hue(builder->rows.at[i]);

		if (usual >= 0)
			taken |= 1U << usual;
		else if (!builder->parents[i] && builder->rows.at[i] < row)
			before++;
	}
	while (taken & 1U << hue || before--)
		hue = (hue + 1) % NR_HUES;
	return hue;
}

static int larger_first(const void *left, const void *right)
{
	const struct row *a = *(const struct row *const *)left,
			 *b = *(const struct row *const *)right;
	long double x = row_is_known(a) ? a->value : -INFINITY;
	long double y = row_is_known(b) ? b->value : -INFINITY;

	return x != y ? (x < y ? 1 : -1) : (a > b) - (a < b);
}

static void add_children(struct builder *builder, const struct tree_node *parent)
{
	VEC(const struct row *) children = { 0 };

	for (size_t i = 0; i < builder->rows.nr; i++)
		if (builder->parents[i] == (parent ? parent->row : NULL))
			vec_add(&children, builder->rows.at[i]);
	if (children.nr)
		qsort(children.at, children.nr, sizeof(const struct row *), larger_first);
	vec_each(child, &children) {
		struct tree_node *node = &builder->tree.at[builder->tree.nr++];

		*node = (struct tree_node){ .row = *child,
					    .parent = parent,
					    .depth = parent ? parent->depth + 1 : 0,
					    .hue = parent ? parent->hue :
							    top_hue(builder, *child) };
		node->important = is_important(builder->core, node);
		add_children(builder, node);
	}
	vec_free(&children);
}

struct tree tree_build(const struct section *section, const struct core_result *core,
		       struct arena *arena)
{
	struct builder builder = { .core = core };

	vec_each(row, rows_of(section)) {
		if (row->kind != ROW_NODE || row->core != core->core->type)
			continue;
		if (row->metric->level == 0)
			builder.tree.whole = row;
		else
			vec_add(&builder.rows, row);
	}
	builder.parents = arena_alloc(arena, builder.rows.nr, sizeof(const struct row *));
	builder.tree.at = arena_alloc(arena, builder.rows.nr, sizeof(struct tree_node));
	for (size_t i = 0; i < builder.rows.nr; i++)
		for (size_t j = i; j-- && !builder.parents[i];)
			if (is_within(builder.rows.at[i], builder.rows.at[j]))
				builder.parents[i] = builder.rows.at[j];
	add_children(&builder, NULL);
	vec_free(&builder.rows);
	return builder.tree;
}

size_t tree_tops(const struct tree *tree, const struct tree_node *tops[NR_HUES])
{
	size_t nr = 0;

	for (unsigned hue = 0; hue < NR_HUES; hue++)
		for (size_t i = 0; i < tree->nr && nr < NR_HUES; i++)
			if (!tree->at[i].parent && tree->at[i].hue == hue)
				tops[nr++] = &tree->at[i];
	return nr;
}
