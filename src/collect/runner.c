/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/runner.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "collect/affinity.h"
#include "collect/child.h"
#include "collect/proc.h"
#include "collect/program.h"
#include "collect/spawner.h"

#define GRACE_NS (2 * NS_PER_S)
#define ORPHAN_ROUNDS 50
#define ORPHAN_ROUND_US 2000
/* Less than any second thread or child takes, and more than rusage's rounding. */
#define ONE_TASK_SLACK_NS 5000

struct runner {
	struct surroundings surroundings;
	struct child_report *report;
	struct spawner spawner;
	sigset_t awaited;
	int signals; /* polls readable when one of those is pending */
	off_t input_offset;
	int interrupt;
	VEC(struct pollfd) polled;

	/* Children that are not the command's doing: our parent's gift, or left by earlier runs. */
	pid_list strangers;

	pid_t pid; /* 0 unless a command is held or running */
	int gate;
	const char *name;
	bool child_changed;
	int sent; /* the last signal that we sent the command */
	int64_t kill_at_ns;
	struct outcome outcome;
};

int64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int runner_new(struct runner **out, struct error *err)
{
	struct runner *runner = mem_alloc(1, sizeof(*runner));

	surroundings_change(&runner->surroundings, &runner->awaited);
	/* Orphans come to us, so we learn what they used and whether they outlive the command. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	runner->gate = -1;
	runner->input_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
	runner->report = mmap(NULL, sizeof(*runner->report), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	runner->signals = signalfd(-1, &runner->awaited, SFD_CLOEXEC | SFD_NONBLOCK);
	if (runner->report == MAP_FAILED || runner->signals < 0) {
		int rc = error_set(err, -EIO, "cannot prepare to measure: %m");

		runner_free(runner);
		return rc;
	}
	*out = runner;
	return 0;
}

void runner_free(struct runner *runner)
{
	if (!runner)
		return;
	runner_cancel(runner);
	spawner_stop(&runner->spawner);
	if (runner->report != MAP_FAILED)
		munmap(runner->report, sizeof(*runner->report));
	if (runner->signals >= 0)
		close(runner->signals);
	vec_free(&runner->polled);
	vec_free(&runner->strangers);
	free(runner);
}

static int64_t timeval_ns(struct timeval time)
{
	return time.tv_sec * NS_PER_S + time.tv_usec * INT64_C(1000);
}

static void add_usage(struct outcome *outcome, const struct rusage *usage, int sign)
{
	outcome->user_ns += sign * timeval_ns(usage->ru_utime);
	outcome->system_ns += sign * timeval_ns(usage->ru_stime);
	outcome->context_switches += sign * (usage->ru_nvcsw + usage->ru_nivcsw);
}

static int collect_child(struct runner *runner, pid_t pid)
{
	struct outcome *outcome = &runner->outcome;
	struct rusage usage;
	int status = 0;

	if (wait4(pid, &status, 0, &usage) == pid && runner->pid &&
	    !pid_list_has(&runner->strangers, pid)) {
		add_usage(outcome, &usage, 1);
		if (outcome->max_rss_bytes < usage.ru_maxrss * INT64_C(1024))
			outcome->max_rss_bytes = usage.ru_maxrss * INT64_C(1024);
	}
	return status;
}

/* Collects ended children up to `but`. Returns `but` if it has ended, 0 if some live, else -1. */
static pid_t collect_ended(struct runner *runner, pid_t but)
{
	for (;;) {
		siginfo_t info = { 0 };

		if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) < 0)
			return -1;
		if (!info.si_pid || info.si_pid == but)
			return info.si_pid;
		collect_child(runner, info.si_pid);
	}
}

static pid_list list_survivors(struct runner *runner)
{
	pid_list children = { 0 }, survivors = { 0 };

	if (collect_ended(runner, 0) == 0)
		proc_own_children(&children);
	vec_each(child, &children)
		if (!pid_list_has(&runner->strangers, *child))
			vec_add(&survivors, *child);
	vec_free(&children);
	return survivors;
}

/*
 * A shell that we signalled leaves its children behind. They get the signal too, generation by
 * generation, unless they have left our process group as a daemon does.
 */
static void signal_orphans(struct runner *runner)
{
	pid_list told = { 0 };
	bool waiting = true;

	for (int round = 0; waiting && round < ORPHAN_ROUNDS; round++) {
		pid_list orphans = list_survivors(runner);

		waiting = false;
		vec_each(orphan, &orphans) {
			if (getpgid(*orphan) != getpgrp())
				continue;
			waiting = true;
			if (!pid_list_has(&told, *orphan) && kill(*orphan, runner->sent) == 0)
				vec_add(&told, *orphan);
		}
		vec_free(&orphans);
		if (waiting)
			usleep(ORPHAN_ROUND_US);
	}
	vec_free(&told);
}

