/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording's counters gathered into figures, and the figure that a formula's name means. */
#ifndef CPUPERF_ANALYZE_FIGURES_H
#define CPUPERF_ANALYZE_FIGURES_H

#include <stdbool.h>

#include "base/strmap.h"
#include "catalog/cpu.h"
#include "counts/recording.h"

#define PRIVILEGE_BITS (EXCLUDE_USER | EXCLUDE_KERNEL)

/* The counters of one row on one core type. */
struct figure {
	VEC(size_t) counters; /* ordered by PMU and instance, so that copies are neighbours */
	const struct counter *first;
	enum core_type core;
	bool on_core; /* it takes one of a core's counters */
	bool is_fraction; /* a top-down metric event, which the hardware rounds to 1/255 of slots */
	bool in_seconds; /* formulas see its nanoseconds as seconds */
	unsigned exclude; /* of PRIVILEGE_BITS */
	unsigned nr_instances; /* 0 if they are not numbered */
	long next_by_code, next_by_name; /* private */
};

struct figures {
	const struct recording *recording;
	const struct cpu *cpu;
	VEC(struct figure) all; /* by row, then by core type */
	bool *same_part; /* by counter: it is a copy of the one before it in its figure */
	unsigned nr_passes;
	struct strmap by_code, by_name, meanings; /* private, as is the rest */
	VEC(struct meaning) known;
	struct arena arena;
};

/* It borrows both, and holds until the recording gains a counter. */
void figures_init(struct figures *figures, const struct recording *recording,
		  const struct cpu *cpu);
void figures_free(struct figures *figures);

struct figure_query {
	const struct core *core;
	const char *name;
	unsigned exclude; /* for a core's events, unless the name says otherwise */
	int group; /* if 0 or more, only a figure with a counter in this group */
};

/* The figure's index, or INPUT_ABSENT or INPUT_UNKNOWN. Any spelling of an event finds it. */
int figures_find(struct figures *figures, const struct figure_query *query);

/* The figure's counter in that group, or -1. */
long figure_counter_in(const struct figures *figures, const struct figure *figure, int group);

#endif
