/* SPDX-License-Identifier: GPL-2.0-only */
/* What the views of a profile share: its results as ranked lists and a call tree. */
#ifndef CPUPERF_RENDER_HOTSPOTS_H
#define CPUPERF_RENDER_HOTSPOTS_H

#include "analyze/results.h"

struct hotspot {
	const char *name; /* less the kind */
	const char *label;
	double share; /* percent */
};

typedef VEC(struct hotspot) hotspot_list;

/* The total's row of the index-th event that was sampled and occurred; NULL past the last. */
const struct row *hotspots_event(const struct results *results, size_t index);

/* One of the total's counts, such as "samples"; 0 if there is none. */
double hotspots_total(const struct results *results, const char *name);

/*
 * The scopes whose names start with `kind`, such as "line:", hottest first. The caller frees the
 * list. With no `event`, the shares are of the whole profile.
 */
hotspot_list hotspots_rank(const struct results *results, const char *kind,
			   const struct row *event);

/* A function in the call tree. */
struct call {
	const char *name;
	unsigned depth; /* from 0 */
	double start, share; /* percent: where it begins in a flame graph, and with its callees */
};

typedef VEC(struct call) call_list;

/* Each call before its callees, in the order of their names. The caller frees the list. */
call_list hotspots_calls(const struct results *results, struct arena *names);

#endif