/* The command is a zombie, so /proc still has its scheduler times. */
static void conclude(struct runner *runner)
{
	const struct child_report *report = runner->report;
	struct outcome *outcome = &runner->outcome;
	struct proc_schedstat before, times;
	pid_list survivors;
	bool timed;
	int status;

	outcome->end_ns = monotonic_ns();
	timed = proc_parse_schedstat(&before, report->schedstat) &&
		proc_schedstat(&times, runner->pid);
	status = collect_child(runner, runner->pid);
	outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	outcome->status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
	if (runner->sent)
		signal_orphans(runner);
	survivors = list_survivors(runner);
	outcome->nr_survivors = survivors.nr;
	vec_free(&survivors);
	/* rusage has the time of all its tasks, and schedstat that of the first. */
	outcome->one_task =
		timed && !outcome->nr_survivors &&
		llabs(outcome->user_ns + outcome->system_ns - times.run_ns) < ONE_TASK_SLACK_NS;
	if (outcome->one_task)
		outcome->wait_ns = times.wait_ns - before.wait_ns;
	/* The kernel carries the peak across an exec, which may itself add a little. */
	if (outcome->max_rss_bytes <= report->usage.ru_maxrss * INT64_C(1024) * 9 / 8)
		outcome->max_rss_bytes = 0;
	add_usage(outcome, &report->usage, -1);
	runner->pid = 0;
}

static void list_strangers(struct runner *runner)
{
	pid_list *strangers = &runner->strangers;

	/* If the last run ended with the spawner alone, no orphan can have come since. */
	if (strangers->nr == 1 && strangers->at[0] == runner->spawner.pid &&
	    !runner->outcome.nr_survivors)
		return;
	strangers->nr = 0;
	if (collect_ended(runner, 0) == 0)
		proc_own_children(strangers);
}

/* Returns the pid, or a negative errno. */
static pid_t fork_child(struct runner *runner, const struct launch *launch, int *gate)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return -errno;
	pid = child_fork(child_run,
			 &(struct child){ *launch, &runner->surroundings, runner->report, ends[1] },
			 ends[0]);
	if (pid < 0) {
		pid = -errno;
		close(ends[0]);
	}
	close(ends[1]);
	*gate = ends[0];
	return pid;
}

pid_t runner_fork(struct runner *runner, const struct launch *launch, struct error *err)
{
	/* A variable would stay in the spawner's environment. */
	bool often = launch->repeated && !launch->variable;
	struct affinity before;
	int gate = -1, rc = 0;
	pid_t pid;

	if (often && !runner->spawner.pid)
		spawner_start(&runner->spawner, &runner->surroundings, runner->report);

	list_strangers(runner);
	if (runner->input_offset >= 0)
		lseek(STDIN_FILENO, runner->input_offset, SEEK_SET);
	*runner->report = (struct child_report){ 0 };
	runner->outcome = (struct outcome){ 0 };
	runner->name = launch->argv[0];
	runner->sent = 0;
	runner->kill_at_ns = NEVER;

	pid = often ? spawner_spawn(&runner->spawner, launch, &gate) : -1;
	if (pid < 0)
		pid = fork_child(runner, launch, &gate);
	if (pid < 0)
		return error_set(err, pid, "cannot start %s: %s", runner->name, strerror(-pid));
	runner->pid = pid;
	runner->gate = gate;
	program_find(runner->report->program, sizeof(runner->report->program), runner->name);
	runner->outcome.guarded = program_is_guarded(runner->report->program);
	if (launch->cpus.nr && affinity_narrow(pid, &launch->cpus, &before) < 0) {
		runner_cancel(runner);
		rc = error_set(
			err, -EINVAL,
			"cannot keep %s on that core type: our cpuset has none of its CPUs. Leave out --core.",
			runner->name);
	}
	return rc < 0 ? rc : pid;
}

static void close_gate(struct runner *runner)
{
	close(runner->gate);
	runner->gate = -1;
}

static void wait_for_end(struct runner *runner)
{
	while (runner->pid)
		runner_wait(runner, NULL, 0, NEVER);
}

int runner_release(struct runner *runner, struct error *err)
{
	struct outcome *outcome = &runner->outcome;
	char byte = 0;

	runner->report->start_ns = monotonic_ns();
	/* The child's end of the gate closes when it execs or exits. */
	if (send(runner->gate, &byte, 1, MSG_NOSIGNAL) == 1)
		TEMP_FAILURE_RETRY(recv(runner->gate, &byte, 1, 0));
	close_gate(runner);
	outcome->start_ns = runner->report->start_ns;
	outcome->exec_errno = runner->report->exec_errno;
	if (!outcome->exec_errno)
		return 0;
	wait_for_end(runner);
	return program_explain(runner->name, outcome, err);
}

