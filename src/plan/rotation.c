/* SPDX-License-Identifier: GPL-2.0-only */
#include "plan/rotation.h"

#include <errno.h>
#include <stdint.h>

#include "plan/pack.h"

enum place { PLACE_NONE, PLACE_TURNS, PLACE_CARRIED, PLACE_PINNED };

struct rotation {
	struct plan *plan;
	const struct demand *demand;
	struct fit_rules rules;
	struct packing packing;
	enum place *places; /* by item */
	bool split_weak; /* {groups} marked :W are taken apart */
};

struct plan_member plan_member_of(const struct demand *demand, size_t item)
{
	return (struct plan_member){
		.event = demand->items.at[item].event, .item = (long)item, .copy_of = -1, .slot = -1
	};
}

static bool belong_together(const struct rotation *rotation, const struct event *a,
			    const struct event *b)
{
	int group_a = a->weak && rotation->split_weak ? 0 : a->user_group;
	int group_b = b->weak && rotation->split_weak ? 0 : b->user_group;

	return group_a == group_b && (group_a || encoding_equal(&a->encoding, &b->encoding));
}

static void clear_packing(struct packing *packing)
{
	vec_each(unit, &packing->units)
		vec_free(&unit->items);
	vec_free(&packing->units);
	vec_free(&packing->carried);
}

static void add_to_unit(struct rotation *rotation, size_t item)
{
	const struct demand_item *items = rotation->demand->items.at;
	struct packing *packing = &rotation->packing;

	vec_each(unit, &packing->units) {
		if (belong_together(rotation, &items[unit->items.at[0]].event,
				    &items[item].event)) {
			vec_add(&unit->items, item);
			return;
		}
	}
	vec_add(&packing->units, (struct unit){ 0 });
	vec_add(&vec_last(&packing->units)->items, item);
}

/* Packs the items as they are placed now. Returns the number of groups; SIZE_MAX if one cannot fit.
 */
static size_t repack(struct rotation *rotation)
{
	clear_packing(&rotation->packing);
	for (size_t i = 0; i < rotation->demand->items.nr; i++) {
		if (rotation->places[i] == PLACE_CARRIED)
			vec_add(&rotation->packing.carried, i);
		else if (rotation->places[i] == PLACE_TURNS)
			add_to_unit(rotation, i);
	}
	if (packing_solve(&rotation->packing))
		return SIZE_MAX;
	if (rotation->packing.carried.nr && !rotation->packing.nr_bins)
		rotation->packing.nr_bins = 1;
	return rotation->packing.nr_bins;
}

/* One member opens each distinct event; the others copy it. */
static struct plan_group *add_group(struct rotation *rotation, const item_list *items)
{
	const struct demand *demand = rotation->demand;
	struct plan_group group = { .kind = EVENT_CORE, .core = rotation->rules.core->type };
	struct event_set distinct = { 0 };
	item_list copies = { 0 };

	vec_each(item, items) {
		const struct event *event = &demand->items.at[*item].event;

		if (event_set_find(&distinct, event) >= 0)
			vec_add(&copies, *item);
		else if (event_set_add(&distinct, event))
			vec_add(&group.members, plan_member_of(demand, *item));
	}
	fit_arrange(&rotation->rules, &group);
	vec_each(item, &copies) {
		struct plan_member copy = plan_member_of(demand, *item);

		for (int i = (int)group.members.nr - 1; i >= 0; i--)
			if (encoding_equal(&group.members.at[i].event.encoding,
					   &copy.event.encoding))
				copy.copy_of = i;
		vec_add(&group.members, copy);
	}
	vec_free(&copies);
	vec_add(&rotation->plan->groups, group);
	return vec_last(&rotation->plan->groups);
}

static int refuse(const struct rotation *rotation, const struct unit *unit, struct error *err)
{
	const struct event *event = &rotation->demand->items.at[unit->items.at[0]].event;
	const char *watchdog = rotation->rules.limits->watchdog ? " beside the NMI watchdog" : "";

	if (event->user_group)
		return error_set(
			err, -EINVAL,
			"the group {%s,...} does not fit the counters of %s%s; split it, or leave out the braces",
			event->name, rotation->rules.core->title, watchdog);
	return error_set(err, -EINVAL, "no counter of %s is left for %s%s; pin fewer events",
			 rotation->rules.core->title, event->name, watchdog);
}

