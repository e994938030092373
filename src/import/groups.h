/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of the events that perf printed were counted together. It does not say. */
#ifndef CPUPERF_IMPORT_GROUPS_H
#define CPUPERF_IMPORT_GROUPS_H

#include "counts/recording.h"

/* An event as a file lists it: one for each copy, where several groups have it. */
struct listed_event {
	const char *printed;
	size_t counter;
	long previous_copy, next_copy; /* indexes in the list, or -1 */

	/* From its first line. */
	double percent, run_ns;
	bool counted;
	bool has_metric; /* perf printed a named metric beside it */

	bool is_clock; /* task-clock or cpu-clock */
	int time; /* an enum event_time, or -1 */
};

/* Sets the group of each event's counter. */
void groups_assign(const struct listed_event *events, size_t nr, struct recording *recording);

#endif
