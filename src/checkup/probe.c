/* SPDX-License-Identifier: GPL-2.0-only */
#include "checkup/probe.h"

#include <errno.h>

#include "catalog/resolve.h"
#include "checkup/loop.h"
#include "collect/affinity.h"
#include "collect/attr.h"
#include "collect/group.h"

#define SAMPLE_PERIOD 1000000
#define OWN_THREAD ((struct place){ .cpu = -1, .task = 0 })

struct event probe_event(const struct cpu *cpu, const struct core *core, const char *name,
			 struct arena *arena)
{
	struct event event = { .name = name, .kind = EVENT_CORE, .status = STATUS_NOT_SUPPORTED };
	event_list events = { 0 };

	if (resolve_name(cpu, core, name, arena, &events) == 0 && events.nr)
		event = events.at[0];
	vec_free(&events);
	event.encoding.exclude = EXCLUDE_KERNEL | EXCLUDE_HV;
	return event;
}

void probe_open(struct machine *machine, struct refusal *refusal)
{
	struct perf_event_attr attr = attr_of_event(refusal->event);
	struct place whole_cpu = { .cpu = machine_online(machine)->at[0], .task = -1 };
	struct perf_evsel *opened = NULL;

	attr.disabled = true;
	attr.sample_period = refusal->sampling ? SAMPLE_PERIOD : 0;
	refusal->error = refusal->event->status != STATUS_OK ?
				 -ENOENT :
				 kernel_open(&opened, &attr,
					     refusal->system_wide ? whole_cpu : OWN_THREAD, NULL);
	kernel_close(opened);
}

static struct loop_count count_loop(const struct plan_group *plan)
{
	struct loop_count result = { 0 };
	struct group_failure failure;
	struct reading reading;
	struct group group;

	result.error = group_open(&group, plan, OWN_THREAD, 0, &failure);
	if (result.error)
		return result;
	group_enable(&group, true);
	loop_run();
	group_enable(&group, false);
	group_read(&group, 0);
	reading = group_gain(&group, 0, false);
	group_close(&group);
	if (reading.running_ns > 0) {
		result.running = reading.running_ns / reading.enabled_ns;
		result.count = (double)reading.count;
	}
	return result;
}

struct loop_count probe_loop(const struct cpu *cpu, const struct core *core,
			     const struct event *event, unsigned nr_copies)
{
	struct cpu_list cpus = affinity_of_core(cpu, core);
	struct loop_count result = { .error = -ENOENT };
	struct plan_group plan = { .kind = EVENT_CORE };
	struct affinity before;

	if (event->status != STATUS_OK)
		return result;
	if (cpus.nr && affinity_narrow(0, &cpus, &before) < 0)
		return (struct loop_count){ .elsewhere = true };
	while (plan.members.nr < nr_copies)
		vec_add(&plan.members, (struct plan_member){ .event = *event, .copy_of = -1 });
	result = count_loop(&plan);
	vec_free(&plan.members);
	if (cpus.nr)
		affinity_restore(0, &before);
	return result;
}
