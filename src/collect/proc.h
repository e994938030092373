/* SPDX-License-Identifier: GPL-2.0-only */
/* What /proc says about tasks, any of which may end at any moment. */
#ifndef CPUPERF_COLLECT_PROC_H
#define CPUPERF_COLLECT_PROC_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/mem.h"

typedef VEC(pid_t) pid_list;

struct proc_stat {
	char name[64];
	bool ended; /* only a zombie is left */
	int64_t user_ticks, system_ticks;
};

/* Since the thread began. */
struct proc_schedstat {
	int64_t run_ns, wait_ns;
};

/* These return false if there is no such task. */
bool proc_stat(struct proc_stat *stat, pid_t id, bool whole_process);
bool proc_schedstat(struct proc_schedstat *stat, pid_t pid); /* of its first thread */
bool proc_parse_schedstat(struct proc_schedstat *stat, const char *text);

/* The process of a thread, or 0. */
pid_t proc_process_of(pid_t tid);

/* These append to the list. */
void proc_processes(pid_list *list);
void proc_threads(pid_list *list, pid_t pid);
void proc_own_children(pid_list *list);

/* Closes our descriptors, but for perf events and `kept`. */
void proc_close_all_but_counters(int kept);

bool pid_list_has(const pid_list *list, pid_t pid);

#endif
