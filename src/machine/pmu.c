/* SPDX-License-Identifier: GPL-2.0-only */
#include "machine/pmu.h"

#include <strings.h>

#include "counts/kinds.h"
#include "machine/state.h"

struct known_pmu {
	struct pmu pmu; /* first, so that a pointer to it leads back here */
	bool exists;
	bool has_events;
	struct name_list events;
};

struct name_list pmu_names(struct machine *machine)
{
	if (!machine->pmu_names.at)
		machine->pmu_names = sysfs_names(machine, PMU_DIRECTORY);
	return machine->pmu_names;
}

bool pmu_is_core(const char *name)
{
	return strcasecmp(name, "cpu") == 0 ||
	       kind_by_name(core_type_pmus, NR_CORE_TYPES, name) > 0;
}

static struct known_pmu *read_pmu(struct machine *machine, const char *name)
{
	struct known_pmu *known = arena_alloc(&machine->arena, 1, sizeof(*known));
	long type = sysfs_number(machine, -1, PMU_DIRECTORY "/%s/type", name);
	struct pmu *pmu = &known->pmu;

	pmu->name = arena_strdup(&machine->arena, name);
	pmu->machine = machine;
	known->exists = type >= 0;
	if (!known->exists)
		return known;
	pmu->type = (uint32_t)type;
	pmu->cpus = sysfs_cpus(machine, PMU_DIRECTORY "/%s/cpus", name);
	if (!pmu->cpus.nr) {
		pmu->cpus = sysfs_cpus(machine, PMU_DIRECTORY "/%s/cpumask", name);
		pmu->uncore = pmu->cpus.nr > 0;
	}
	return known;
}

const struct pmu *pmu_find(struct machine *machine, const char *name)
{
	size_t i = 0;

	while (i < machine->pmus.nr && strcmp(machine->pmus.at[i]->pmu.name, name) != 0)
		i++;
	if (i == machine->pmus.nr)
		vec_add(&machine->pmus, read_pmu(machine, name));
	return machine->pmus.at[i]->exists ? &machine->pmus.at[i]->pmu : NULL;
}

struct name_list pmu_field_names(const struct pmu *pmu)
{
	return sysfs_names(pmu->machine, PMU_DIRECTORY "/%s/format", pmu->name);
}

bool pmu_field(const struct pmu *pmu, const char *name, struct field *field)
{
	const char *text = sysfs_text(pmu->machine, PMU_DIRECTORY "/%s/format/%s", pmu->name, name);

	return text && field_parse(field, text);
}

static bool describes_an_event(const char *file)
{
	static const char *const suffixes[] = { ".scale", ".unit", ".per-pkg", ".snapshot" };
	const char *dot = strrchr(file, '.');

	for (size_t i = 0; dot && i < ARRAY_SIZE(suffixes); i++)
		if (strcmp(dot, suffixes[i]) == 0)
			return true;
	return false;
}

struct name_list pmu_event_names(const struct pmu *pmu)
{
	struct known_pmu *known = (struct known_pmu *)pmu;
	struct name_list files;

	if (known->has_events)
		return known->events;
	files = sysfs_names(pmu->machine, PMU_DIRECTORY "/%s/events", pmu->name);
	known->has_events = true;
	known->events.at = files.at;
	vec_each(file, &files)
		if (!describes_an_event(*file))
			known->events.at[known->events.nr++] = *file;
	return known->events;
}

static const char *event_file(const struct pmu *pmu, const char *name, const char *suffix)
{
	return sysfs_text(pmu->machine, PMU_DIRECTORY "/%s/events/%s%s", pmu->name, name, suffix);
}

bool pmu_event(const struct pmu *pmu, const char *name, struct pmu_event *event)
{
	struct name_list names = pmu_event_names(pmu);

	vec_each(known, &names) {
		const char *scale;

		if (strcasecmp(*known, name) != 0)
			continue;
		scale = event_file(pmu, *known, ".scale");
		*event = (struct pmu_event){ .name = *known,
					     .terms = event_file(pmu, *known, ""),
					     .unit = event_file(pmu, *known, ".unit"),
					     .scale = scale ? strtod(scale, NULL) : 0 };
		return event->terms;
	}
	return false;
}
