/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/figures.h"

#include <inttypes.h>
#include <stdio.h>

#include "catalog/resolve.h"
#include "model/bind.h"

#define KEY_SIZE 320

/* What a name in a formula stands for on one core type. */
struct meaning {
	long by_code, by_name; /* the first candidates, or -1 */
	bool exists;
	bool has_privilege;
	unsigned exclude;
};

static int by_figure(const void *a, const void *b, void *context)
{
	const struct counter *counters = context;
	const struct counter *left = &counters[*(const size_t *)a],
			     *right = &counters[*(const size_t *)b];
	int order;

	if (left->row != right->row)
		return left->row < right->row ? -1 : 1;
	if (left->core != right->core)
		return left->core < right->core ? -1 : 1;
	order = strcmp(left->pmu ? left->pmu : "", right->pmu ? right->pmu : "");
	if (order)
		return order;
	if (left->instance != right->instance)
		return left->instance < right->instance ? -1 : 1;
	return left < right ? -1 : left > right;
}

static bool has_pmu(const struct counter *counter, const char *pmu)
{
	return counter->pmu && strcmp(counter->pmu, pmu) == 0;
}

static bool resolve_one(struct figures *figures, const struct core *core, const char *name,
			struct event *event)
{
	event_list events = { 0 };
	bool found =
		resolve_name(figures->cpu, core, name, &figures->arena, &events) == 0 && events.nr;

	if (found)
		*event = events.at[0];
	vec_free(&events);
	return found;
}

/* Only core and software events have encodings that hold on every host. */
static bool code_key(char key[KEY_SIZE], const struct event *event)
{
	if (event->status != STATUS_OK ||
	    (event->kind != EVENT_CORE &&
	     (event->kind != EVENT_SOFTWARE || strcmp(event->pmu, "software") != 0)))
		return false;
	snprintf(key, KEY_SIZE, "%d %" PRIx64 " %" PRIx64, event->kind, event->encoding.config,
		 event->encoding.config1);
	return true;
}

/* The name less a final :u or :k. Returns what that excludes. */
static unsigned name_key(char key[KEY_SIZE], const char *name)
{
	size_t length = (size_t)snprintf(key, KEY_SIZE, "%s", name);

	if (length < 3 || length >= KEY_SIZE || key[length - 2] != ':' ||
	    !strchr("uk", key[length - 1]))
		return 0;
	key[length - 2] = '\0';
	return key[length - 1] == 'u' ? EXCLUDE_KERNEL : EXCLUDE_USER;
}

static const struct core *core_of(const struct figures *figures, const struct counter *counter)
{
	enum core_type type =
		counter->core != CORE_ANY ? counter->core : figures->recording->selection.core;
	const struct core *core = type == CORE_ANY ? NULL : cpu_core(figures->cpu, type);

	return core ? core : &figures->cpu->cores[0];
}

/* The event that a counter counted, as far as it can be known. */
static struct event event_of(struct figures *figures, const struct counter *counter)
{
	const struct core *core = core_of(figures, counter);
	struct event event = { .kind = EVENT_OTHER, .pmu = counter->pmu };
	char key[KEY_SIZE];

	if (has_pmu(counter, TOOL_PMU) || has_pmu(counter, "gpu"))
		return event;
	if (!counter->has_encoding && resolve_one(figures, core, counter->name, &event)) {
		if (!event.has_privilege)
			event.encoding.exclude = figures->recording->selection.exclude;
		return event;
	}
	if (has_pmu(counter, core->pmu) || (counter->core != CORE_ANY && !counter->pmu))
		event.kind = EVENT_CORE;
	else if (has_pmu(counter, "software"))
		event.kind = EVENT_SOFTWARE;
	event.encoding = counter->encoding;
	if (!counter->has_encoding) {
		event.status = STATUS_NOT_SUPPORTED;
		event.encoding.exclude = name_key(key, counter->name);
	}
	return event;
}

/* Returns the figure that had the key until now, or -1. */
static long push_key(struct strmap *map, const char *key, long figure)
{
	long next = strmap_find(map, key);

	strmap_put(map, key, figure);
	return next;
}

/* The kernel's codes for them are event 0 with umask 0x80 to 0x87. */
static bool is_fraction(const struct figures *figures, const struct event *event)
{
	return event->kind == EVENT_CORE && figures->cpu->cores[0].family == FAMILY_INTEL &&
	       (event->encoding.config & ~UINT64_C(0x700)) == 0x8000;
}

static void identify(struct figures *figures, long index)
{
	struct figure *figure = &figures->all.at[index];
	const struct counter *counter = figure->first;
	struct event event = event_of(figures, counter);
	char key[KEY_SIZE];

	figure->on_core = event.kind == EVENT_CORE;
	figure->is_fraction = is_fraction(figures, &event);
	figure->exclude = event.encoding.exclude & PRIVILEGE_BITS;
	figure->in_seconds =
		counter->unit && strcmp(counter->unit, "ns") == 0 && has_pmu(counter, TOOL_PMU);
	figure->core = counter->core;
	if (figure->on_core && figures->recording->selection.core != CORE_ANY)
		figure->core = core_of(figures, counter)->type;
	figure->next_by_code = code_key(key, &event) ? push_key(&figures->by_code, key, index) : -1;
	name_key(key, counter->name);
	figure->next_by_name = push_key(&figures->by_name, key, index);
}

