/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a target's counters are opened, and which scope each place adds to. */
#ifndef CPUPERF_COLLECT_LAYOUT_H
#define CPUPERF_COLLECT_LAYOUT_H

#include "collect/kernel.h"
#include "collect/target.h"
#include "counts/counts.h"
#include "machine/pmu.h"

/* The total is part 0. */
struct part {
	const char *name, *label;
	unsigned nr_cpus;
	size_t scope; /* its index in the counts last given to layout_bind() */
};

struct site {
	struct place place;
	size_t part; /* 0 if it adds to the total alone */
	bool not_in_total;
};

typedef VEC(struct site) site_list;

struct layout {
	const struct target *target;
	struct machine *machine;
	const char *proc; /* the machine's /proc, for TARGET_CPUS */
	VEC(struct part) parts;
	site_list sites;
	struct strmap index;
	struct arena arena;
};

/* `command` is the pid of TARGET_COMMAND. It borrows the target and the machine. */
void layout_init(struct layout *layout, const struct target *target, struct machine *machine,
		 pid_t command);
void layout_free(struct layout *layout);

/* Appends the sites of a PMU that counts for whole packages or cores, whatever runs there. */
void layout_uncore_sites(const struct layout *layout, const struct pmu *pmu, site_list *sites);

/*
 * The site at which an event counts that says itself what it counts, such as "chip:1". That is a
 * part of its own, added at the first call, if the target is split by CPUs.
 */
struct site layout_named_site(struct layout *layout, struct site opened_at, const char *name);

/* Gives the counts a scope for each part. */
void layout_bind(struct layout *layout, struct counts *counts);

/* Adds the reading to the site's scopes in the bound counts. */
void layout_add(const struct layout *layout, struct counts *counts, const struct site *site,
		size_t counter, const struct reading *reading);

/* Sets the reading in every scope of the bound counts. */
void layout_set_all(const struct layout *layout, struct counts *counts, size_t counter,
		    const struct reading *reading);

#endif
