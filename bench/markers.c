/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Prints the nanoseconds that a pair of markers takes, and then two bare reads of a group of the
 * four usual software events. Each is the best of many short rounds, taken in turn.
 */
#include <cpuperf.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 500
#define PAIRS 200

static const int events[] = { PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_PAGE_FAULTS,
			      PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS };

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static int open_group(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.exclude_kernel = 1,
					.read_format = PERF_FORMAT_GROUP |
						       PERF_FORMAT_TOTAL_TIME_ENABLED |
						       PERF_FORMAT_TOTAL_TIME_RUNNING };
	int leader = -1;

	for (size_t i = 0; i < sizeof(events) / sizeof(*events); i++) {
		int fd;

		attr.config = events[i];
		attr.disabled = i == 0;
		fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);
		if (fd < 0) {
			perror("perf_event_open");
			exit(1);
		}
		leader = i ? leader : fd;
	}
	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	return leader;
}

int main(void)
{
	double markers_ns = INFINITY, reads_ns = INFINITY;
	int group = open_group();
	uint64_t words[16];

	for (int round = 0; round < ROUNDS; round++) {
		double start = now_ns(), middle;

		for (int i = 0; i < PAIRS; i++) {
			cpuperf_begin("solve");
			cpuperf_end("solve");
		}
		middle = now_ns();
		for (int i = 0; i < 2 * PAIRS; i++)
			if (read(group, words, sizeof(words)) < 0)
				return 1;
		reads_ns = fmin(reads_ns, now_ns() - middle);
		markers_ns = fmin(markers_ns, middle - start);
	}
	printf("%.2f %.2f\n", markers_ns / PAIRS, reads_ns / PAIRS);
	return 0;
}
