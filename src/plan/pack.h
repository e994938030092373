/* SPDX-License-Identifier: GPL-2.0-only */
/* Packing one core type's items into the fewest groups. */
#ifndef CPUPERF_PLAN_PACK_H
#define CPUPERF_PLAN_PACK_H

#include "plan/fit.h"

typedef VEC(size_t) item_list;

/* Items that must share a group: a user's {group}, or one event under several names. */
struct unit {
	item_list items;
	size_t bin; /* set by packing */
};

struct packing {
	const struct fit_rules *rules;
	const struct demand *demand;
	item_list carried; /* in every group */
	VEC(struct unit) units;
	size_t nr_bins;
};

/* Appends the items of one group: the carried ones, the bin's own, and any leader they need. */
void packing_items(const struct packing *packing, size_t bin, item_list *items);

/* How many general counters the carried items leave free, or -1 if they do not fit. */
int packing_room(const struct packing *packing);

/* Gives each unit a bin. Returns NULL, or a unit that does not fit even in an empty one. */
const struct unit *packing_solve(struct packing *packing);

/* Moves the units of a solved packing so that more of the demand's bonds lie within one bin. */
void packing_tighten(struct packing *packing);

#endif
