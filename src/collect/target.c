/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/target.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <poll.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/affinity.h"

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#define PIDFD_OF_THREAD O_EXCL /* PIDFD_THREAD, from Linux 6.9 */

static int parse_tasks(pid_list *list, const char *text, bool processes, struct error *err)
{
	const char *noun = processes ? "process" : "thread";
	const char *option = processes ? "-p" : "-t";

	/* Blanks too, since $(pidof name) and $(pgrep name) give those. */
	for (const char *next = text; next && *(next += strspn(next, ", \t\n"));) {
		struct proc_stat stat;
		char *end;
		long id = strtol(next, &end, 10);

		if (id <= 0 || id > INT_MAX || !strchr(", \t\n", *end))
			return error_set(err, -EINVAL, "%s: '%s' is not a list of %s ids", option,
					 text, noun);
		if (!proc_stat(&stat, (pid_t)id, processes) || stat.ended)
			return error_set(err, -ESRCH, "%s: there is no running %s %ld", option,
					 noun, id);
		if (processes)
			id = proc_process_of((pid_t)id);
		if (id && !pid_list_has(list, (pid_t)id))
			vec_add(list, (pid_t)id);
		next = end;
	}
	if (text && !list->nr)
		return error_set(err, -EINVAL, "%s: the list of %s ids is empty", option, noun);
	return 0;
}

static int choose_cpus(struct target *target, const char *text, const struct cpu *cpu,
		       const struct core *only, struct error *err)
{
	const struct cpu_list *online = machine_online(cpu->machine);
	struct cpu_list of_core = affinity_of_core(cpu, only);

	target->cpus = *online;
	if (text) {
		if (cpu_list_parse(&target->cpus, text, &target->arena, err) < 0)
			return error_prefix(err, -EINVAL, "-C: ");
		if (!target->cpus.nr)
			return error_set(err, -EINVAL, "-C: the list of CPUs is empty");
		vec_each(named, &target->cpus)
			if (!cpu_list_has(online, *named))
				return error_set(err, -ENODEV,
						 "-C: CPU %d is offline or absent; online are %s",
						 *named, cpu_list_format(online, &target->arena));
	}
	if (of_core.nr)
		target->cpus = cpu_list_common(&target->cpus, &of_core, &target->arena);
	if (!target->cpus.nr)
		return error_set(err, -ENODEV,
				 "none of those CPUs is of that core type, which has %s",
				 cpu_list_format(&of_core, &target->arena));
	return 0;
}

/* The unified hierarchy serves perf events unless a version 1 mount has claimed them. */
static const char *find_cgroup_root(struct arena *arena)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const char *root = NULL;

	if (!mounts)
		return NULL;
	for (struct mntent *mount; (mount = getmntent(mounts));)
		if (strcmp(mount->mnt_type, "cgroup2") == 0 ?
			    !root :
			    strcmp(mount->mnt_type, "cgroup") == 0 &&
				    hasmntopt(mount, "perf_event"))
			root = arena_strdup(arena, mount->mnt_dir);
	endmntent(mounts);
	return root;
}

static bool is_within(const char *path, const char *outer)
{
	size_t length = strlen(outer);

	return strncmp(path, outer, length) == 0 && (path[length] == '/' || !path[length]);
}

static int add_cgroup(struct target *target, const char *root, const char *name, struct error *err)
{
	struct target_cgroup added = { .name = name };
	const char *given =
		is_within(name, root) ? name : arena_printf(&target->arena, "%s/%s", root, name);
	char path[PATH_MAX];

	if (!realpath(given, path))
		return error_set(err, -ENOENT, "-G: there is no cgroup '%s' below %s", name, root);
	vec_each(other, &target->cgroups) {
		if (strcmp(other->path, path) == 0)
			return 0;
		added.nested |= is_within(path, other->path);
		other->nested |= is_within(other->path, path);
	}
	added.path = arena_strdup(&target->arena, path);
	added.fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (added.fd < 0)
		return error_set(err, -EIO, "-G: cannot open the cgroup %s: %m", path);
	vec_add(&target->cgroups, added);
	return 0;
}