static void send_signal(struct runner *runner, int signal)
{
	kill(runner->pid, signal);
	runner->sent = signal;
}

/* Waits for that long, or for ever if it is NULL. Returns whether there was one. */
static bool take_signal(struct runner *runner, const struct timespec *patience)
{
	siginfo_t info;
	int signal = sigtimedwait(&runner->awaited, &info, patience);
	bool typed;

	runner->child_changed |= signal == SIGCHLD;
	if (signal < 0 || signal == SIGCHLD)
		return signal > 0;
	if (!runner->interrupt)
		runner->interrupt = signal;
	/* The terminal has sent Ctrl-C to the whole group; twice means more to some. */
	typed = info.si_code == SI_KERNEL && signal != SIGHUP;
	if (runner->pid && !(typed && getpgid(runner->pid) == getpgrp()))
		send_signal(runner, signal);
	return true;
}

static void take_signals(struct runner *runner)
{
	while (take_signal(runner, &(struct timespec){ 0 }))
		continue;
}

/* Returns whether one of `fds` is ready. */
static bool poll_once(struct runner *runner, struct pollfd *fds, size_t nr_fds,
		      const struct timespec *patience)
{
	bool ready = false;

	runner->polled.nr = 0;
	for (size_t i = 0; i < nr_fds; i++)
		vec_add(&runner->polled, (struct pollfd){ fds[i].fd, fds[i].events, 0 });
	vec_add(&runner->polled, (struct pollfd){ runner->signals, POLLIN, 0 });
	ppoll(runner->polled.at, runner->polled.nr, patience, NULL);
	if (vec_last(&runner->polled)->revents)
		take_signals(runner);
	for (size_t i = 0; i < nr_fds; i++) {
		fds[i].revents = runner->polled.at[i].revents;
		ready |= fds[i].revents != 0;
	}
	return ready;
}

/* The same, but where there is nothing to poll it sleeps in a cheaper way. */
static bool sleep_once(struct runner *runner, struct pollfd *fds, size_t nr_fds, int64_t until_ns)
{
	int64_t left_ns = until_ns - monotonic_ns();
	struct timespec left = { 0 }, *patience = until_ns == NEVER ? NULL : &left;

	if (left_ns > 0)
		left = (struct timespec){ left_ns / NS_PER_S, left_ns % NS_PER_S };
	for (size_t i = 0; i < nr_fds; i++) {
		if (fds[i].fd >= 0)
			return poll_once(runner, fds, nr_fds, patience);
		fds[i].revents = 0;
	}
	take_signal(runner, patience);
	return false;
}

enum wake runner_wait(struct runner *runner, struct pollfd *fds, size_t nr_fds, int64_t deadline_ns)
{
	bool ready = false;

	for (bool slept = false;; slept = true) {
		int64_t until_ns = deadline_ns;

		if (runner->child_changed) {
			runner->child_changed = false;
			if (collect_ended(runner, runner->pid) > 0) {
				conclude(runner);
				return WAKE_ENDED;
			}
		}
		if (runner->interrupt && !runner->pid)
			return WAKE_SIGNAL;
		if (runner->pid && runner->kill_at_ns <= monotonic_ns()) {
			send_signal(runner, SIGKILL);
			runner->kill_at_ns = NEVER;
		}
		if (ready)
			return WAKE_READY;
		if (slept && deadline_ns <= monotonic_ns())
			return WAKE_DEADLINE;
		if (runner->pid && runner->kill_at_ns < until_ns)
			until_ns = runner->kill_at_ns;
		ready = sleep_once(runner, fds, nr_fds, until_ns);
	}
}

void runner_terminate(struct runner *runner)
{
	if (!runner->pid || runner->kill_at_ns != NEVER)
		return;
	send_signal(runner, SIGTERM);
	runner->kill_at_ns = monotonic_ns() + GRACE_NS;
}

void runner_cancel(struct runner *runner)
{
	if (runner->gate >= 0) {
		close_gate(runner);
		spawner_stop(&runner->spawner);
	}
	runner_terminate(runner);
	wait_for_end(runner);
}

int runner_run(struct runner *runner, const struct launch *launch, struct error *err)
{
	int rc = runner_fork(runner, launch, err);

	if (rc > 0)
		rc = runner_release(runner, err);
	wait_for_end(runner);
	return rc;
}

const struct outcome *runner_outcome(const struct runner *runner)
{
	return &runner->outcome;
}

int runner_interrupted(struct runner *runner)
{
	take_signals(runner);
	return runner->interrupt;
}

bool runner_input_is_stream(const struct runner *runner)
{
	struct stat input;

	return runner->input_offset < 0 && fstat(STDIN_FILENO, &input) == 0 &&
	       (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode));
}
