/* SPDX-License-Identifier: GPL-2.0-only */
#include "plan/fit.h"

#include "plan/power.h"

#define POWER_GENERAL_COUNTERS 4

int event_set_find(const struct event_set *set, const struct event *event)
{
	for (size_t i = 0; i < set->nr; i++)
		if (encoding_equal(&set->at[i]->encoding, &event->encoding))
			return (int)i;
	return -1;
}

bool event_set_add(struct event_set *set, const struct event *event)
{
	if (event_set_find(set, event) >= 0)
		return true;
	if (set->nr == FIT_MAX_EVENTS)
		return false;
	set->at[set->nr++] = event;
	return true;
}

/* Events share an extra register only if they load the same value:
 * __intel_shared_reg_get_constraints. */
static bool extra_registers_fit(const struct event *const *events, size_t nr)
{
	unsigned values[EXTRA_FRONTEND + 1] = { 0 };

	for (size_t i = 0; i < nr; i++) {
		const struct event *event = events[i];
		size_t first = 0;

		if (event->extra == EXTRA_NONE)
			continue;
		while (events[first]->extra != event->extra ||
		       events[first]->encoding.config1 != event->encoding.config1)
			first++;
		if (first == i &&
		    ++values[event->extra] > (event->extra == EXTRA_OFFCORE ? 2U : 1U))
			return false;
	}
	return true;
}

/*
 * As perf_assign_events does: events with the fewest choices go first, fixed counters are
 * preferred, and no choice is undone. Returns the free general counters, or -1.
 */
static int assign(uint64_t counters, const struct event *const *events, size_t nr, int *slots)
{
	uint64_t available = counters | ~GENERAL_COUNTERS, weights = 0;
	unsigned char weight_of[2 * FIT_MAX_EVENTS + 1];

	for (size_t i = 0; i < nr; i++) {
		weight_of[i] =
			(unsigned char)__builtin_popcountll(events[i]->counters & available) % 64;
		weights |= UINT64_C(1) << weight_of[i];
	}
	for (; weights; weights &= weights - 1) {
		for (size_t i = 0; i < nr; i++) {
			uint64_t choices = events[i]->counters & available;

			if (weight_of[i] != __builtin_ctzll(weights))
				continue;
			if (events[i]->paired)
				choices &= available >> 1;
			if (choices & ~GENERAL_COUNTERS)
				choices &= ~GENERAL_COUNTERS;
			if (!choices)
				return -1;
			slots[i] = __builtin_ctzll(choices);
			available &= ~((events[i]->paired ? UINT64_C(3) : 1) << slots[i]);
		}
	}
	return __builtin_popcountll(available & GENERAL_COUNTERS);
}

static int room_on_x86(const struct fit_rules *rules, const struct event_set *group, int *slots)
{
	const struct core *core = rules->core;
	const struct event watchdog = { .counters = core->counters &
						    (GENERAL_COUNTERS | COUNTER_FIXED(1)) };
	const struct event *events[2 * FIT_MAX_EVENTS + 1];
	int assigned[ARRAY_SIZE(events)], room;
	size_t nr = 0, first;

	if (rules->limits->watchdog)
		events[nr++] = &watchdog;
	for (size_t i = 0; i < rules->held.nr; i++)
		events[nr++] = rules->held.at[i];
	first = nr;
	for (size_t i = 0; i < group->nr; i++)
		events[nr++] = group->at[i];
	if (!extra_registers_fit(events, nr))
		return -1;
	room = assign(core->counters, events, nr, assigned);
	if (room < 0)
		return -1;
	if (slots)
		memcpy(slots, assigned + first, group->nr * sizeof(*slots));
	room -= (int)rules->limits->spare[core->type];
	return room < 0 ? -1 : room;
}

static int room_on_power(const struct fit_rules *rules, const struct event_set *group)
{
	struct plan_member members[POWER_MAX_MEMBERS];
	int room = POWER_GENERAL_COUNTERS - (int)rules->limits->spare[rules->core->type];
	size_t nr = rules->held.nr + group->nr;

	if (nr > POWER_MAX_MEMBERS)
		return -1;
	for (size_t i = 0; i < nr; i++)
		members[i].event = i < group->nr ? *group->at[i] : *rules->held.at[i - group->nr];
	if (!power_arrange(rules->cpu, members, &nr, rules->limits))
		return -1;
	for (size_t i = 0; i < nr; i++)
		room -= members[i].slot < POWER_GENERAL_COUNTERS;
	return room < 0 ? 0 : room;
}

int fit_room(const struct fit_rules *rules, const struct event_set *group)
{
	if (rules->core->family == FAMILY_POWER)
		return room_on_power(rules, group);
	return room_on_x86(rules, group, NULL);
}

void fit_arrange(const struct fit_rules *rules, struct plan_group *group)
{
	struct event_set set = { 0 };
	int slots[FIT_MAX_EVENTS];

	if (rules->core->family == FAMILY_POWER) {
		vec_reserve(&group->members, POWER_MAX_MEMBERS);
		power_arrange(rules->cpu, group->members.at, &group->members.nr, rules->limits);
		return;
	}
	vec_each(member, &group->members) {
		struct plan_member leader = *member;

		group->has_metrics |= event_is_fraction(&member->event);
		if (!event_is_slots(&member->event))
			continue;
		memmove(group->members.at + 1, group->members.at,
			(size_t)(member - group->members.at) * sizeof(*member));
		group->members.at[0] = leader;
	}
	vec_each(member, &group->members)
		set.at[set.nr++] = &member->event;
	if (room_on_x86(rules, &set, slots) >= 0)
		for (size_t i = 0; i < set.nr; i++)
			group->members.at[i].slot = slots[i];
}
