/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/verdict.h"

#include <math.h>

/* As shares of the whole. Real counts miss by a point or two even when all is well. */
#define NODE_TOLERANCE 0.02
#define SUM_TOLERANCE 0.08
/* A child that does not pass its threshold is still the answer if it is most of its parent. */
#define DOMINANT 0.5

struct tree {
	struct row *nodes;
	size_t nr;
	const struct model *model;
};

static bool is_known(const struct row *row)
{
	return row->status < STATUS_NOT_COUNTED;
}

static double share_error(const struct row *row)
{
	double error = row->error * fabs(row->share / (double)row->value);

	if (row->value == 0 && strcmp(row->unit, "%") == 0)
		error = row->error / 100;
	return isfinite(error) ? error : 0;
}

/* Level 1 is the children of NULL, whether or not the tree has a root above it. */
static bool is_child(const struct metric *node, const struct metric *parent)
{
	return parent ? node->parent == parent : node->level == 1;
}

static size_t nr_children_in_model(const struct model *model, const struct metric *parent)
{
	size_t nr = 0;

	for (size_t i = parent ? parent->index + 1 : 0; i < model_size(model); i++) {
		const struct metric *node = model_metric(model, i);

		if (node->def.kind != DEFINITION_NODE || (parent && node->level <= parent->level))
			break;
		nr += is_child(node, parent);
	}
	return nr;
}

struct family {
	const struct row *best, *second;
	double sum, error; /* of the known children */
	size_t nr_rows;
	bool any_suspect, complete;
};

/* If some loss deserves attention, losses come before useful work, however much of it there is. */
static bool beats(const struct row *a, const struct row *b, bool loss_matters)
{
	if (b && loss_matters && a->metric->useful != b->metric->useful)
		return b->metric->useful;
	return !b || a->share > b->share;
}

static struct family family_of(const struct tree *tree, const struct metric *parent)
{
	struct family family = { 0 };
	bool loss_matters = false;
	size_t nr_known = 0;

	for (const struct row *row = tree->nodes; row < tree->nodes + tree->nr; row++)
		loss_matters |= is_child(row->metric, parent) && row->status < STATUS_SUSPECT &&
				row->notable && !row->metric->useful;
	for (const struct row *row = tree->nodes; row < tree->nodes + tree->nr; row++) {
		if (!is_child(row->metric, parent))
			continue;
		family.nr_rows++;
		if (!is_known(row) || isnan(row->share))
			continue;
		nr_known++;
		family.sum += row->share;
		family.error += share_error(row);
		if (row->status == STATUS_SUSPECT) {
			family.any_suspect = true;
		} else if (beats(row, family.best, loss_matters)) {
			family.second = family.best;
			family.best = row;
		} else if (beats(row, family.second, loss_matters)) {
			family.second = row;
		}
	}
	family.complete = nr_known == nr_children_in_model(tree->model, parent);
	return family;
}

static bool is_out_of_range(const struct row *row)
{
	double margin = NODE_TOLERANCE + share_error(row);

	return row->share < -margin || row->share > 1 + margin;
}

static void mark_suspects(const struct tree *tree, bool implausible)
{
	struct family top = family_of(tree, NULL);

	implausible |= top.sum > 1 + SUM_TOLERANCE + top.error ||
		       (top.complete && top.nr_rows > 1 && top.sum < 1 - SUM_TOLERANCE - top.error);
	for (size_t i = 0; i < tree->nr; i++)
		implausible |=
			tree->nodes[i].metric->level == 1 && is_out_of_range(&tree->nodes[i]);
	for (struct row *row = tree->nodes; row < tree->nodes + tree->nr; row++)
		if (is_known(row) && (implausible || is_out_of_range(row)))
			row->status = STATUS_SUSPECT;
}

static const struct row *parent_row(const struct tree *tree, const struct row *row)
{
	for (const struct row *above = row; above-- > tree->nodes;)
		if (above->metric == row->metric->parent)
			return above;
	return NULL;
}

/* A node deserves attention only if its ancestors do, unless it is the top of what there is. */
static void inherit_notable(const struct tree *tree)
{
	unsigned top = tree->nodes[0].metric->level;

	for (struct row *row = tree->nodes; row < tree->nodes + tree->nr; row++) {
		const struct row *parent = parent_row(tree, row);

		if (row->metric->level > 1 && row->metric->level > top)
			row->notable &= parent && parent->notable;
	}
}

/* The verdict's own path is always worth showing. */
static void show(const struct tree *tree, const struct row *row)
{
	tree->nodes[row - tree->nodes].notable = true;
}

/* Without level 1, as under --node, the search starts at the top of what there is. */
static const struct row *lone_top(const struct tree *tree, const struct family *top)
{
	const struct row *first = &tree->nodes[0];

	if (top->nr_rows > 1 || first->status >= STATUS_SUSPECT || first->metric->level == 0)
		return NULL;
	for (size_t i = 1; i < tree->nr; i++)
		if (tree->nodes[i].metric->level <= first->metric->level)
			return NULL;
	return first->notable && tree->nr > 1 ? first : NULL;
}

static void descend(const struct tree *tree, struct core_result *core)
{
	struct family family = family_of(tree, NULL);
	const struct row *parent = lone_top(tree, &family);

	core->verdict = family.any_suspect ? VERDICT_SUSPECT : VERDICT_INCOMPLETE;
	for (;; parent = family.best) {
		double whole = parent ? parent->share : 1;

		if (parent) {
			core->verdict = VERDICT_BOTTLENECK;
			core->bottleneck = parent;
			show(tree, parent);
			family = family_of(tree, parent->metric);
		}
		if (!family.best || family.any_suspect ||
		    (!family.complete && whole - family.sum > family.best->share))
			return;
		if (parent && !family.best->notable && family.best->share < DOMINANT * whole)
			return;
		if (family.second && family.second->metric->useful == family.best->metric->useful &&
		    family.best->share - family.second->share <=
			    share_error(family.best) + share_error(family.second)) {
			core->verdict = VERDICT_TIE;
			core->bottleneck = family.best;
			core->rival = family.second;
			show(tree, family.best);
			show(tree, family.second);
			return;
		}
	}
}

void verdict_judge(struct core_result *core, struct row *nodes, size_t nr, bool implausible)
{
	const struct tree tree = { nodes, nr, core->model };

	if (!nr)
		return;
	mark_suspects(&tree, implausible);
	inherit_notable(&tree);
	descend(&tree, core);
}
