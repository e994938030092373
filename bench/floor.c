/* SPDX-License-Identifier: GPL-2.0-only */
/* The least that a counting tool can do: fork, open eight software events, wait, read, print. */
#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define NR_EVENTS 8

static int open_event(int config, pid_t pid)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = config,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
		.exclude_kernel = geteuid() != 0,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, pid, -1, -1, 0);

	if (fd < 0)
		err(1, "perf_event_open");
	return fd;
}

int main(int argc, char **argv)
{
	int gate[2], fds[NR_EVENTS];
	uint64_t count;
	pid_t child;

	if (argc < 2)
		errx(1, "usage: floor COMMAND...");
	if (pipe(gate) < 0)
		err(1, "pipe");
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (child == 0) {
		close(gate[1]);
		if (read(gate[0], &count, 1) == 0)
			execvp(argv[1], argv + 1);
		err(1, "%s", argv[1]);
	}
	for (int i = 0; i < NR_EVENTS; i++)
		fds[i] = open_event(i, child);
	close(gate[1]);
	waitpid(child, NULL, 0);
	for (int i = 0; i < NR_EVENTS; i++)
		if (read(fds[i], &count, sizeof(count)) == sizeof(count))
			fprintf(stderr, "%" PRIu64 "\n", count);
	return 0;
}
