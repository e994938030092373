/* SPDX-License-Identifier: GPL-2.0-only */
#include "plan/pack.h"

#include <stdint.h>

#define NOWHERE SIZE_MAX
#define MAX_ROUNDS 4

static const struct event *event_of(const struct packing *packing, size_t item)
{
	return &packing->demand->items.at[item].event;
}

/* The slots item for a top-down fraction, in the same privilege levels; or NOWHERE. */
static size_t leader_of(const struct packing *packing, const struct event *fraction)
{
	for (size_t i = 0; i < packing->demand->items.nr; i++) {
		const struct event *event = event_of(packing, i);

		if (event_is_slots(event) && event->core == fraction->core &&
		    event->encoding.exclude == fraction->encoding.exclude)
			return i;
	}
	return NOWHERE;
}

static size_t missing_leader(const struct packing *packing, const struct event_set *set,
			     const struct event *event)
{
	if (!event_is_fraction(event))
		return NOWHERE;
	for (size_t i = 0; i < set->nr; i++)
		if (event_is_slots(set->at[i]) &&
		    set->at[i]->encoding.exclude == event->encoding.exclude)
			return NOWHERE;
	return leader_of(packing, event);
}

static bool add_items(const struct packing *packing, struct event_set *set, const item_list *items)
{
	vec_each(item, items) {
		const struct event *event = event_of(packing, *item);
		size_t leader = missing_leader(packing, set, event);

		if (!event_set_add(set, event) ||
		    (leader != NOWHERE && !event_set_add(set, event_of(packing, leader))))
			return false;
	}
	return true;
}

/* How many general counters a bin leaves free, or -1. */
static int room_in(const struct packing *packing, size_t bin)
{
	struct event_set set;

	set.nr = 0;
	if (!add_items(packing, &set, &packing->carried))
		return -1;
	vec_each(unit, &packing->units)
		if (bin != NOWHERE && unit->bin == bin && !add_items(packing, &set, &unit->items))
			return -1;
	return fit_room(packing->rules, &set);
}

int packing_room(const struct packing *packing)
{
	return room_in(packing, NOWHERE);
}

void packing_items(const struct packing *packing, size_t bin, item_list *items)
{
	struct event_set set = { 0 };

	vec_each(item, &packing->carried)
		vec_add(items, *item);
	vec_each(unit, &packing->units)
		for (size_t i = 0; unit->bin == bin && i < unit->items.nr; i++)
			vec_add(items, unit->items.at[i]);
	vec_each(item, items)
		event_set_add(&set, event_of(packing, *item));
	for (size_t i = 0; i < items->nr; i++) {
		size_t leader = missing_leader(packing, &set, event_of(packing, items->at[i]));

		if (leader != NOWHERE && event_set_add(&set, event_of(packing, leader)))
			vec_add(items, leader);
	}
}

static bool needs_general_counter(const struct packing *packing, const struct unit *unit)
{
	return packing->rules->core->family != FAMILY_POWER && unit->items.nr == 1 &&
	       event_of(packing, unit->items.at[0])->counters <= GENERAL_COUNTERS;
}

/* Large units go first, then those that need a scarce register, then those with few choices. */
static int difficulty(const struct packing *packing, const struct unit *unit)
{
	const struct event *first = event_of(packing, unit->items.at[0]);
	int choices = __builtin_popcountll(first->counters & GENERAL_COUNTERS);

	if (first->counters > GENERAL_COUNTERS)
		choices += 32;
	return (first->user_group ? 256 * (int)unit->items.nr : 0) +
	       (first->extra != EXTRA_NONE ? 128 : 0) - choices;
}

static int by_difficulty(const void *a, const void *b, void *context)
{
	const struct unit *left = a, *right = b;
	int difference = difficulty(context, right) - difficulty(context, left);

	return difference ? difference : (int)left->items.at[0] - (int)right->items.at[0];
}

/* First fit is optimal here as far as the sets of counters nest, which on x86 they nearly all do.
 */
const struct unit *packing_solve(struct packing *packing)
{
	bool *full = mem_alloc(packing->units.nr + 1, sizeof(bool));
	const struct unit *misfit = NULL;

	if (packing->units.nr)
		qsort_r(packing->units.at, packing->units.nr, sizeof(struct unit), by_difficulty,
			packing);
	packing->nr_bins = 0;
	vec_each(unit, &packing->units)
		unit->bin = NOWHERE;
	vec_each(unit, &packing->units) {
		int room = -1;

		for (unit->bin = 0; unit->bin <= packing->nr_bins; unit->bin++) {
			if (full[unit->bin] && needs_general_counter(packing, unit))
				continue;
			room = room_in(packing, unit->bin);
			if (room >= 0)
				break;
		}
		if (room < 0) {
			misfit = unit;
			break;
		}
		full[unit->bin] = room == 0;
		packing->nr_bins += unit->bin == packing->nr_bins;
	}
	free(full);
	return misfit;
}

