/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/layout.h"

#include <stdio.h>

#define PART_NAME_SIZE 64

static bool splits_cpus(const struct layout *layout)
{
	return layout->target->split != SPLIT_NONE && layout->target->split != SPLIT_THREAD;
}

/* False if the target is not split by CPUs. */
static bool name_cpu_part(const struct layout *layout, int cpu, char name[PART_NAME_SIZE])
{
	enum split split = layout->target->split;
	struct cpu_place at;

	if (!splits_cpus(layout))
		return false;
	if (split == SPLIT_CPU)
		return snprintf(name, PART_NAME_SIZE, "cpu:%d", cpu);
	at = machine_place(layout->machine, cpu);
	if (split == SPLIT_CORE)
		return snprintf(name, PART_NAME_SIZE, "core:S%d-D%d-C%d", at.package, at.die,
				at.core);
	if (split == SPLIT_DIE)
		return snprintf(name, PART_NAME_SIZE, "die:S%d-D%d", at.package, at.die);
	return snprintf(name, PART_NAME_SIZE, "socket:S%d", at.package);
}

static size_t add_part(struct layout *layout, const char *name, const char *label)
{
	long known = strmap_find(&layout->index, name);

	if (known >= 0)
		return (size_t)known;
	strmap_put(&layout->index, name, (long)layout->parts.nr);
	vec_add(&layout->parts, (struct part){ .name = arena_strdup(&layout->arena, name),
					       .label = arena_strdup(&layout->arena, label) });
	return layout->parts.nr - 1;
}

static void add_cpus(struct layout *layout, const struct target_cgroup *cgroup)
{
	vec_each(cpu, &layout->target->cpus) {
		struct site site = { .place = { *cpu, cgroup ? cgroup->fd : -1, cgroup != NULL },
				     .not_in_total = cgroup && cgroup->nested };
		char name[PART_NAME_SIZE];

		if (name_cpu_part(layout, *cpu, name))
			site.part = add_part(layout, name, NULL);
		else if (cgroup)
			site.part = add_part(
				layout, arena_printf(&layout->arena, "cgroup:%s", cgroup->name),
				NULL);
		layout->parts.at[site.part].nr_cpus++;
		vec_add(&layout->sites, site);
	}
	layout->parts.at[0].nr_cpus = layout->target->cpus.nr;
}

static void add_thread(struct layout *layout, pid_t tid)
{
	struct site site = { .place = { -1, tid } };
	char name[PART_NAME_SIZE];
	struct proc_stat stat;

	if (layout->target->split == SPLIT_THREAD) {
		if (!proc_stat(&stat, tid, false) || stat.ended)
			return;
		snprintf(name, sizeof(name), "thread:%d", tid);
		site.part = add_part(layout, name, stat.name);
	}
	vec_add(&layout->sites, site);
}

void layout_init(struct layout *layout, const struct target *target, struct machine *machine,
		 pid_t command)
{
	*layout = (struct layout){ .target = target, .machine = machine, .index.exact = true };
	vec_add(&layout->parts, (struct part){ .name = "" });
	if (target->kind == TARGET_COMMAND)
		add_thread(layout, command);
	if (target->kind == TARGET_CPUS) {
		layout->proc = sysfs_path(machine, "/proc");
		add_cpus(layout, NULL);
	}
	vec_each(task, &target->tasks)
		add_thread(layout, task->tid);
	vec_each(cgroup, &target->cgroups)
		add_cpus(layout, cgroup);
}

void layout_free(struct layout *layout)
{
	vec_free(&layout->parts);
	vec_free(&layout->sites);
	strmap_free(&layout->index);
	arena_free(&layout->arena);
}

/*
 * A cpumask names one CPU for each thing counted. Whether that is a core or something larger shows
 * only in how many there are.
 */
static bool serves_target(const struct layout *layout, const struct pmu *pmu, int cpu)
{
	const struct cpu_list *chosen = &layout->target->cpus;
	bool per_core = pmu->cpus.nr >= machine_platform(layout->machine)->nr_cores;
	struct cpu_place home;

	if (pmu->cpus.nr == 1 || cpu_list_has(chosen, cpu))
		return true;
	home = machine_place(layout->machine, cpu);
	vec_each(other, chosen) {
		struct cpu_place at = machine_place(layout->machine, *other);

		if (at.package == home.package &&
		    (!per_core || (at.die == home.die && at.core == home.core)))
			return true;
	}
	return false;
}

void layout_uncore_sites(const struct layout *layout, const struct pmu *pmu, site_list *sites)
{
	vec_each(cpu, &pmu->cpus) {
		char name[PART_NAME_SIZE];
		long part;

		if (!serves_target(layout, pmu, *cpu))
			continue;
		part = name_cpu_part(layout, *cpu, name) ? strmap_find(&layout->index, name) : 0;
		vec_add(sites, (struct site){ .place = { *cpu, -1 }, .part = part < 0 ? 0 : part });
	}
}

struct site layout_named_site(struct layout *layout, struct site opened_at, const char *name)
{
	if (name && splits_cpus(layout))
		opened_at.part = add_part(layout, name, NULL);
	return opened_at;
}

void layout_bind(struct layout *layout, struct counts *counts)
{
	vec_each(part, &layout->parts) {
		struct scope *scope = counts_scope(counts, part->name, part->label);

		scope->nr_cpus = part->nr_cpus;
		part->scope = (size_t)(scope - counts->scopes.at);
	}
}

static void add_to_part(const struct part *part, struct counts *counts, size_t counter,
			const struct reading *reading)
{
	struct reading *sum = scope_reading(&counts->scopes.at[part->scope], counter);

	sum->present = true;
	sum->count += reading->count;
	sum->enabled_ns += reading->enabled_ns;
	sum->running_ns += reading->running_ns;
	if (sum->status < reading->status)
		sum->status = reading->status;
}

void layout_add(const struct layout *layout, struct counts *counts, const struct site *site,
		size_t counter, const struct reading *reading)
{
	if (!site->not_in_total)
		add_to_part(layout->parts.at, counts, counter, reading);
	if (site->part)
		add_to_part(&layout->parts.at[site->part], counts, counter, reading);
}

void layout_set_all(const struct layout *layout, struct counts *counts, size_t counter,
		    const struct reading *reading)
{
	vec_each(part, &layout->parts) {
		struct reading *set = scope_reading(&counts->scopes.at[part->scope], counter);

		*set = *reading;
		set->present = true;
	}
}
