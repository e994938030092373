/* SPDX-License-Identifier: GPL-2.0-only */
/* A core type's top-down nodes, arranged for drawing. */
#ifndef CPUPERF_RENDER_TREE_H
#define CPUPERF_RENDER_TREE_H

#include "analyze/results.h"

#define NR_HUES 6

struct tree_node {
	const struct row *row;
	const struct tree_node *parent;
	unsigned depth; /* from 0 */
	unsigned hue; /* below NR_HUES: its top node's, and the same for a name on every CPU */
	bool important; /* what text shows without --all-nodes */
};

/* Each node is followed by its subtree, and the larger of two siblings comes first. */
struct tree {
	struct tree_node *at;
	size_t nr;
	const struct row *whole; /* a root of level 0, which is not among the nodes; or NULL */
};

struct tree tree_build(const struct section *section, const struct core_result *core,
		       struct arena *arena);

/* The top nodes in the order of their hues, as far as there is room. Returns how many. */
size_t tree_tops(const struct tree *tree, const struct tree_node *tops[NR_HUES]);

/* "bottleneck", "tied" or NULL. */
const char *tree_mark(const struct core_result *core, const struct row *row);

/* Whether its value is a percentage, like x86's nodes, and not in a unit such as CPI. */
bool node_is_percent(const struct row *row);

/* Its part of the whole in percent, or NAN. */
double node_percent(const struct row *row);

#endif