/* Pins the unit, and has it serve every other item with the same event. */
static struct plan_group *pin(struct rotation *rotation, size_t unit_item)
{
	const struct demand *demand = rotation->demand;
	const struct event *first = &demand->items.at[unit_item].event;
	struct unit unit = { 0 };
	struct packing alone = { .rules = &rotation->rules,
				 .demand = demand,
				 .units = { &unit, 1, 1 } };
	struct plan_group *group = NULL;
	item_list items = { 0 };

	vec_add(&unit.items, unit_item);
	for (size_t i = 0; i < demand->items.nr; i++)
		if (i != unit_item && rotation->places[i] == PLACE_TURNS &&
		    (belong_together(rotation, first, &demand->items.at[i].event) ||
		     encoding_equal(&first->encoding, &demand->items.at[i].event.encoding)))
			vec_add(&unit.items, i);
	if (!packing_solve(&alone)) {
		packing_items(&alone, 0, &items);
		group = add_group(rotation, &items);
		group->pinned = true;
	}
	vec_each(item, &items) {
		rotation->places[*item] = PLACE_PINNED;
		event_set_add(&rotation->rules.held, &demand->items.at[*item].event);
	}
	vec_free(&items);
	vec_free(&unit.items);
	return group;
}

static bool leaves_room_for_all(struct rotation *rotation, const struct event *clock)
{
	struct fit_rules rules = rotation->rules;

	event_set_add(&rules.held, clock);
	for (size_t i = 0; i < rotation->demand->items.nr; i++) {
		const struct event_set alone = { { &rotation->demand->items.at[i].event }, 1 };

		if (rotation->places[i] == PLACE_TURNS &&
		    !encoding_equal(&alone.at[0]->encoding, &clock->encoding) &&
		    fit_room(&rules, &alone) < 0)
			return false;
	}
	return true;
}

static int pin_events(struct rotation *rotation, struct error *err)
{
	const struct demand *demand = rotation->demand;
	bool needs_clock = rotation->rules.limits->per_task;

	for (size_t i = 0; i < demand->items.nr; i++) {
		const struct demand_item *item = &demand->items.at[i];

		if (rotation->places[i] == PLACE_TURNS && item->event.pinned && !pin(rotation, i))
			return error_set(err, -EINVAL,
					 "no counter of %s is left to pin %s; pin fewer events",
					 rotation->rules.core->title, item->event.name);
	}
	for (size_t i = 0; i < demand->items.nr && needs_clock; i++) {
		const struct demand_item *item = &demand->items.at[i];
		struct plan_group *group;

		if (item->need != NEED_CLOCK ||
		    !event_is_on_core(&item->event, rotation->rules.core) ||
		    !leaves_room_for_all(rotation, &item->event) || !(group = pin(rotation, i)))
			continue;
		group->is_clock = true;
		needs_clock = false;
	}
	return 0;
}

/* Places every item of that rank, and returns the strongest of them; NULL if there is none. */
static const struct demand_item *place_rank(struct rotation *rotation, unsigned rank, bool carried)
{
	const struct demand_item *strongest = NULL;

	for (size_t i = 0; i < rotation->demand->items.nr; i++) {
		const struct demand_item *item = &rotation->demand->items.at[i];

		if (item->carry != rank || !event_is_on_core(&item->event, rotation->rules.core) ||
		    rotation->places[i] == PLACE_PINNED)
			continue;
		if (!strongest || item->need < strongest->need)
			strongest = item;
		rotation->places[i] = carried			 ? PLACE_CARRIED :
				      item->need <= NEED_FORMULA ? PLACE_TURNS :
								   PLACE_NONE;
	}
	return strongest;
}

static int room_beside_carried(struct rotation *rotation)
{
	rotation->packing.carried.nr = 0;
	for (size_t i = 0; i < rotation->demand->items.nr; i++)
		if (rotation->places[i] == PLACE_CARRIED)
			vec_add(&rotation->packing.carried, i);
	return packing_room(&rotation->packing);
}

/*
 * A yardstick that takes a general counter means more groups, each seeing less of the run. For
 * the inputs of a tree that trade pays until half of the counters are taken: level 1 is then
 * exact, and the rest is scaled by its parent. Others ride along only if it costs no group.
 */
static bool is_worth_a_counter(struct rotation *rotation, const struct demand_item *item, int room,
			       int full_room)
{
	size_t nr_with, nr_without;

	if (rotation->demand->no_multiplex && item->measures_work)
		return repack(rotation) != SIZE_MAX;
	if (item->is_base && !rotation->demand->no_multiplex)
		return repack(rotation) != SIZE_MAX;
	if (item->need > NEED_FORMULA || item->event.counters > GENERAL_COUNTERS)
		return false;
	nr_with = repack(rotation);
	if (nr_with == SIZE_MAX)
		return false;
	if (item->need == NEED_FORMULA && !rotation->demand->no_multiplex && 2 * room >= full_room)
		return true;
	place_rank(rotation, item->carry, false);
	nr_without = repack(rotation);
	place_rank(rotation, item->carry, true);
	return nr_with <= nr_without;
}