static int open_cgroups(struct target *target, const char *text, struct error *err)
{
	const char *root = find_cgroup_root(&target->arena);
	char *rest = arena_strdup(&target->arena, text);
	int rc = 0;

	if (!root)
		return error_set(err, -ENOENT, "-G: no cgroup2 file system is mounted");
	for (char *name; rc == 0 && (name = strsep(&rest, ","));)
		rc = *name ? add_cgroup(target, root, name, err) :
			     error_set(
				     err, -EINVAL,
				     "-G: a name is empty. Every event is counted in each cgroup, so name each just once.");
	return rc;
}

static enum target_kind kind_of(const struct target_options *options, bool has_command)
{
	if (options->pids || options->tids)
		return TARGET_TASKS;
	if (options->cgroups)
		return TARGET_CGROUPS;
	if (has_command && !options->all_cpus && !options->cpus)
		return TARGET_COMMAND;
	return options->split == SPLIT_THREAD && !options->cpus ? TARGET_TASKS : TARGET_CPUS;
}

static int check_options(const struct target_options *options, enum target_kind kind,
			 struct error *err)
{
	bool by_task = kind == TARGET_COMMAND || kind == TARGET_TASKS;

	if (kind == TARGET_TASKS && (options->cgroups || options->cpus))
		return error_set(err, -EINVAL,
				 "-p and -t follow tasks wherever they run: leave out -%c",
				 options->cgroups ? 'G' : 'C');
	if (options->regions && (kind != TARGET_COMMAND || options->no_inherit))
		return error_set(
			err, -EINVAL,
			"--regions needs a command to start, and no other target or --no-inherit");
	if (options->split == SPLIT_THREAD && kind != TARGET_TASKS && !options->regions)
		return error_set(
			err, -EINVAL,
			"--per-thread needs --regions, or threads that already run: give -p, -t or -a");
	if (options->split != SPLIT_THREAD && options->split != SPLIT_NONE && by_task)
		return error_set(
			err, -EINVAL,
			"-A, --per-core, --per-die and --per-socket split whole CPUs: give -a or -C, without -p and -t");
	return 0;
}

static const char *describe(struct target *target, const struct target_options *options,
			    const struct cpu *cpu)
{
	struct arena *arena = &target->arena;
	const char *words = NULL, *cpus = NULL;

	if (target->kind == TARGET_COMMAND)
		return NULL;
	vec_each(pid, &target->pids)
		words = words ? arena_printf(arena, "%s,%d", words, *pid) :
				arena_printf(arena, "pid %d", *pid);
	vec_each(tid, &target->tids)
		words = tid > target->tids.at ?
				arena_printf(arena, "%s,%d", words, *tid) :
				arena_printf(arena, "%s%stid %d", words ? words : "",
					     words ? " and " : "", *tid);
	if (words)
		return words;
	words = options->cgroups ? arena_printf(arena, "cgroup %s", options->cgroups) :
				   "system-wide";
	if (target->cpus.nr < machine_online(cpu->machine)->nr)
		cpus = cpu_list_format(&target->cpus, arena);
	return cpus ? arena_printf(arena, "%s on CPU %s", words, cpus) : words;
}

