/* SPDX-License-Identifier: GPL-2.0-only */
/* The text between the slashes of pmu/event=0x3c,edge/, and the bits that it sets. */
#ifndef CPUPERF_CATALOG_TERMS_H
#define CPUPERF_CATALOG_TERMS_H

#include "base/arena.h"
#include "base/error.h"
#include "catalog/cpu.h"
#include "machine/pmu.h"

struct term {
	const char *name;
	const char *value; /* NULL if it has no '=' */
};

/* vec_each() walks it. */
struct term_list {
	struct term *at;
	size_t nr;
};

/* Where the bits of a term are: in a running PMU's format, or else in the catalog's for a core. */
struct format {
	const struct pmu *pmu;
	const struct core *core;
};

/* Splits at commas outside 'quotes', which it removes, as it does blanks. NULL has no terms. */
struct term_list terms_parse(const char *text, struct arena *arena);

/* The last term of that name, or NULL. */
const struct term *terms_find(const struct term_list *terms, const char *name);

/*
 * The event that the list names, as in cpu/cycles,edge/ or cpu/event=cycles/, or NULL; `rest`
 * gets the other terms.
 */
const char *terms_split_event(const struct term_list *terms, const struct format *format,
			      struct term_list *rest, struct arena *arena);

/*
 * Stores each value over what its bits held. It passes over name=, and terms such as period= that
 * only sampling uses. A '?' needs a value in `supplied`, which may be NULL, and which the caller
 * applies next. With no format, every other term is refused.
 */
int terms_apply(const struct term_list *terms, const struct term_list *supplied,
		const struct format *format, struct encoding *encoding, struct error *err);

#endif
