/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define STACK_WORDS 8192

/*
 * Whatever the child has resident counts toward the command's peak memory (exec_mmap), and each
 * place that it touches in a file brings in 64 KiB or more. So it keeps to this file and to one
 * function of the C library, which it reaches without the PLT.
 */
static long (*const volatile call)(long number, ...) = syscall;

void surroundings_change(struct surroundings *before, sigset_t *awaited)
{
	struct sigaction hangup;
	sigset_t blocked;

	/* With CHLD ignored, the kernel would discard the command's exit status. */
	before->ignores_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
	sigemptyset(awaited);
	sigaddset(awaited, SIGCHLD);
	sigaddset(awaited, SIGINT);
	sigaddset(awaited, SIGQUIT);
	sigaddset(awaited, SIGTERM);
	/* Respect nohup. An ignored INT is no such wish: shells do that to any background job. */
	sigaction(SIGHUP, NULL, &hangup);
	if (hangup.sa_handler != SIG_IGN)
		sigaddset(awaited, SIGHUP);
	blocked = *awaited;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &before->mask);

	getrlimit64(RLIMIT_NOFILE, &before->files);
	setrlimit64(RLIMIT_NOFILE,
		    &(struct rlimit64){ before->files.rlim_max, before->files.rlim_max });
}

static void restore(const struct surroundings *surroundings)
{
	if (surroundings->ignores_children)
		signal(SIGCHLD, SIG_IGN);
	call(SYS_prlimit64, 0, RLIMIT_NOFILE, &surroundings->files, NULL);
	call(SYS_rt_sigprocmask, SIG_SETMASK, &surroundings->mask, NULL, (size_t)(_NSIG / 8));
}

static bool discard_output(void)
{
	long null = call(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY | O_CLOEXEC);

	return null >= 0 && call(SYS_dup2, null, STDOUT_FILENO) >= 0 &&
	       call(SYS_dup2, null, STDERR_FILENO) >= 0;
}

static void note_start(struct child_report *report, long schedstat)
{
	struct timespec now;

	if (schedstat >= 0)
		call(SYS_pread64, schedstat, report->schedstat, sizeof(report->schedstat) - 1, 0L);
	call(SYS_getrusage, RUSAGE_SELF, &report->usage);
	call(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
	report->start_ns = now.tv_sec * NS_PER_S + now.tv_nsec;
}

void child_run(struct child *child)
{
	const struct launch *launch = &child->launch;
	struct child_report *report = child->report;
	long schedstat = -1;
	int failure = 0;
	char go;

	if ((launch->discard_output && !discard_output()) ||
	    (launch->variable && putenv(launch->variable) != 0))
		failure = errno;
	if (launch->scheduler_times)
		schedstat =
			call(SYS_openat, AT_FDCWD, "/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
	/* The only way to take the command along if we are killed outright. */
	call(SYS_prctl, PR_SET_PDEATHSIG, (long)SIGKILL);
	if (call(SYS_read, child->gate, &go, sizeof(go)) != 1)
		_exit(EXIT_FAILURE);
	if (!failure) {
		restore(child->surroundings);
		note_start(report, schedstat);
		call(SYS_execve, report->program, launch->argv, environ);
		/* It knows what to do about a script with no #! line, and which error to give. */
		execvp(launch->argv[0], launch->argv);
		failure = errno;
	}
	report->exec_errno = failure;
	_exit(EXIT_FAILURE);
}

static int announce(void *context)
{
	struct child *child = context;
	pid_t pid = (pid_t)call(SYS_getpid);

	call(SYS_write, child->gate, &pid, sizeof(pid));
	child_run(child);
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
static void lend_memory(struct child *child)
{
	size_t nr = stack_words(child->launch.argv);
	void *stack[nr];
	char done = 0;

	clone(announce, stack + nr, CLONE_VM | CLONE_VFORK | CLONE_PARENT | SIGCHLD, child);
	call(SYS_write, child->gate, &done, sizeof(done));
}

void child_serve(struct child *child)
{
	long size;

	/* A single byte was meant for a child that was killed while it was held. */
	while ((size = call(SYS_read, child->gate, &child->launch, sizeof(child->launch))) > 0)
		if (size == sizeof(child->launch))
			lend_memory(child);
	_exit(0);
}

pid_t child_fork(void (*live)(struct child *), struct child *child, int our_end)
{
	pid_t pid = (pid_t)call(SYS_clone, (long)SIGCHLD, NULL, NULL, NULL, NULL);

	if (pid == 0) {
		call(SYS_close, our_end);
		live(child);
	}
	return pid;
}
