/* SPDX-License-Identifier: MIT */
#include "region/tree.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static uint32_t hash_name(const char *name)
{
	uint32_t hash = 2166136261u;

	for (; *name; name++)
		hash = (hash ^ (unsigned char)*name) * 16777619u;
	return hash;
}

static struct region_node *node_at(const struct tree *tree, uint32_t node)
{
	struct region_block *block = tree->uplink.block;

	return (void *)((char *)block +
			region_node_offset(block->nr_events, block->nr_words, node));
}

static uint64_t *snapshot_at(const struct tree *tree, uint32_t depth)
{
	return tree->snapshots + (size_t)depth * tree->uplink.block->nr_words;
}

static uint32_t innermost(const struct tree *tree)
{
	return tree->depth ? tree->frames[tree->depth - 1].node : 0;
}

/* Returns 0, the number of no node. */
static uint32_t note_fault(struct tree *tree, enum region_fault kind, const char *name)
{
	struct region_faults *fault = &tree->uplink.block->faults[kind];

	if (!fault->times++)
		memcpy(fault->first_name, name, strnlen(name, sizeof(fault->first_name) - 1));
	return 0;
}

/* Pages that the kernel fills on request do not count as faults of the enclosing region. */
static void populate(char *start, const char *end)
{
	start -= (uintptr_t)start % getpagesize();
	madvise(start, end - start, MADV_POPULATE_WRITE);
}

static uint32_t add_node(struct tree *tree, uint32_t parent, const char *name)
{
	struct region_block *block = tree->uplink.block;
	uint32_t added = block->nr_nodes + 1;
	size_t length = strlen(name);
	struct region_node *node;

	if (!length || length > REGION_MAX_NAME)
		return note_fault(tree, REGION_BAD_NAME, name);
	if (added > REGION_MAX_NODES)
		return note_fault(tree, REGION_TOO_MANY, name);
	node = node_at(tree, added);
	populate((char *)node, (char *)node_at(tree, added + 1));
	node->parent = parent;
	memcpy(node->name, name, length + 1);
	atomic_store_explicit(&block->nr_nodes, added, memory_order_release);
	return added;
}

static uint32_t find_node(struct tree *tree, uint32_t parent, const char *name, uint32_t hash)
{
	for (uint32_t place = hash + parent * 2654435761u;; place++) {
		uint16_t *slot = &tree->slots[place % TREE_SLOTS];
		const struct region_node *node;

		if (!*slot)
			return *slot = (uint16_t)add_node(tree, parent, name);
		node = node_at(tree, *slot);
		if (node->parent == parent && strcmp(node->name, name) == 0)
			return *slot;
	}
}

int cpuperf_tree_begin(struct tree *tree, const char *name)
{
	uint32_t parent = innermost(tree);
	struct tree_frame frame = { .hash = hash_name(name) };
	int rc;

	if (tree->depth == REGION_MAX_DEPTH) {
		tree->excess++;
		note_fault(tree, REGION_TOO_DEEP, name);
		return 0;
	}
	if (parent || !tree->depth)
		frame.node = find_node(tree, parent, name, frame.hash);
	rc = frame.node ? cpuperf_uplink_read(&tree->uplink) : 0;
	if (rc < 0)
		return rc;
	memcpy(snapshot_at(tree, tree->depth), tree->uplink.snapshot,
	       tree->uplink.block->nr_words * sizeof(uint64_t));
	tree->frames[tree->depth++] = frame;
	tree->uplink.block->innermost = frame.node;
	return 0;
}

/* The depth, from 1, of the innermost open region of that name; or 0. */
static uint32_t find_frame(const struct tree *tree, const char *name)
{
	uint32_t depth = tree->depth;

	for (; depth; depth--) {
		const struct tree_frame *frame = &tree->frames[depth - 1];

		if (frame->node ? strcmp(node_at(tree, frame->node)->name, name) == 0 :
				  frame->hash == hash_name(name))
			break;
	}
	return depth;
}

static int add_call(struct tree *tree, struct region_node *node, const uint64_t *then)
{
	size_t nr = tree->uplink.block->nr_words;
	uint64_t calls = atomic_load_explicit(&node->calls, memory_order_relaxed);
	const uint64_t *old = node->sums + calls % 2 * nr;
	uint64_t *new = node->sums + (calls + 1) % 2 * nr;
	const uint64_t *now = tree->uplink.snapshot;
	int rc = cpuperf_uplink_read(&tree->uplink);

	if (rc < 0)
		return rc;
	for (size_t i = 0; i < nr; i++)
		new[i] = old[i] + now[i] - then[i];
	atomic_store_explicit(&node->calls, calls + 1, memory_order_release);
	return 0;
}

int cpuperf_tree_end(struct tree *tree, const char *name)
{
	uint32_t depth, node;
	int rc;

	if (tree->excess) {
		tree->excess--;
		return 0;
	}
	depth = find_frame(tree, name);
	if (!depth) {
		if (tree->inherited && !tree->depth)
			tree->inherited--;
		else
			note_fault(tree, REGION_UNMATCHED_END, name);
		return 0;
	}
	for (; tree->depth > depth; tree->depth--)
		if (innermost(tree))
			note_fault(tree, REGION_UNENDED, node_at(tree, innermost(tree))->name);
	node = innermost(tree);
	rc = node ? add_call(tree, node_at(tree, node), snapshot_at(tree, depth - 1)) : 0;
	if (rc < 0)
		return rc;
	tree->depth--;
	tree->uplink.block->innermost = innermost(tree);
	return 0;
}
