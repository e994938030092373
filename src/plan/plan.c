/* SPDX-License-Identifier: GPL-2.0-only */
#include "plan/plan.h"

#include "plan/rotation.h"

/* One hypervisor call reads this many (max_num_requests in hv-24x7.c); it suits software too. */
#define MAX_SHARED_GROUP 127

/* Events that always run share a group, to be read at once. The kernel rotates the others alone. */
static bool always_runs(const struct cpu *cpu, const struct event *event)
{
	return event->kind == EVENT_SOFTWARE || event->kind == EVENT_TOOL ||
	       (event->kind == EVENT_UNCORE && cpu->cores[0].family == FAMILY_POWER);
}

static bool can_join(const struct cpu *cpu, const struct plan_group *group,
		     const struct event *event)
{
	const struct event *leader = &group->members.at[0].event;

	if (leader->kind != event->kind || strcmp(leader->pmu, event->pmu) != 0)
		return false;
	if (always_runs(cpu, event))
		return group->members.nr < MAX_SHARED_GROUP;
	return event->user_group && event->user_group == leader->user_group;
}

static void add_other(struct plan *plan, const struct demand *demand, size_t item)
{
	struct plan_member member = plan_member_of(demand, item);
	struct plan_group *home = NULL;

	vec_each(group, &plan->groups)
		if (can_join(demand->cpu, group, &member.event))
			home = group;
	if (!home) {
		vec_add(&plan->groups,
			(struct plan_group){ .kind = member.event.kind,
					     .pinned = member.event.pinned &&
						       !always_runs(demand->cpu, &member.event) });
		home = vec_last(&plan->groups);
	}
	vec_add(&home->members, member);
}

bool plan_group_takes_turns(const struct plan_group *group)
{
	return group->kind == EVENT_CORE && !group->pinned;
}

/* Each pass gets one rotating group of each core type, and all of the other groups. */
static void spread_over_passes(struct plan *plan)
{
	struct plan rotating = *plan;
	unsigned nr_turns[NR_CORE_TYPES] = { 0 };

	vec_each(group, &rotating.groups)
		if (plan_group_takes_turns(group) && plan->nr_passes < ++nr_turns[group->core])
			plan->nr_passes = nr_turns[group->core];
	plan->groups = (__typeof__(plan->groups)){ 0 };
	for (unsigned pass = 0; pass < plan->nr_passes; pass++) {
		unsigned turn[NR_CORE_TYPES] = { 0 };

		vec_each(group, &rotating.groups) {
			struct plan_group copy = *group;

			if (plan_group_takes_turns(group) &&
			    turn[group->core]++ != pass % nr_turns[group->core])
				continue;
			copy.pass = pass;
			copy.members = (__typeof__(copy.members)){ 0 };
			vec_each(member, &group->members)
				vec_add(&copy.members, *member);
			vec_add(&plan->groups, copy);
		}
	}
	vec_each(group, &rotating.groups)
		vec_free(&group->members);
	vec_free(&rotating.groups);
}

int plan_new(struct plan **out, const struct demand *demand, const struct plan_limits *limits,
	     struct error *err)
{
	struct plan *plan = mem_alloc(1, sizeof(*plan));

	plan->nr_passes = 1;
	for (size_t i = 0; i < demand->items.nr; i++) {
		const struct demand_item *item = &demand->items.at[i];

		if (item->event.status == STATUS_OK && item->event.kind != EVENT_CORE)
			add_other(plan, demand, i);
		else if (item->event.status != STATUS_OK && item->need <= NEED_OPTIONAL)
			vec_add(&plan->dropped, plan_member_of(demand, i));
	}
	for (unsigned i = 0; i < demand->cpu->nr_cores; i++) {
		int rc = rotation_plan(plan, demand, &demand->cpu->cores[i], limits, err);

		if (rc < 0) {
			plan_free(plan);
			return rc;
		}
	}
	if (demand->no_multiplex)
		spread_over_passes(plan);
	*out = plan;
	return 0;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	vec_each(group, &plan->groups)
		vec_free(&group->members);
	vec_free(&plan->groups);
	vec_free(&plan->dropped);
	free(plan);
}

/* `counter` comes with what the member's group decides. */
static void describe(struct plan_member *member, const struct demand *demand,
		     struct counter counter, struct recording *recording)
{
	const struct demand_item *item = member->item < 0 ? NULL : &demand->items.at[member->item];
	const struct event *event = &member->event;

	counter.name = event->name;
	counter.pmu = event->pmu;
	counter.unit = event->unit;
	counter.scale = event->scale;
	counter.core = event->core;
	counter.instance = event->instance;
	counter.has_encoding = event->status == STATUS_OK && event->kind != EVENT_TOOL;
	counter.encoding = event->encoding;
	/* A partner has no item, and gets a row of its own after theirs. */
	counter.row = item ? item->row : (int)(demand->items.nr + recording->counters.nr);
	counter.hidden = !item || item->need > NEED_OPTIONAL ||
			 (event->kind == EVENT_TOOL && item->need != NEED_ASKED);
	counter.is_clock &= item && item->need == NEED_CLOCK;
	member->counter = recording_add_counter(recording, &counter);
	if (event->note)
		recording_note(recording, "%s", event->note);
}

void plan_describe(struct plan *plan, const struct demand *demand, struct recording *recording)
{
	int number = 0;

	vec_each(counter, &recording->counters)
		if (number <= counter->group)
			number = counter->group + 1;
	vec_each(group, &plan->groups) {
		const struct counter shared = { .group = number++,
						.pass = (int)group->pass,
						.is_clock = group->is_clock };

		vec_each(member, &group->members)
			describe(member, demand, shared, recording);
	}
	vec_each(member, &plan->dropped)
		describe(member, demand, (struct counter){ .group = -1 }, recording);
}
