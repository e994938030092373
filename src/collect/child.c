/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static const int changed_signals[NR_CHANGED_SIGNALS] = { SIGPIPE, SIGXFSZ, SIGCHLD };

void surroundings_change(struct surroundings *before, sigset_t *blocked)
{
	struct sigaction hangup;

	/* With CHLD ignored, the kernel would discard the command's exit status. */
	for (int i = 0; i < NR_CHANGED_SIGNALS; i++) {
		struct sigaction action = { .sa_handler = changed_signals[i] == SIGCHLD ? SIG_DFL :
											  SIG_IGN };

		sigaction(changed_signals[i], &action, &before->actions[i]);
	}
	sigemptyset(blocked);
	sigaddset(blocked, SIGCHLD);
	sigaddset(blocked, SIGINT);
	sigaddset(blocked, SIGQUIT);
	sigaddset(blocked, SIGTERM);
	/* Respect nohup. An ignored INT is no such wish: shells do that to any background job. */
	sigaction(SIGHUP, NULL, &hangup);
	if (hangup.sa_handler != SIG_IGN)
		sigaddset(blocked, SIGHUP);
	sigprocmask(SIG_BLOCK, blocked, &before->mask);

	getrlimit(RLIMIT_NOFILE, &before->files);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){ before->files.rlim_max, before->files.rlim_max });
}

static void restore(const struct surroundings *surroundings)
{
	for (int i = 0; i < NR_CHANGED_SIGNALS; i++)
		sigaction(changed_signals[i], &surroundings->actions[i], NULL);
	setrlimit(RLIMIT_NOFILE, &surroundings->files);
	sigprocmask(SIG_SETMASK, &surroundings->mask, NULL);
}

static bool discard_output(void)
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	return null >= 0 && dup2(null, STDOUT_FILENO) >= 0 && dup2(null, STDERR_FILENO) >= 0;
}

void child_run(const struct launch *launch, const struct surroundings *surroundings, int gate,
	       struct child_report *report)
{
	bool ready = (!launch->discard_output || discard_output()) &&
		     (!launch->variable || putenv(launch->variable) == 0);
	int failure = errno;
	char go;

	/* The only way to take the command along if we are killed outright. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (recv(gate, &go, 1, 0) != 1)
		_exit(EXIT_FAILURE);
	if (ready) {
		if (launch->scheduler_times)
			proc_schedstat(&report->schedstat, 0);
		restore(surroundings);
		getrusage(RUSAGE_SELF, &report->usage);
		report->start_ns = monotonic_ns();
		execvp(launch->argv[0], launch->argv);
		failure = errno;
	}
	report->exec_errno = failure;
	_exit(EXIT_FAILURE);
}

static bool is_in_path(const char *name)
{
	const char *path = getenv("PATH");
	char *copy = mem_strdup(path ? path : "/bin:/usr/bin"), *rest = copy;
	bool found = false;

	for (const char *folder; !found && (folder = strsep(&rest, ":"));) {
		char *file = mem_printf("%s/%s", *folder ? folder : ".", name);

		found = *name && access(file, F_OK) == 0;
		free(file);
	}
	free(copy);
	return found;
}

/* execvp() gives EACCES for a closed folder in PATH too, and ENOENT for a missing interpreter. */
int child_explain(const char *name, struct outcome *outcome, struct error *err)
{
	int error = outcome->exec_errno;
	bool is_here = access(name, F_OK) == 0;

	outcome->status = error == ENOENT ? 127 : 126;
	if (!strchr(name, '/') && !is_in_path(name)) {
		outcome->status = 127;
		return error_set(
			err, -ENOENT, "cannot run %s: command not found%s", name,
			is_here ? " in PATH. For the one in this directory, put ./ before it." :
			strchr(name, ' ') ?
				  ". Give each word as an argument of its own, or use sh -c." :
				  "");
	}
	if (error == ENOENT && (is_here || !strchr(name, '/')))
		return error_set(err, -ENOENT,
				 "cannot run %s: its interpreter or loader is missing", name);
	return error_set(err, -error, "cannot run %s: %s", name, strerror(error));
}
