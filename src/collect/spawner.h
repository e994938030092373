/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A small process that starts commands as our children, for when there are many: a fork costs half
 * as much as a whole run of /bin/true. Sharing our own memory with the child would be as quick,
 * but the kernel would count all of it towards the command's peak (exec_mmap).
 */
#ifndef CPUPERF_COLLECT_SPAWNER_H
#define CPUPERF_COLLECT_SPAWNER_H

#include "collect/child.h"

/* All zero is not running. */
struct spawner {
	pid_t pid;
	int channel;
};

/* It is a copy of this process as it is now. If it cannot start, spawner_spawn() fails. */
void spawner_start(struct spawner *spawner, const struct surroundings *surroundings,
		   struct child_report *report);

/* Ends it, and any child that is still held. */
void spawner_stop(struct spawner *spawner);

/*
 * Returns the pid of a child that is held in child_run(), or -1. *gate, which the caller closes,
 * takes the byte that releases it, and gives one back when it has exec'd or exited.
 */
pid_t spawner_spawn(struct spawner *spawner, const struct launch *launch, int *gate);

#endif
