/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/spawner.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK_WORDS 8192

struct order {
	struct launch launch;
	const struct surroundings *surroundings;
	struct child_report *report;
	int channel;
};

static int start_child(void *context)
{
	const struct order *order = context;
	pid_t pid = getpid();

	send(order->channel, &pid, sizeof(pid), MSG_NOSIGNAL);
	child_run(&order->launch, order->surroundings, order->channel, order->report);
}

/* For a script with no #! line, execvp() copies the arguments to the stack. */
static size_t stack_words(char *const *argv)
{
	size_t nr = STACK_WORDS;

	while (*argv++)
		nr++;
	return nr;
}

/* The child borrows our memory, and we sleep, until it execs or exits. */
static void lend_memory(struct order *order)
{
	size_t nr = stack_words(order->launch.argv);
	void *stack[nr];

	clone(start_child, stack + nr, CLONE_VM | CLONE_VFORK | CLONE_PARENT | SIGCHLD, order);
	send(order->channel, "", 1, MSG_NOSIGNAL);
}

static _Noreturn void serve(struct order *order)
{
	ssize_t size;

	/* A single byte was meant for a child that was killed while it was held. */
	while ((size = TEMP_FAILURE_RETRY(
			recv(order->channel, &order->launch, sizeof(order->launch), 0))) > 0)
		if (size == sizeof(order->launch))
			lend_memory(order);
	_exit(0);
}

void spawner_start(struct spawner *spawner, const struct surroundings *surroundings,
		   struct child_report *report)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return;
	pid = fork();
	if (pid == 0) {
		close(ends[0]);
		serve(&(struct order){
			.surroundings = surroundings, .report = report, .channel = ends[1] });
	}
	close(ends[1]);
	if (pid < 0)
		close(ends[0]);
	else
		*spawner = (struct spawner){ pid, ends[0] };
}

void spawner_stop(struct spawner *spawner)
{
	if (!spawner->pid)
		return;
	/* Another child may have a copy of our end, so closing it is not enough. */
	shutdown(spawner->channel, SHUT_RDWR);
	close(spawner->channel);
	waitpid(spawner->pid, NULL, 0);
	spawner->pid = 0;
}

pid_t spawner_spawn(struct spawner *spawner, const struct launch *launch, int *gate)
{
	pid_t pid;

	if (!spawner->pid || (*gate = fcntl(spawner->channel, F_DUPFD_CLOEXEC, 0)) < 0)
		return -1;
	if (send(*gate, launch, sizeof(*launch), MSG_NOSIGNAL) > 0 &&
	    TEMP_FAILURE_RETRY(recv(*gate, &pid, sizeof(pid), 0)) == sizeof(pid))
		return pid;
	close(*gate);
	return -1;
}
