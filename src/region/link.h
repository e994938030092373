/* SPDX-License-Identifier: MIT */
/* One thread's connection to the tool, and the counters that it was told to open. */
#ifndef CPUPERF_REGION_LINK_H
#define CPUPERF_REGION_LINK_H

#include "region/protocol.h"

struct link_event {
	int fd; /* of a leader; the tool keeps the others open */
	struct perf_event_mmap_page *page; /* NULL unless rdpmc may read the whole group */
};

struct link {
	int socket;
	struct region_block *block;
	struct link_event *events;
};

/* These return 0 or a negative errno. Close the link even if it failed to open. A read gives
 * -EBADF once the program has closed our descriptors, or the tool its end. */
int cpuperf_link_open(struct link *link, const char *key);
int cpuperf_link_read(const struct link *link, uint64_t *snapshot);

/* A forked child has copies of the descriptors, but not of the events' pages. */
void cpuperf_link_close(struct link *link, bool forked);

#endif
