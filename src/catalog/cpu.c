/* SPDX-License-Identifier: GPL-2.0-only */
#include "catalog/cpu.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/mem.h"
#include "base/nearest.h"
#include "catalog/table.h"
#include "machine/pmu.h"

#define TOPDOWN_COUNTERS (COUNTER_FIXED(3) | ~(COUNTER_METRIC(0) - 1))

static const struct cpu_row *row_by_cpuid(const char *cpuid)
{
	const struct pattern_row *pattern = catalog_patterns;

	while (fnmatch(table_word(pattern->glob), cpuid ? cpuid : "", 0) != 0)
		pattern++;
	return &catalog_cpus[pattern->cpu];
}

/* "Raptor Lake" is raptorlake. */
static bool is_same_model(const char *typed, const char *name)
{
	for (;; typed++, name++) {
		typed += strspn(typed, " -_");
		name += *name == '-';
		if (tolower((unsigned char)*typed) != *name)
			return false;
		if (!*name)
			return true;
	}
}

static const struct cpu_row *row_by_name(const char *name)
{
	const struct cpu_row *by_linux_name = NULL;

	for (const struct cpu_row *row = catalog_cpus; row < catalog_cpus + catalog_nr_cpus;
	     row++) {
		if (row->name && is_same_model(name, table_word(row->name)))
			return row;
		if (row->name && is_same_model(name, table_word(row->linux_name)))
			by_linux_name = row;
	}
	return by_linux_name;
}

static void start_cpu(struct cpu *cpu, const struct cpu_row *row)
{
	*cpu = (struct cpu){ .name = row->name ? table_word(row->name) : NULL,
			     .threads_per_core = row->threads };
}

/* A type that the model does not list takes the tables of its last. */
static struct core *add_core(struct cpu *cpu, const struct cpu_row *row, enum core_type type)
{
	unsigned table = row->cores.first + MIN(type ? type - CORE_P : 0, row->cores.nr - 1);
	const struct core_row *core = &catalog_cores[table];

	cpu->cores[cpu->nr_cores] = (struct core){
		.title = table_word(core->title),
		.pmu = type ? core_type_pmus[type] : "cpu",
		.model_file = table_word(core->model_file),
		.type = type,
		.efficient = core->efficient || type >= CORE_E,
		.family = core->family,
		.width = core->width,
		.counters = core->counters,
		.table = table,
	};
	return &cpu->cores[cpu->nr_cores++];
}

static void describe(struct cpu *cpu, const struct cpu_row *row, unsigned nr_types)
{
	start_cpu(cpu, row);
	for (unsigned i = 0; i < nr_types; i++)
		add_core(cpu, row, nr_types > 1 ? CORE_P + i : CORE_ANY);
}

/* Most hypervisors hide the slots counter and the top-down metrics that go with it. */
static void check_topdown(struct core *core, struct machine *machine)
{
	if ((core->counters & TOPDOWN_COUNTERS) &&
	    !sysfs_text(machine, PMU_DIRECTORY "/%s/events/slots", core->pmu))
		core->counters &= ~TOPDOWN_COUNTERS;
}

static void add_hybrid_cores(struct cpu *cpu, const struct cpu_row *row)
{
	for (enum core_type type = CORE_P; type < NR_CORE_TYPES; type++) {
		const struct pmu *pmu = pmu_find(cpu->machine, core_type_pmus[type]);

		if (pmu && pmu->cpus.nr)
			check_topdown(add_core(cpu, row, type), cpu->machine);
	}
	if (cpu->nr_cores == 1)
		cpu->cores[0].type = CORE_ANY;
}

void cpu_detect(struct cpu *cpu, struct machine *machine)
{
	const struct cpu_row *row = row_by_cpuid(machine_cpuid(machine));

	start_cpu(cpu, row);
	cpu->machine = machine;
	if (pmu_find(machine, "cpu")) {
		check_topdown(add_core(cpu, row, CORE_ANY), machine);
		return;
	}
	add_hybrid_cores(cpu, row);
	/* Where a container has no sysfs at all, only opening an event can tell. */
	if (!cpu->nr_cores)
		add_core(cpu, row, CORE_ANY)->absent = pmu_names(machine).nr > 0;
}

int cpu_by_name(struct cpu *cpu, const char *name, struct error *err)
{
	const struct cpu_row *row = row_by_name(name);
	struct nearest nearest = { .typed = name };

	if (row) {
		describe(cpu, row, row->cores.nr);
		return 0;
	}
	for (unsigned i = 0; cpu_name_at(i); i++)
		nearest_offer(&nearest, cpu_name_at(i));
	error_write(err, "unknown CPU '%s': 'cpuperf list --cpus' shows the models.", name);
	nearest_suggest(&nearest, err);
	return -ENOENT;
}

void cpu_from_platform(struct cpu *cpu, const struct platform *platform)
{
	const struct cpu_row *row = platform->cpu ? row_by_name(platform->cpu) : NULL;

	if (!row)
		row = row_by_cpuid(platform->cpuid);
	if (platform->hybrid)
		describe(cpu, row, MAX(row->cores.nr, 2));
	else
		describe(cpu, row, platform->cpuid ? 1 : row->cores.nr);
}

const char *cpu_name_at(unsigned index)
{
	for (const struct cpu_row *row = catalog_cpus; row < catalog_cpus + catalog_nr_cpus; row++)
		if (row->name && index-- == 0)
			return table_word(row->name);
	return NULL;
}

const struct core *cpu_core(const struct cpu *cpu, enum core_type type)
{
	const struct core *first = &cpu->cores[0];

	/* "pcore" means the only type even where that is an E-core, but not the reverse. */
	if (cpu->nr_cores == 1)
		return type <= CORE_P || (type == CORE_E && first->efficient) ? first : NULL;
	for (unsigned i = 0; i < cpu->nr_cores; i++)
		if (cpu->cores[i].type == type)
			return &cpu->cores[i];
	return NULL;
}

struct counter_name cpu_counter_name(const struct cpu *cpu, int bit)
{
	const int fixed = __builtin_ctzll(COUNTER_FIXED(0)),
		  metric = __builtin_ctzll(COUNTER_METRIC(0));
	struct counter_name name;

	if (bit >= metric)
		snprintf(name.text, sizeof(name.text), "metric%d", bit - metric);
	else if (bit >= fixed)
		snprintf(name.text, sizeof(name.text), "fixed%d", bit - fixed);
	else if (cpu->cores[0].family == FAMILY_POWER)
		snprintf(name.text, sizeof(name.text), "pmc%d", bit + 1);
	else
		snprintf(name.text, sizeof(name.text), "gp%d", bit);
	return name;
}
