/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/prescaled.h"

/* Stands in where a file gives only shares; too short for the analysis to take as a real time. */
#define NOMINAL_NS 100.0
/* perf cuts shares under 1% down to 0 in CSV. This still prints as 0.00. */
#define LEAST_PERCENT 0.001

void prescaled_set_share(struct reading *reading, double run_ns, double percent)
{
	double share = (percent < LEAST_PERCENT ? LEAST_PERCENT : percent) / 100;

	if (reading->status != STATUS_OK) {
		reading->enabled_ns = percent < 100 ? NOMINAL_NS : 0;
		return;
	}
	reading->running_ns = run_ns > 0 ? run_ns : NOMINAL_NS * share;
	reading->enabled_ns = share < 1 ? reading->running_ns / share : reading->running_ns;
}

/* A thread that slept, or a core of the other type, has no count but takes nothing from a sum. */
static bool had_nothing_to_count(const struct reading *reading)
{
	return reading->status != STATUS_OK && reading->enabled_ns == 0;
}

void prescaled_add(struct scope *sum, const struct scope *part)
{
	for (size_t i = 0; i < part->readings.nr; i++) {
		const struct reading *from = &part->readings.at[i];
		struct reading *to = from->present ? scope_reading(sum, i) : NULL;

		if (!to || (to->present && had_nothing_to_count(from)))
			continue;
		if (!to->present || had_nothing_to_count(to)) {
			*to = *from;
			continue;
		}
		to->count += from->count;
		to->enabled_ns += from->enabled_ns;
		to->running_ns += from->running_ns;
		to->status = to->status > from->status ? to->status : from->status;
	}
	sum->nr_cpus += part->nr_cpus;
}
