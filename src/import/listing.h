/* SPDX-License-Identifier: GPL-2.0-only */
/* The events of a file that has a count on each line, and their counters in the recording. */
#ifndef CPUPERF_IMPORT_LISTING_H
#define CPUPERF_IMPORT_LISTING_H

#include "counts/counts.h"
#include "import/groups.h"

/* One count, as the file gives it. Strings are NULL where absent. */
struct count_line {
	double time_s; /* NAN outside intervals */
	const char *place; /* its scope's name, unless it is the total */
	const char *label;
	unsigned nr_cpus;
	const char *cgroup;
	const char *event;
	const char *unit;
	long double value;
	enum status status;
	double run_ns; /* 0 if not given */
	double percent; /* of the time that it was counted */
};

/* All zero is empty. */
struct listing {
	VEC(struct listed_event) events;
	size_t last; /* that listing_find() gave */
	struct strmap by_name, rows;
	struct arena arena;
};

/*
 * The first copy of the line's event that the scope has no reading of, added if need be.
 * NULL, with a message, past the limits.
 */
struct listed_event *listing_find(struct listing *listing, const struct count_line *line,
				  const struct scope *scope, struct recording *recording,
				  struct error *err);

/* Sets the counters' groups, and whether the CPU is hybrid. */
void listing_conclude(const struct listing *listing, struct recording *recording);

/* Whether perf's choice of clock, or its shares of the core types, show that it counted whole CPUs.
 */
bool listing_is_of_cpus(const struct listing *listing, const struct recording *recording);

void listing_free(struct listing *listing);

#endif
