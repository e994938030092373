/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/infer.h"

#include "catalog/resolve.h"

#define MAX_NAMES 300
#define MAX_LISTED 6

/* False if the core does not know the name, or cannot count it. */
static bool find_event(const struct cpu *cpu, const struct core *core, const char *name,
		       struct event *event)
{
	struct arena arena = { 0 };
	event_list events = { 0 };
	bool found = resolve_name(cpu, core, name, &arena, &events) == 0 && events.nr &&
		     events.at[0].status == STATUS_OK;

	if (found)
		*event = events.at[0];
	vec_free(&events);
	arena_free(&arena);
	return found;
}

/* The core types, as bits, that have the counter's event among their own. */
static unsigned types_knowing(const struct cpu *cpu, const struct counter *counter)
{
	unsigned types = 0;
	struct event event;

	for (const struct core *core = cpu->cores; core < cpu->cores + cpu->nr_cores; core++)
		if ((counter->core == CORE_ANY || counter->core == core->type) &&
		    find_event(cpu, core, counter->name, &event) && event.kind == EVENT_CORE)
			types |= 1U << core->type;
	return types;
}

static bool is_raw(const struct counter *counter)
{
	return strcasestr(counter->name, "event=") ||
	       (strchr("rR", counter->name[0]) && strpbrk(counter->name, "0123456789") &&
		strchr(":",
		       counter->name[1 + strspn(counter->name + 1, "0123456789abcdefABCDEF")]));
}

/* A raw code or a generic name is valid on any CPU, whatever it counts there. */
static bool says_something(const struct counter *counter)
{
	struct cpu unknown;
	struct event event;

	cpu_from_platform(&unknown, &(struct platform){ 0 });
	return !counter->hidden && !is_raw(counter) &&
	       !(counter->pmu && strcmp(counter->pmu, TOOL_PMU) == 0) &&
	       !find_event(&unknown, unknown.cores, counter->name, &event);
}

struct candidate {
	struct cpu cpu;
	bool fits;
};

typedef VEC(struct candidate) candidate_list;

/* Returns whether any model knows the event. One that none knows, the user may have named. */
static bool narrow(candidate_list *candidates, const struct counter *counter)
{
	bool *knows = mem_alloc(candidates->nr, sizeof(bool)), any = false;

	for (size_t i = 0; i < candidates->nr; i++)
		any |= knows[i] = types_knowing(&candidates->at[i].cpu, counter) != 0;
	for (size_t i = 0; any && i < candidates->nr; i++)
		candidates->at[i].fits &= knows[i];
	free(knows);
	return any;
}

static bool share_formulas(const struct cpu *a, const struct cpu *b)
{
	for (unsigned i = 0; i < a->nr_cores; i++)
		if (a->cores[i].table != b->cores[i].table ||
		    a->cores[i].width != b->cores[i].width)
			return false;
	return a->nr_cores == b->nr_cores;
}

static void conclude(struct recording *recording, const candidate_list *candidates, bool narrowed)
{
	const struct cpu *first = NULL;
	const char *names = "";
	bool certain = narrowed;
	size_t nr = 0;

	vec_each(candidate, candidates) {
		if (!candidate->fits)
			continue;
		first = first ? first : &candidate->cpu;
		certain &= share_formulas(first, &candidate->cpu);
		if (++nr <= MAX_LISTED)
			names = arena_printf(&recording->arena, "%s%s%s", names, nr > 1 ? ", " : "",
					     candidate->cpu.name);
	}
	if (first && certain) {
		recording->platform.cpu = first->name;
		recording_note(recording, "the events are those of %s%s", names,
			       nr > 1 ? ", which share their formulas" : "");
	} else {
		recording_note(recording,
			       "the file does not say which CPU it is from, so only what needs no "
			       "model is shown. For the rest, give --cpu%s%s.",
			       nr && nr <= MAX_LISTED ? ": the events fit " : " NAME",
			       nr <= MAX_LISTED ? names : "");
	}
}

void infer_cpu(struct recording *recording)
{
	candidate_list candidates = { 0 };
	bool narrowed = false, has_raw = false;
	struct error ignored;
	size_t nr_names = 0;
	const char *name;

	vec_each(counter, &recording->counters) {
		has_raw |= is_raw(counter);
		if (nr_names == MAX_NAMES || !says_something(counter))
			continue;
		for (unsigned i = 0; !nr_names && (name = cpu_name_at(i)); i++) {
			struct candidate candidate = { 0 };

			cpu_by_name(&candidate.cpu, name, &ignored);
			candidate.fits = !recording->platform.hybrid || candidate.cpu.nr_cores > 1;
			vec_add(&candidates, candidate);
		}
		nr_names++;
		narrowed |= narrow(&candidates, counter);
	}
	if (narrowed || has_raw)
		conclude(recording, &candidates, narrowed);
	vec_free(&candidates);
}

static enum core_type only_type(unsigned types)
{
	return types && !(types & (types - 1)) ? (enum core_type)__builtin_ctz(types) : CORE_ANY;
}

void infer_cores(struct recording *recording, const struct cpu *cpu, bool of_one_type)
{
	unsigned *types = mem_alloc(recording->counters.nr, sizeof(unsigned)), common = ~0U;
	bool has_types = false, mixed = false;
	enum core_type of_all;

	for (size_t i = 0; i < recording->counters.nr; i++) {
		const struct counter *counter = &recording->counters.at[i];

		has_types |= counter->core != CORE_ANY;
		types[i] = counter->core == CORE_ANY ? types_knowing(cpu, counter) : 0;
		common &= types[i] ? types[i] : ~0U;
	}
	of_all = recording->selection.core;
	if (of_all == CORE_ANY && of_one_type)
		of_all = only_type(common);
	for (size_t i = 0; i < recording->counters.nr; i++) {
		struct counter *counter = &recording->counters.at[i];

		if (!types[i])
			continue;
		counter->core = has_types || of_all == CORE_ANY ? only_type(types[i]) : of_all;
		mixed |= counter->core == CORE_ANY;
	}
	if (mixed)
		recording_note(
			recording,
			"the file does not say which core type counted some events. If it was "
			"just one, give --core=pcore or --core=ecore.");
	free(types);
}

void infer_encodings(struct recording *recording, size_t first, const struct cpu *cpu)
{
	for (size_t i = first; i < recording->counters.nr; i++) {
		struct counter *counter = &recording->counters.at[i];
		const struct core *core = cpu_core(cpu, counter->core);
		const char *modifiers = strchrnul(counter->name, ':');
		struct event event;
		char *whole;

		if (!counter->pmu || !core || !strpbrk(counter->name, "=,") ||
		    strchr(counter->name, '/'))
			continue;
		whole = mem_printf("%s/%.*s/%s", counter->pmu, (int)(modifiers - counter->name),
				   counter->name, modifiers + (*modifiers != '\0'));
		counter->has_encoding = find_event(cpu, core, whole, &event);
		if (counter->has_encoding)
			counter->encoding = event.encoding;
		free(whole);
	}
}
