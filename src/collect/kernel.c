/* SPDX-License-Identifier: GPL-2.0-only */
/* Built against libperf's internal headers, since its public ones hide descriptors and rings. */
#include "collect/kernel.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <internal/evsel.h>
#include <internal/mmap.h>
#include <internal/xyarray.h>
#include <perf/cpumap.h>
#include <perf/evsel.h>
#include <perf/mmap.h>
#include <perf/threadmap.h>

/* libperf passes no flags to perf_event_open, so its call is compiled to come here for them. */
static unsigned long open_flags;

long kernel_syscall(long number, ...);

long kernel_syscall(long number, ...)
{
	struct perf_event_attr *attr;
	int task, cpu, leader;
	va_list args;

	va_start(args, number);
	attr = va_arg(args, struct perf_event_attr *);
	task = va_arg(args, int);
	cpu = va_arg(args, int);
	leader = va_arg(args, int);
	va_end(args);
	return syscall(number, attr, task, cpu, leader, open_flags);
}

static struct perf_cpu_map *cpu_map_of(int cpu)
{
	struct perf_cpu_map *map = perf_cpu_map__alloc(1);

	if (map)
		RC_CHK_ACCESS(map)->map[0].cpu = cpu;
	return map;
}

int kernel_open(struct perf_evsel **out, const struct perf_event_attr *attr, struct place place,
		struct perf_evsel *leader)
{
	/* The caller's headers may know a shorter or longer attr than libperf's. */
	struct perf_event_attr padded = { 0 };
	struct perf_thread_map *threads = perf_thread_map__new_array(1, &place.task);
	struct perf_cpu_map *cpus = cpu_map_of(place.cpu);
	struct perf_evsel *event;
	int rc = -ENOMEM;

	memcpy(&padded, attr, PERF_ATTR_SIZE_VER5);
	padded.size = PERF_ATTR_SIZE_VER5;
	event = perf_evsel__new(&padded);
	if (event && cpus && threads) {
		if (leader)
			event->leader = leader;
		open_flags = PERF_FLAG_FD_CLOEXEC | (place.is_cgroup ? PERF_FLAG_PID_CGROUP : 0);
		rc = perf_evsel__open(event, cpus, threads);
	}
	perf_thread_map__put(threads);
	if (rc < 0) {
		perf_cpu_map__put(cpus);
		perf_evsel__delete(event);
		return rc;
	}
	event->cpus = cpus;
	*out = event;
	return 0;
}

void kernel_close(struct perf_evsel *event)
{
	if (!event)
		return;
	perf_evsel__munmap(event);
	perf_evsel__close(event);
	perf_cpu_map__put(event->cpus);
	perf_evsel__delete(event);
}

int kernel_fd(struct perf_evsel *event)
{
	return *(int *)__xyarray__entry(event->fd, 0, 0);
}

int kernel_enable(struct perf_evsel *event, bool on)
{
	return (on ? perf_evsel__enable(event) : perf_evsel__disable(event)) ? -errno : 0;
}

int kernel_map(struct perf_evsel *event, unsigned pages)
{
	struct perf_mmap *ring;

	libperf_init(NULL); /* It learns the page size here. */
	if (perf_evsel__mmap(event, (int)pages))
		return -errno;
	/* libperf reads no ring with 0 references, and unmaps an empty one with 1. */
	ring = __xyarray__entry(event->mmap, 0, 0);
	refcount_set(&ring->refcnt, 2);
	return 0;
}

void kernel_drain(struct perf_evsel *event,
		  void (*take)(void *context, const struct perf_event_header *record),
		  void *context)
{
	struct perf_mmap *ring = __xyarray__entry(event->mmap, 0, 0);
	const void *record;
	u64 end;

	if (perf_mmap__read_init(ring) < 0)
		return;
	/* libperf would follow the head for as long as the kernel keeps writing. */
	end = ring->end;
	while (ring->prev < end && (record = perf_mmap__read_event(ring))) {
		take(context, record);
		perf_mmap__consume(ring);
	}
}