int target_new(struct target **out, const struct target_options *options, const struct cpu *cpu,
	       const struct core *only, bool has_command, struct error *err)
{
	struct target *target = mem_alloc(1, sizeof(*target));
	int rc;

	target->kind = kind_of(options, has_command);
	target->regions = options->regions;
	target->regions_per_thread = options->regions && options->split == SPLIT_THREAD;
	target->split = options->regions ? SPLIT_NONE : options->split;
	target->inherit = !options->no_inherit;
	target->exit_fd = -1;
	rc = check_options(options, target->kind, err);
	if (rc == 0)
		rc = parse_tasks(&target->pids, options->pids, true, err);
	if (rc == 0)
		rc = parse_tasks(&target->tids, options->tids, false, err);
	if (rc == 0)
		rc = choose_cpus(target, options->cpus, cpu, only, err);
	if (rc == 0 && options->cgroups)
		rc = open_cgroups(target, options->cgroups, err);
	if (rc == 0 && target->cgroups.nr > 1 && target->split != SPLIT_NONE)
		rc = error_set(err, -EINVAL, "-G: only one cgroup at a time can be split by CPU");
	if (rc < 0) {
		target_free(target);
		return rc;
	}
	target->words = describe(target, options, cpu);
	target_scan(target);
	*out = target;
	return 0;
}

void target_free(struct target *target)
{
	if (!target)
		return;
	if (target->exit_fd >= 0)
		close(target->exit_fd);
	vec_each(cgroup, &target->cgroups)
		close(cgroup->fd);
	vec_free(&target->cgroups);
	vec_free(&target->pids);
	vec_free(&target->tids);
	vec_free(&target->tasks);
	arena_free(&target->arena);
	free(target);
}

static int by_tid(const void *a, const void *b)
{
	return ((const struct target_task *)a)->tid - ((const struct target_task *)b)->tid;
}

static void list_tasks(struct target *target)
{
	pid_list everyone = { 0 }, threads = { 0 };
	const pid_list *pids = &target->pids;

	if (!target->pids.nr && !target->tids.nr) {
		proc_processes(&everyone);
		pids = &everyone;
	}
	vec_each(pid, pids) {
		threads.nr = 0;
		proc_threads(&threads, *pid);
		vec_each(tid, &threads)
			vec_add(&target->tasks, (struct target_task){ *tid, *pid });
	}
	vec_each(tid, &target->tids)
		if (!pid_list_has(pids, proc_process_of(*tid)))
			vec_add(&target->tasks, (struct target_task){ *tid, 0 });
	vec_free(&everyone);
	vec_free(&threads);
}

size_t target_scan(struct target *target)
{
	__typeof__(target->tasks) old = target->tasks;
	size_t nr_new = 0;

	if (target->kind != TARGET_TASKS)
		return 0;
	memset(&target->tasks, 0, sizeof(target->tasks));
	list_tasks(target);
	if (target->tasks.nr)
		qsort(target->tasks.at, target->tasks.nr, sizeof(*old.at), by_tid);
	vec_each(task, &target->tasks)
		nr_new += !old.nr || !bsearch(task, old.at, old.nr, sizeof(*old.at), by_tid);
	vec_free(&old);
	return nr_new;
}

static bool task_alive(struct target *target, pid_t id, bool is_process)
{
	struct proc_stat stat;

	if (target->exit_fd < 0)
		target->exit_fd =
			(int)syscall(SYS_pidfd_open, id, is_process ? 0 : PIDFD_OF_THREAD);
	if (target->exit_fd < 0)
		return proc_stat(&stat, id, is_process) && !stat.ended;
	if (poll(&(struct pollfd){ target->exit_fd, POLLIN, 0 }, 1, 0) <= 0)
		return true;
	close(target->exit_fd);
	target->exit_fd = -1;
	return false;
}

/* All must end, so it is enough to watch one at a time. */
bool target_alive(struct target *target, int *fd)
{
	size_t nr_pids = target->pids.nr, nr_named = nr_pids + target->tids.nr;

	for (; target->nr_ended < nr_named; target->nr_ended++) {
		size_t i = target->nr_ended;

		if (task_alive(target,
			       i < nr_pids ? target->pids.at[i] : target->tids.at[i - nr_pids],
			       i < nr_pids))
			break;
	}
	*fd = target->exit_fd;
	return !nr_named || target->nr_ended < nr_named;
}
