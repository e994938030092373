/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens, reads and closes the default software events on a waiting child, N times. */
#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NR_EVENTS 4

static void open_group(int fds[NR_EVENTS], pid_t pid)
{
	for (int i = 0; i < NR_EVENTS; i++) {
		struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
						.size = sizeof(attr),
						.config = PERF_COUNT_SW_TASK_CLOCK + i,
						.disabled = i == 0,
						.inherit = 1,
						.exclude_kernel = geteuid() != 0 };

		fds[i] = (int)syscall(SYS_perf_event_open, &attr, pid, -1, i ? fds[0] : -1, 0);
		if (fds[i] < 0)
			err(1, "perf_event_open");
	}
}

int main(int argc, char **argv)
{
	int gate[2], kept[NR_EVENTS], fds[NR_EVENTS];
	uint64_t count;
	pid_t child;

	if (argc != 2 || pipe(gate) < 0 || (child = fork()) < 0)
		errx(1, "usage: opens N");
	if (child == 0) {
		close(gate[1]);
		return read(gate[0], &count, 1) != 0;
	}
	/* Without one that stays open, the kernel would patch its own code every time. */
	open_group(kept, child);
	for (long n = strtol(argv[1], NULL, 10); n > 0; n--) {
		open_group(fds, child);
		if (read(fds[0], &count, sizeof(count)) < 0)
			err(1, "read");
		for (int i = NR_EVENTS; i-- > 0;)
			close(fds[i]);
	}
	return 0;
}
