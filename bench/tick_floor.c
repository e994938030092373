/* SPDX-License-Identifier: GPL-2.0-only */
/* A bare read loop: eight software events on every CPU, summed and written every 10 ms. */
#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NR_EVENTS 8
#define MAX_CPUS 8192
#define TICK_NS 10000000
#define NS_PER_S 1000000000

static int open_group(int cpu)
{
	int leader = -1;

	for (int config = 0; config < NR_EVENTS; config++) {
		struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
						.size = sizeof(attr),
						.config = config,
						.read_format = PERF_FORMAT_GROUP };
		int fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, leader, 0);

		if (fd < 0)
			err(1, "perf_event_open");
		if (leader < 0)
			leader = fd;
	}
	return leader;
}

static void print_sums(const int *leaders, long nr_cpus)
{
	uint64_t sums[NR_EVENTS] = { 0 }, values[1 + NR_EVENTS];

	for (long cpu = 0; cpu < nr_cpus; cpu++) {
		if (read(leaders[cpu], values, sizeof(values)) != sizeof(values))
			err(1, "read");
		for (int i = 0; i < NR_EVENTS; i++)
			sums[i] += values[1 + i];
	}
	for (int i = 0; i < NR_EVENTS; i++)
		printf("%" PRIu64 "\n", sums[i]);
	fflush(stdout);
}

int main(int argc, char **argv)
{
	static int leaders[MAX_CPUS];
	long nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	struct timespec due;

	if (argc != 2)
		errx(1, "usage: tick_floor TICKS");
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		leaders[cpu] = open_group(cpu);
	clock_gettime(CLOCK_MONOTONIC, &due);
	for (long ticks = strtol(argv[1], NULL, 10); ticks > 0; ticks--) {
		due.tv_sec += (due.tv_nsec + TICK_NS) / NS_PER_S;
		due.tv_nsec = (due.tv_nsec + TICK_NS) % NS_PER_S;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
		print_sums(leaders, nr_cpus);
	}
	return 0;
}
