/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/listing.h"

#include "import/event_name.h"

#define MAX_EVENTS 20000
#define MAX_COPIES 1000

static bool has_reading(const struct scope *scope, const struct listed_event *event)
{
	return event->counter < scope->readings.nr && scope->readings.at[event->counter].present;
}

static int find_row(struct listing *listing, const struct counter *counter, const char *printed,
		    int unused_row)
{
	/* One raw code can mean different events on different core types. */
	const char *key = strchr(counter->name, '=') ? printed : counter->name;
	long row = strmap_find(&listing->rows, key);

	if (row >= 0)
		return (int)row;
	strmap_put(&listing->rows, key, unused_row);
	return unused_row;
}

static void describe(struct listed_event *event, struct counter *counter)
{
	event->is_clock = event_name_is(counter->name, "task-clock") ||
			  event_name_is(counter->name, "cpu-clock");
	if (event->is_clock)
		counter->unit = "msec";
	counter->hidden = event_name_is(counter->name, "dummy");
	event->time = event_name_time(counter->name);
	if (event->time < 0)
		return;
	counter->unit = "ns";
	if (!strchr(counter->name, ':')) {
		counter->name = event_time_names[event->time];
		counter->pmu = TOOL_PMU;
	}
}

static void add_event(struct listing *listing, const struct count_line *line, long previous,
		      struct recording *recording)
{
	struct counter counter = { .unit = line->unit && *line->unit ? line->unit : NULL,
				   .group = -1 };
	struct listed_event event = { .printed = arena_strdup(&listing->arena, line->event),
				      .previous_copy = previous,
				      .next_copy = -1,
				      .percent = line->percent,
				      .run_ns = line->run_ns,
				      .counted = line->status == STATUS_OK };

	event_name_split(line->event, &listing->arena, &counter);
	describe(&event, &counter);
	counter.row = find_row(listing, &counter, line->event, (int)recording->counters.nr);
	event.counter = recording_add_counter(recording, &counter);
	if (previous < 0)
		strmap_put(&listing->by_name, line->event, (long)listing->events.nr);
	else
		listing->events.at[previous].next_copy = (long)listing->events.nr;
	vec_add(&listing->events, event);
}

/* Each interval lists the events in the same order, which saves looking most of them up. */
static bool is_next(const struct listing *listing, size_t index, const char *name,
		    const struct scope *scope)
{
	const struct listed_event *event = &listing->events.at[index];

	return !has_reading(scope, event) &&
	       (event->previous_copy < 0 ||
		has_reading(scope, &listing->events.at[event->previous_copy])) &&
	       strcmp(event->printed, name) == 0;
}

struct listed_event *listing_find(struct listing *listing, const struct count_line *line,
				  const struct scope *scope, struct recording *recording,
				  struct error *err)
{
	size_t next = listing->last + 1, nr_copies = 0;
	long index, previous = -1;

	if (next < listing->events.nr && is_next(listing, next, line->event, scope))
		return &listing->events.at[listing->last = next];
	for (index = strmap_find(&listing->by_name, line->event);
	     index >= 0 && has_reading(scope, &listing->events.at[index]); nr_copies++) {
		previous = index;
		index = listing->events.at[index].next_copy;
	}
	if (index >= 0)
		return &listing->events.at[listing->last = (size_t)index];
	if (nr_copies >= MAX_COPIES || listing->events.nr >= MAX_EVENTS ||
	    strlen(line->event) > MAX_EVENT_NAME) {
		error_write(err, "over a limit: %d events, %d copies of one, or %d bytes in a name",
			    MAX_EVENTS, MAX_COPIES, MAX_EVENT_NAME);
		return NULL;
	}
	listing->last = listing->events.nr;
	add_event(listing, line, previous, recording);
	return vec_last(&listing->events);
}

void listing_conclude(const struct listing *listing, struct recording *recording)
{
	groups_assign(listing->events.at, listing->events.nr, recording);
	vec_each(counter, &recording->counters)
		recording->platform.hybrid |= counter->core != CORE_ANY;
}

bool listing_is_of_cpus(const struct listing *listing, const struct recording *recording)
{
	double most[NR_CORE_TYPES] = { 0 };
	bool has_cpu_clock = false;

	vec_each(event, &listing->events) {
		const struct counter *counter = &recording->counters.at[event->counter];

		if (event_name_is(counter->name, "task-clock"))
			return false;
		has_cpu_clock |= event_name_is(counter->name, "cpu-clock");
		if (event->counted && most[counter->core] < event->percent)
			most[counter->core] = event->percent;
	}
	/* A task's shares of the core types add up to 100% at most. */
	return recording->platform.hybrid ? most[CORE_P] + most[CORE_E] + most[CORE_LP] > 102 :
					    has_cpu_clock;
}

void listing_free(struct listing *listing)
{
	vec_free(&listing->events);
	strmap_free(&listing->by_name);
	strmap_free(&listing->rows);
	arena_free(&listing->arena);
}
