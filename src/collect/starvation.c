/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/starvation.h"

#include "collect/affinity.h"
#include "collect/group.h"

/* PMC5 and PMC6 count one event each. */
#define POWER_PROGRAMMABLE 0xf

static uint64_t general_counters(const struct core *core)
{
	return core->counters &
	       (core->family == FAMILY_POWER ? POWER_PROGRAMMABLE : GENERAL_COUNTERS);
}

unsigned starvation_nr_counters(const struct core *core)
{
	return (unsigned)__builtin_popcountll(general_counters(core));
}

static unsigned nr_taken(const struct plan_group *group, const struct core *core)
{
	unsigned nr = 0;

	vec_each(member, &group->members)
		if (member->copy_of < 0 && member->slot >= 0 &&
		    (general_counters(core) >> member->slot & 1))
			nr += 1 + member->event.paired;
	return nr;
}

static const struct plan_group *
full_group(const struct plan *plan, const struct plan_limits *limits, const struct core *core)
{
	unsigned withheld =
		limits->spare[core->type] + (limits->watchdog && core->family == FAMILY_AMD);

	vec_each(group, &plan->groups)
		if (group->kind == EVENT_CORE && group->core == core->type &&
		    nr_taken(group, core) + withheld >= starvation_nr_counters(core))
			return group;
	return NULL;
}

/* Pinned, it goes before any group that merely takes turns, and is unreadable if it cannot fit. */
static bool starves_here(const struct plan_group *plan)
{
	struct group_failure ignored;
	struct group group;
	bool starved;

	if (group_open(&group, plan, (struct place){ .cpu = -1 }, GROUP_PINNED, &ignored) < 0)
		return false;
	starved = group_enable(&group, true) == 0 && !group_read(&group, 0);
	group_enable(&group, false);
	group_close(&group);
	return starved;
}

bool starvation_found(const struct plan *plan, const struct plan_limits *limits,
		      const struct cpu *cpu, const struct core *core)
{
	const struct plan_group *group = full_group(plan, limits, core);
	struct affinity before;
	struct cpu_list cpus;
	bool starved;

	if (!group)
		return false;
	cpus = affinity_of_core(cpu, core);
	if (cpus.nr && affinity_narrow(0, &cpus, &before) < 0)
		return false;
	starved = starves_here(group);
	if (cpus.nr)
		affinity_restore(0, &before);
	return starved;
}
