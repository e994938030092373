/* SPDX-License-Identifier: GPL-2.0-only */
/* One event open in the kernel, on one CPU or task. This is the only way into libperf. */
#ifndef CPUPERF_COLLECT_KERNEL_H
#define CPUPERF_COLLECT_KERNEL_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/types.h>

struct perf_evsel;

/* As perf_event_open(2) takes them: -1 is any CPU or any task, and task 0 is the caller. */
struct place {
	int cpu;
	pid_t task;
	bool is_cgroup; /* `task` is the descriptor of a cgroup's directory */
};

/* `leader` is NULL, or open at the same place. Returns the kernel's errno. It is close-on-exec. */
int kernel_open(struct perf_evsel **out, const struct perf_event_attr *attr, struct place place,
		struct perf_evsel *leader);
void kernel_close(struct perf_evsel *event);

/* For reading a whole group at once, polling, and ioctls that libperf lacks. */
int kernel_fd(struct perf_evsel *event);

/* Starts or stops the event; a leader takes its group along. */
int kernel_enable(struct perf_evsel *event, bool on);

/* Gives a sampling event a ring of `pages`, a power of two. */
int kernel_map(struct perf_evsel *event, unsigned pages);

/* Hands over, in order, every record that is in the ring now. Each lasts only for the call. */
void kernel_drain(struct perf_evsel *event,
		  void (*take)(void *context, const struct perf_event_header *record),
		  void *context);

#endif
