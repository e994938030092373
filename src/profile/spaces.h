/* SPDX-License-Identifier: GPL-2.0-only */
/* What code each process has mapped where, at the moment of the record being read. */
#ifndef CPUPERF_PROFILE_SPACES_H
#define CPUPERF_PROFILE_SPACES_H

#include "profile/module.h"
#include "profile/pairs.h"

/* All zero is empty. */
struct spaces {
	struct pairs pids;
	VEC(struct space) spaces; /* by the pid's number */
};

void spaces_free(struct spaces *spaces);

/* It replaces whatever it overlaps. */
void spaces_map(struct spaces *spaces, int pid, struct mapping mapping);
void spaces_fork(struct spaces *spaces, int parent, int child);
void spaces_exec(struct spaces *spaces, int pid);

/* NULL if there is no code there. It lasts until the next change. */
const struct mapping *spaces_find(struct spaces *spaces, int pid, uint64_t address);

/* These add the mappings of a running thread's process, or of all, as far as they can be read. */
void spaces_read(struct spaces *spaces, int tid, struct modules *modules);
void spaces_read_all(struct spaces *spaces, struct modules *modules);

#endif
