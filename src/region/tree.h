/* SPDX-License-Identifier: MIT */
/* One thread's open regions, and the sums of its finished ones in its block. */
#ifndef CPUPERF_REGION_TREE_H
#define CPUPERF_REGION_TREE_H

#include "region/uplink.h"

#define TREE_SLOTS (2 * REGION_MAX_NODES)

struct tree_frame {
	uint32_t node; /* from 1; 0 for a region that is not measured */
	uint32_t hash; /* of its name */
};

/* All zero, but for an open uplink and the snapshots, is a thread outside any region. */
struct tree {
	struct uplink uplink;
	uint64_t *snapshots; /* one for each frame */
	uint64_t excess; /* open regions beyond the deepest frame */
	uint64_t inherited; /* regions that were open before this tree, as at a fork */
	uint32_t depth;
	struct tree_frame frames[REGION_MAX_DEPTH];
	uint16_t slots[TREE_SLOTS]; /* nodes, by the hash of name and parent */
};

/* These fail only if the counters cannot be read. A misplaced marker is noted in the block. */
int cpuperf_tree_begin(struct tree *tree, const char *name);
int cpuperf_tree_end(struct tree *tree, const char *name);

#endif
