/* SPDX-License-Identifier: MIT */
/* One thread's connection to the tool, and the counters that it was told to open. */
#ifndef CPUPERF_REGION_UPLINK_H
#define CPUPERF_REGION_UPLINK_H

#include "region/protocol.h"

struct uplink_group {
	const struct region_event *wanted; /* the leader, in the block */
	int fd; /* of the leader; the tool keeps the others open */
	struct perf_event_mmap_page **pages; /* NULL unless rdpmc can read every member */
	uint64_t *words; /* in the snapshot */
};

struct uplink {
	int socket;
	struct region_block *block;
	struct uplink_group *groups;
	size_t nr_groups;
	/* Read first: on a hybrid CPU, the clock of the core type that it was last on. Or NULL. */
	const struct uplink_group *home;
	uint64_t *snapshot; /* of the last read */
};

/* These return 0 or a negative errno. Close the uplink even if it failed to open. A read gives
 * -EBADF once the program has closed our descriptors, or the tool its end. */
int cpuperf_uplink_open(struct uplink *uplink, const char *key);
int cpuperf_uplink_read(struct uplink *uplink);

/* A forked child has copies of the descriptors, but not of the events' pages. */
void cpuperf_uplink_close(struct uplink *uplink, bool forked);

#endif
