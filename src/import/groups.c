/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/groups.h"

/* A group is scheduled as a whole, so its members have one running time. */
static bool ran_together(const struct listed_event *a, const struct listed_event *b)
{
	return a->percent == b->percent && (a->percent >= 100 || a->run_ns == b->run_ns);
}

/*
 * Groups with equal shares show only where a name comes again. perf prints a metric beside its
 * first event, so the next group most likely starts at the first metric after the earlier copy.
 */
static size_t likely_start(const struct listed_event *events, size_t repeat)
{
	size_t start = (size_t)events[repeat].previous_copy + 1;

	while (start < repeat && !events[start].has_metric)
		start++;
	return start;
}

void groups_assign(const struct listed_event *events, size_t nr, struct recording *recording)
{
	/* The lines of a hybrid's core types are interleaved. */
	const struct listed_event *last[NR_CORE_TYPES] = { 0 };
	struct counter *counters = recording->counters.at;
	int nr_groups = 0;

	for (size_t i = 0; i < nr; i++) {
		struct counter *counter = &counters[events[i].counter];
		const struct listed_event *before = last[counter->core];
		long copy = events[i].previous_copy;
		int open = before ? counters[before->counter].group : -1;

		if (!events[i].counted || events[i].time >= 0 || counter->hidden)
			continue;
		last[counter->core] = &events[i];
		counter->group = open;
		if (!before || !ran_together(before, &events[i])) {
			counter->group = nr_groups++;
		} else if (copy >= 0 && counters[events[copy].counter].group == open) {
			for (size_t k = likely_start(events, i); k <= i; k++)
				if (counters[events[k].counter].group == open)
					counters[events[k].counter].group = nr_groups;
			nr_groups++;
		}
	}
}
