/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/ticks.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "collect/runner.h"

#define STAT_FILE_LIMIT ((size_t)64 << 20)

enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, NR_COLUMNS };

static int64_t tick_ns(void)
{
	return NS_PER_S / sysconf(_SC_CLK_TCK);
}

static char *read_text(const char *directory, const char *name)
{
	char *path = mem_printf("%s/%s", directory, name), *text;
	struct error ignored;
	size_t size;

	if (file_read(path, STAT_FILE_LIMIT, &text, &size, &ignored) < 0)
		text = NULL;
	free(path);
	return text;
}

static void parse_cpu(struct ticks_entry *entry, char *columns)
{
	int64_t ns[NR_COLUMNS];

	for (int i = 0; i < NR_COLUMNS; i++)
		ns[i] = strtoll(columns, &columns, 10) * tick_ns();
	entry->known = true;
	entry->ns[TICKS_USER] = ns[USER] + ns[NICE];
	entry->ns[TICKS_SYSTEM] = ns[SYSTEM] + ns[IRQ] + ns[SOFTIRQ];
	entry->ns[TICKS_IDLE] = ns[IDLE] + ns[IOWAIT];
}

/* The sites and the file's lines are both in the order of the CPUs. */
static void sample_cpus(ticks_list *list, const struct layout *layout)
{
	char *text = read_text(layout->proc, "stat");
	char *line = text ? strstr(text, "\ncpu") : NULL;

	vec_each(site, &layout->sites) {
		struct ticks_entry entry = { .site = *site };

		for (; line; line = strstr(line + 1, "\ncpu")) {
			char *columns;
			long cpu = strtol(line + strlen("\ncpu"), &columns, 10);

			if (cpu == site->place.cpu)
				parse_cpu(&entry, columns);
			if (cpu >= site->place.cpu)
				break;
		}
		vec_add(list, entry);
	}
	free(text);
}

static bool find_microseconds(const char *text, const char *key, int64_t *ns)
{
	const char *line = text ? strstr(text, key) : NULL;

	if (line)
		*ns = strtoll(line + strlen(key), NULL, 10) * 1000;
	return line;
}

/* A cgroup's times are not kept by CPU. */
static void sample_cgroups(ticks_list *list, const struct layout *layout)
{
	const struct target *target = layout->target;

	if (target->split != SPLIT_NONE || target->cpus.nr < machine_online(layout->machine)->nr)
		return;
	for (size_t i = 0; i < target->cgroups.nr; i++) {
		struct ticks_entry entry = { .site = layout->sites.at[i * target->cpus.nr] };
		char *text = read_text(target->cgroups.at[i].path, "cpu.stat");

		entry.known = find_microseconds(text, "\nuser_usec ", &entry.ns[TICKS_USER]) &&
			      find_microseconds(text, "\nsystem_usec ", &entry.ns[TICKS_SYSTEM]);
		vec_add(list, entry);
		free(text);
	}
}

static void sample_tasks(ticks_list *list, const pid_list *ids, bool processes)
{
	vec_each(id, ids) {
		struct proc_stat stat = { 0 };
		bool known = proc_stat(&stat, *id, processes);

		vec_add(list, (struct ticks_entry){ .known = known,
						    .ns = { stat.user_ticks * tick_ns(),
							    stat.system_ticks * tick_ns() } });
	}
}

void ticks_sample(ticks_list *list, const struct layout *layout)
{
	const struct target *target = layout->target;

	list->nr = 0;
	if (target->kind == TARGET_CPUS)
		sample_cpus(list, layout);
	if (target->kind == TARGET_CGROUPS)
		sample_cgroups(list, layout);
	/* With both, a thread could be counted again in its process. */
	if (!target->pids.nr || !target->tids.nr) {
		sample_tasks(list, &target->pids, true);
		sample_tasks(list, &target->tids, false);
	}
}
