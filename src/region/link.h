/* SPDX-License-Identifier: MIT */
/* One thread's connection to the tool, and the counters that it was told to open. */
#ifndef CPUPERF_REGION_LINK_H
#define CPUPERF_REGION_LINK_H

#include "region/protocol.h"

struct link_group {
	const struct region_event *wanted; /* the leader, in the block */
	int fd; /* of the leader; the tool keeps the others open */
	struct perf_event_mmap_page **pages; /* NULL unless rdpmc can read every member */
	uint64_t *words; /* in the snapshot */
};

struct link {
	int socket;
	struct region_block *block;
	struct link_group *groups;
	size_t nr_groups;
	const struct link_group *home; /* the clock of the core type that it was last on; or NULL */
	uint64_t *snapshot; /* of the last read */
};

/* These return 0 or a negative errno. Close the link even if it failed to open. A read gives
 * -EBADF once the program has closed our descriptors, or the tool its end. */
int cpuperf_link_open(struct link *link, const char *key);
int cpuperf_link_read(struct link *link);

/* A forked child has copies of the descriptors, but not of the events' pages. */
void cpuperf_link_close(struct link *link, bool forked);

#endif
