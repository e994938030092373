/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/proc.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

#define PROC_FILE_LIMIT ((size_t)64 << 20)

/* NULL if it cannot be read. */
static char *read_entry(pid_t id, bool whole_process, const char *name)
{
	char path[96], *text;
	struct error ignored;
	size_t size;

	if (whole_process)
		snprintf(path, sizeof(path), "/proc/%d/%s", id, name);
	else
		snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", id, id, name);
	return file_read(path, PROC_FILE_LIMIT, &text, &size, &ignored) < 0 ? NULL : text;
}

bool proc_stat(struct proc_stat *stat, pid_t id, bool whole_process)
{
	char *text = read_entry(id, whole_process, "stat");
	/* The name may hold anything, parentheses too. */
	const char *open = text ? strchr(text, '(') : NULL;
	const char *close = open ? strrchr(open, ')') : NULL;
	long nr_threads;
	char state;
	bool known =
		close && sscanf(close,
				") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %" SCNd64 " %" SCNd64
				" %*s %*s %*s %*s %ld",
				&state, &stat->user_ticks, &stat->system_ticks, &nr_threads) == 4;

	if (known) {
		snprintf(stat->name, sizeof(stat->name), "%.*s", (int)(close - open - 1), open + 1);
		/* A process shows its first thread's state, though others may run on. */
		stat->ended = strchr("ZX", state) && (!whole_process || nr_threads <= 1);
	}
	free(text);
	return known;
}

bool proc_parse_schedstat(struct proc_schedstat *stat, const char *text)
{
	char *next;

	stat->run_ns = strtoll(text, &next, 10);
	stat->wait_ns = strtoll(next, NULL, 10);
	return next != text;
}

bool proc_schedstat(struct proc_schedstat *stat, pid_t pid)
{
	char *text = read_entry(pid, true, "schedstat");
	bool known = text && proc_parse_schedstat(stat, text);

	free(text);
	return known;
}

pid_t proc_process_of(pid_t tid)
{
	static const char key[] = "\nTgid:";
	char *text = read_entry(tid, true, "status");
	const char *line = text ? strstr(text, key) : NULL;
	pid_t pid = line ? (pid_t)strtol(line + strlen(key), NULL, 10) : 0;

	free(text);
	return pid;
}

static void list_numbered(pid_list *list, const char *path)
{
	DIR *directory = opendir(path);

	if (!directory)
		return;
	for (struct dirent *entry; (entry = readdir(directory));) {
		pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);

		if (id > 0)
			vec_add(list, id);
	}
	closedir(directory);
}

void proc_processes(pid_list *list)
{
	list_numbered(list, "/proc");
}

void proc_threads(pid_list *list, pid_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	list_numbered(list, path);
}

void proc_close_all_but_counters(int kept)
{
	pid_list fds = { 0 };

	vec_add(&fds, STDIN_FILENO);
	list_numbered(&fds, "/proc/self/fd");
	vec_each(fd, &fds) {
		char path[32], name[32] = "";

		snprintf(path, sizeof(path), "/proc/self/fd/%d", *fd);
		if (*fd != kept && readlink(path, name, sizeof(name) - 1) > 0 &&
		    strcmp(name, "anon_inode:[perf_event]") != 0)
			close(*fd);
	}
	vec_free(&fds);
}

void proc_own_children(pid_list *list)
{
	char *text = read_entry(getpid(), false, "children");
	char *next = text;

	for (pid_t pid; next && (pid = (pid_t)strtol(next, &next, 10)) > 0;)
		vec_add(list, pid);
	free(text);
}

bool pid_list_has(const pid_list *list, pid_t pid)
{
	vec_each(other, list)
		if (*other == pid)
			return true;
	return false;
}
