/* SPDX-License-Identifier: GPL-2.0-only */
/* Which CPUs are online, and how they form cores, dies and packages. */
#include <sys/param.h>
#include <unistd.h>

#include "counts/kinds.h"
#include "machine/pmu.h"
#include "machine/state.h"

#define CPU_DIRECTORY "/sys/devices/system/cpu"
#define SIBLINGS "thread_siblings_list"

const struct cpu_list *machine_online(struct machine *machine)
{
	struct error ignored;

	if (!machine->online.nr)
		machine->online = sysfs_cpus(machine, CPU_DIRECTORY "/online");
	/* Some containers have no sysfs. */
	if (!machine->online.nr)
		cpu_list_parse(&machine->online,
			       arena_printf(&machine->arena, "0-%ld",
					    MAX(sysconf(_SC_NPROCESSORS_ONLN), 1) - 1),
			       &machine->arena, &ignored);
	return &machine->online;
}

static int topology_id(struct machine *machine, int cpu, const char *file)
{
	long id = sysfs_number(machine, 0, CPU_DIRECTORY "/cpu%d/topology/%s", cpu, file);

	return (int)MAX(id, 0);
}

struct cpu_place machine_place(struct machine *machine, int cpu)
{
	return (struct cpu_place){ .package = topology_id(machine, cpu, "physical_package_id"),
				   .die = topology_id(machine, cpu, "die_id"),
				   .core = topology_id(machine, cpu, "core_id") };
}

static struct cpu_list neighbours(struct machine *machine, int cpu, const char *file)
{
	return sysfs_cpus(machine, CPU_DIRECTORY "/cpu%d/topology/%s", cpu, file);
}

/* How many sets the online CPUs form by that file, reading it once for each; 0 if it is missing. */
static unsigned count_sets(struct machine *machine, const char *file, unsigned *largest)
{
	const struct cpu_list *online = machine_online(machine);
	int last = online->at[online->nr - 1];
	bool *seen = arena_alloc(&machine->arena, (size_t)last + 1, sizeof(*seen));
	unsigned nr = 0;

	vec_each(cpu, online) {
		struct cpu_list set;

		if (seen[*cpu])
			continue;
		set = neighbours(machine, *cpu, file);
		if (!set.nr)
			return 0;
		vec_each(member, &set)
			if (*member <= last)
				seen[*member] = true;
		if (largest)
			*largest = MAX(*largest, (unsigned)set.nr);
		nr++;
	}
	return nr;
}

/* For CPUs whose cores are all alike, so that the first speaks for the rest. */
static void add_like_cores(struct machine *machine, const struct cpu_list *cpus,
			   struct platform *platform)
{
	unsigned threads = (unsigned)neighbours(machine, cpus->at[0], SIBLINGS).nr;

	threads = MAX(threads, 1);
	platform->threads_per_core = MAX(platform->threads_per_core, threads);
	platform->nr_cores += (unsigned)cpus->nr / threads;
}

static void count_cores(struct machine *machine, struct platform *platform)
{
	const struct cpu_list *online = machine_online(machine);
	unsigned nr_types = 0;

	for (int type = CORE_P; type < NR_CORE_TYPES; type++) {
		const struct pmu *pmu = pmu_find(machine, core_type_pmus[type]);

		if (pmu && pmu->cpus.nr) {
			add_like_cores(machine, &pmu->cpus, platform);
			nr_types++;
		}
	}
	platform->hybrid = nr_types > 1;
	if (!nr_types)
		add_like_cores(machine, online, platform);
	if (sysfs_cpus(machine, CPU_DIRECTORY "/present").nr > online->nr &&
	    sysfs_number(machine, 1, CPU_DIRECTORY "/smt/active"))
		platform->nr_cores = count_sets(machine, SIBLINGS, &platform->threads_per_core);
}

void topology_describe(struct machine *machine, struct platform *platform)
{
	platform->nr_cpus = (unsigned)machine_online(machine)->nr;
	count_cores(machine, platform);
	platform->nr_packages = count_sets(machine, "core_siblings_list", NULL);
	platform->nr_dies = count_sets(machine, "die_cpus_list", NULL);
	if (!platform->nr_dies)
		platform->nr_dies = platform->nr_packages;
}