struct pull {
	size_t nr_units, nr_bins;
	float *between; /* of each unit on each other */
	float *of_bin; /* on each unit, from all the units of each bin */
};

static void weigh_bonds(const struct packing *packing, struct pull *pull)
{
	size_t *unit_of = mem_alloc(packing->demand->items.nr, sizeof(size_t)); /* plus 1 */
	item_list bonded = { 0 };

	for (size_t i = 0; i < pull->nr_units; i++)
		vec_each(item, &packing->units.at[i].items)
			unit_of[*item] = i + 1;
	vec_each(bond, &packing->demand->bonds) {
		bonded.nr = 0;
		vec_each(item, &bond->items)
			if (unit_of[*item])
				vec_add(&bonded, unit_of[*item] - 1);
		/* A short formula is most often a difference, which suffers most if split. */
		vec_each(a, &bonded)
			vec_each(b, &bonded)
				if (*a != *b)
					pull->between[*a * pull->nr_units + *b] +=
						1.0F / (float)(bonded.nr * bonded.nr);
	}
	vec_free(&bonded);
	free(unit_of);
}

static void shift_pull(struct pull *pull, size_t unit, size_t bin, float sign)
{
	for (size_t other = 0; other < pull->nr_units; other++)
		pull->of_bin[other * pull->nr_bins + bin] +=
			sign * pull->between[unit * pull->nr_units + other];
}

static float gain_of_move(const struct pull *pull, size_t unit, size_t from, size_t to)
{
	return pull->of_bin[unit * pull->nr_bins + to] - pull->of_bin[unit * pull->nr_bins + from];
}

/* Moves unit `a` to the bin of `b`, and with `swap` the reverse too, if that gains and fits. */
static bool try_move(struct packing *packing, struct pull *pull, size_t a, size_t b, bool swap)
{
	struct unit *units = packing->units.at;
	size_t from = units[a].bin, to = units[b].bin;
	float gain = gain_of_move(pull, a, from, to);

	if (swap)
		gain += gain_of_move(pull, b, to, from) - 2 * pull->between[a * pull->nr_units + b];
	if (gain < 1e-4F)
		return false;
	units[a].bin = to;
	units[b].bin = swap ? from : to;
	if (room_in(packing, to) < 0 || room_in(packing, from) < 0) {
		units[a].bin = from;
		units[b].bin = to;
		return false;
	}
	shift_pull(pull, a, from, -1);
	shift_pull(pull, a, to, 1);
	if (swap) {
		shift_pull(pull, b, to, -1);
		shift_pull(pull, b, from, 1);
	}
	return true;
}

static bool improve(struct packing *packing, struct pull *pull, size_t a, size_t bin)
{
	bool tried_alone = false;

	for (size_t b = 0; b < pull->nr_units; b++) {
		if (packing->units.at[b].bin != bin)
			continue;
		if ((!tried_alone && try_move(packing, pull, a, b, false)) ||
		    try_move(packing, pull, a, b, true))
			return true;
		tried_alone = true;
	}
	return false;
}

void packing_tighten(struct packing *packing)
{
	struct pull pull = { packing->units.nr, packing->nr_bins, NULL, NULL };
	bool moved = true;

	if (packing->nr_bins < 2 || !packing->demand->bonds.nr)
		return;
	pull.between = mem_alloc(pull.nr_units * pull.nr_units, sizeof(float));
	pull.of_bin = mem_alloc(pull.nr_units * pull.nr_bins, sizeof(float));
	weigh_bonds(packing, &pull);
	for (size_t i = 0; i < pull.nr_units; i++)
		shift_pull(&pull, i, packing->units.at[i].bin, 1);
	for (int round = 0; moved && round < MAX_ROUNDS; round++) {
		moved = false;
		for (size_t a = 0; a < pull.nr_units; a++)
			for (size_t bin = 0; bin < pull.nr_bins; bin++)
				if (gain_of_move(&pull, a, packing->units.at[a].bin, bin) > 1e-4F)
					moved |= improve(packing, &pull, a, bin);
	}
	free(pull.between);
	free(pull.of_bin);
}