void figures_init(struct figures *figures, const struct recording *recording, const struct cpu *cpu)
{
	const struct counter *counters = recording->counters.at, *last = NULL;
	size_t nr = recording->counters.nr;
	size_t *order = mem_alloc(nr, sizeof(size_t));

	*figures = (struct figures){ .recording = recording, .cpu = cpu, .nr_passes = 1 };
	figures->same_part = arena_alloc(&figures->arena, nr, sizeof(bool));
	for (size_t i = 0; i < nr; i++)
		order[i] = i;
	qsort_r(order, nr, sizeof(size_t), by_figure, recording->counters.at);
	for (size_t i = 0; i < nr; i++) {
		const struct counter *counter = &counters[order[i]];
		struct figure *figure;

		if (!last || last->row != counter->row || last->core != counter->core)
			vec_add(&figures->all, (struct figure){ .first = counter });
		else
			figures->same_part[order[i]] =
				last->instance == counter->instance &&
				(last->pmu ? has_pmu(counter, last->pmu) : !counter->pmu);
		figure = vec_last(&figures->all);
		vec_add(&figure->counters, order[i]);
		if (figure->nr_instances < (unsigned)counter->instance)
			figure->nr_instances = (unsigned)counter->instance;
		if (figures->nr_passes <= (unsigned)counter->pass)
			figures->nr_passes = (unsigned)counter->pass + 1;
		last = counter;
	}
	free(order);
	/* Backwards, so that each chain runs from the first figure to the last. */
	for (long i = (long)figures->all.nr - 1; i >= 0; i--)
		identify(figures, i);
}

void figures_free(struct figures *figures)
{
	vec_each(figure, &figures->all)
		vec_free(&figure->counters);
	vec_free(&figures->all);
	vec_free(&figures->known);
	strmap_free(&figures->by_code);
	strmap_free(&figures->by_name);
	strmap_free(&figures->meanings);
	arena_free(&figures->arena);
}

static struct meaning work_out(struct figures *figures, const struct core *core, const char *name)
{
	struct meaning meaning = { .by_code = -1 };
	struct event event;
	char key[KEY_SIZE];

	meaning.exclude = name_key(key, name);
	meaning.has_privilege = meaning.exclude != 0;
	meaning.by_name = strmap_find(&figures->by_name, key);
	meaning.exists = resolve_one(figures, core, name, &event);
	if (meaning.exists) {
		meaning.has_privilege = event.has_privilege;
		meaning.exclude = event.encoding.exclude & PRIVILEGE_BITS;
		if (code_key(key, &event))
			meaning.by_code = strmap_find(&figures->by_code, key);
		name_key(key, event.name);
		if (meaning.by_name < 0)
			meaning.by_name = strmap_find(&figures->by_name, key);
	}
	meaning.exists |= meaning.by_name >= 0;
	for (unsigned i = 0; i < figures->cpu->nr_cores && !meaning.exists; i++)
		meaning.exists = &figures->cpu->cores[i] != core &&
				 resolve_one(figures, &figures->cpu->cores[i], name, &event);
	return meaning;
}

static const struct meaning *meaning_of(struct figures *figures, const struct figure_query *query)
{
	char key[KEY_SIZE];
	long index;

	key[0] = (char)('0' + query->core->type);
	*stpncpy(key + 1, query->name, KEY_SIZE - 2) = '\0';
	index = strmap_find(&figures->meanings, key);
	if (index < 0) {
		index = (long)figures->known.nr;
		strmap_put(&figures->meanings, key, index);
		vec_add(&figures->known, work_out(figures, query->core, query->name));
	}
	return &figures->known.at[index];
}

long figure_counter_in(const struct figures *figures, const struct figure *figure, int group)
{
	vec_each(counter, &figure->counters)
		if (figures->recording->counters.at[*counter].group == group)
			return (long)*counter;
	return -1;
}

static bool answers(const struct figures *figures, const struct figure *figure,
		    const struct meaning *meaning, const struct figure_query *query)
{
	if (figure->core != query->core->type && (figure->core != CORE_ANY || figure->on_core))
		return false;
	if (meaning->has_privilege ? figure->exclude != meaning->exclude :
				     figure->on_core && figure->exclude != query->exclude)
		return false;
	return query->group < 0 || figure_counter_in(figures, figure, query->group) >= 0;
}

int figures_find(struct figures *figures, const struct figure_query *query)
{
	const struct meaning *meaning = meaning_of(figures, query);
	const struct figure *all = figures->all.at;

	for (long i = meaning->by_code; i >= 0; i = all[i].next_by_code)
		if (answers(figures, &all[i], meaning, query))
			return (int)i;
	for (long i = meaning->by_name; i >= 0; i = all[i].next_by_name)
		if (answers(figures, &all[i], meaning, query))
			return (int)i;
	return meaning->exists ? INPUT_ABSENT : INPUT_UNKNOWN;
}
