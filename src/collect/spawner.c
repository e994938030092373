/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/spawner.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

void spawner_start(struct spawner *spawner, const struct surroundings *surroundings,
		   struct child_report *report)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return;
	pid = child_fork(
		child_serve,
		&(struct child){ .surroundings = surroundings, .report = report, .gate = ends[1] },
		ends[0]);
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
