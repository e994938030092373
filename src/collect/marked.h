/* SPDX-License-Identifier: GPL-2.0-only */
/* The tool's end of one thread that marks regions: see region/protocol.h. */
#ifndef CPUPERF_COLLECT_MARKED_H
#define CPUPERF_COLLECT_MARKED_H

#include "collect/bank.h"
#include "collect/tools.h"
#include "region/protocol.h"

/* A group that every marked thread opens, as the tool has it open for the whole command. */
struct marked_group {
	const struct group *group;
	size_t first_event, first_word;
};

/* What every marked thread is handed, and where its figures go. */
struct marked_plan {
	VEC(struct marked_group) groups;
	uint32_t nr_events, nr_words;
	const tool_list *tools;
	unsigned pass;
	bool per_thread;
};

struct marked_node {
	const char *path; /* outer/inner */
	uint64_t *mark; /* the calls, then the sums, as last collected */
};

/* All zero, but for the socket, is a thread that has just connected. */
struct marked {
	int socket;
	size_t index; /* in its owner's list */
	struct region_message hello;
	struct region_block *block; /* which the program may have overwritten with anything */
	size_t block_size;
	VEC(int) events;
	VEC(struct marked_node) nodes;
	uint64_t *mark; /* a snapshot of its groups, as last collected */
	bool started;
	struct arena arena;
};

/* Takes the groups that the bank has on tasks. It borrows them. */
void marked_plan_init(struct marked_plan *plan, const struct bank *bank);

/* Answers its HELLO. */
int marked_greet(struct marked *thread, const struct marked_plan *plan);

/* Enables the groups whose events it has sent, and lets it go on. */
int marked_start(struct marked *thread, const struct marked_plan *plan);

/* Adds the regions that it has finished since the last call to their scopes. */
void marked_collect_regions(struct marked *thread, const struct marked_plan *plan,
			    struct counts *counts);

/* Adds what its hardware groups have gained since the last call, in regions or not. */
void marked_collect_total(struct marked *thread, const struct marked_plan *plan,
			  struct scope *total);

void marked_close(struct marked *thread);

#endif