static void carry_yardsticks(struct rotation *rotation)
{
	int full_room = room_beside_carried(rotation), room = full_room;
	unsigned nr_ranks = 0;

	vec_each(item, &rotation->demand->items)
		if (nr_ranks < item->carry)
			nr_ranks = item->carry;
	for (unsigned rank = 1; rank <= nr_ranks; rank++) {
		const struct demand_item *item = place_rank(rotation, rank, true);
		int left = room_beside_carried(rotation);

		if (item && left >= 0 &&
		    (left == room || is_worth_a_counter(rotation, item, left, full_room)))
			room = left;
		else
			place_rank(rotation, rank, false);
	}
	/* An event such as INST_RETIRED.PREC_DIST may need the very counter of a free one. */
	while (repack(rotation) == SIZE_MAX && nr_ranks)
		place_rank(rotation, nr_ranks--, false);
}

static void add_optional(struct rotation *rotation)
{
	size_t allowed = rotation->packing.nr_bins ? rotation->packing.nr_bins : 1;
	size_t last = rotation->demand->items.nr;
	bool any = false;

	for (size_t i = 0; i < last; i++) {
		const struct demand_item *item = &rotation->demand->items.at[i];

		if (item->need == NEED_OPTIONAL &&
		    event_is_on_core(&item->event, rotation->rules.core) &&
		    rotation->places[i] == PLACE_NONE) {
			rotation->places[i] = PLACE_TURNS;
			any = true;
		}
	}
	while (any && repack(rotation) > allowed) {
		do
			last--;
		while (rotation->demand->items.at[last].need != NEED_OPTIONAL ||
		       rotation->places[last] != PLACE_TURNS);
		rotation->places[last] = PLACE_NONE;
	}
}

/* A short run may give only the first groups a turn, so those with the first items go first. */
static void add_turns(struct rotation *rotation)
{
	const struct packing *packing = &rotation->packing;
	bool *added = mem_alloc(packing->nr_bins, sizeof(bool));
	item_list items = { 0 };

	for (;;) {
		size_t bin = SIZE_MAX, first = SIZE_MAX;

		vec_each(unit, &packing->units) {
			if (!added[unit->bin] && unit->items.at[0] < first) {
				first = unit->items.at[0];
				bin = unit->bin;
			}
		}
		if (!packing->units.nr && packing->nr_bins && !added[0])
			bin = 0;
		if (bin == SIZE_MAX)
			break;
		added[bin] = true;
		items.nr = 0;
		packing_items(packing, bin, &items);
		add_group(rotation, &items);
	}
	vec_free(&items);
	free(added);
}

static int plan_groups(struct rotation *rotation, struct error *err)
{
	int rc = pin_events(rotation, err);
	size_t nr_groups;

	if (rc < 0)
		return rc;
	nr_groups = repack(rotation);
	if (nr_groups == SIZE_MAX) {
		rotation->split_weak = true;
		nr_groups = repack(rotation);
	}
	if (nr_groups == SIZE_MAX)
		return refuse(rotation, packing_solve(&rotation->packing), err);
	if (nr_groups > 1)
		carry_yardsticks(rotation);
	add_optional(rotation);
	packing_tighten(&rotation->packing);
	add_turns(rotation);
	return 0;
}

int rotation_plan(struct plan *plan, const struct demand *demand, const struct core *core,
		  const struct plan_limits *limits, struct error *err)
{
	struct rotation rotation = {
		.plan = plan,
		.demand = demand,
		.rules = { .cpu = demand->cpu, .core = core, .limits = limits },
		.packing = { .rules = &rotation.rules, .demand = demand },
		.places = mem_alloc(demand->items.nr, sizeof(enum place)),
	};
	bool any = false;
	int rc;

	for (size_t i = 0; i < demand->items.nr; i++) {
		const struct demand_item *item = &demand->items.at[i];

		any |= event_is_on_core(&item->event, core) && item->need <= NEED_OPTIONAL;
		if (event_is_on_core(&item->event, core) && item->need <= NEED_FORMULA)
			rotation.places[i] = PLACE_TURNS;
	}
	rc = any ? plan_groups(&rotation, err) : 0;
	clear_packing(&rotation.packing);
	free(rotation.places);
	return rc;
}
