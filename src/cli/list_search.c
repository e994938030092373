/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/list_search.h"

#include <errno.h>
#include <inttypes.h>

#include "base/strmap.h"
#include "catalog/names.h"
#include "catalog/resolve.h"
#include "cli/listing.h"
#include "model/bind.h"

const char *const list_kind_names[NR_LIST_KINDS] = { "event", "node", "metric", "group" };
const char *const list_column_names[NR_LIST_COLUMNS] = {
	"kind",	  "core",   "name",	   "source",  "status",	 "pmu",	    "encoding", "counters",
	"level",  "parent", "unit",	   "groups",  "members", "formula", "fallback", "threshold",
	"events", "sample", "description", "details", "cause",	 "remedy",
};

/* One pass over everything that has a name. */
struct pass {
	struct list_search *search;
	struct nearest *nearest; /* gets every name, if not NULL */

	/* For the model in hand. */
	const struct core *core;
	const struct model *model;
	struct program program;
	struct binder *binder;
	struct strmap input_numbers;
	VEC(const char *) inputs;
};

static bool wants(const struct list_search *search, enum list_kind kind)
{
	return search->kinds & 1U << kind;
}

static bool any_matches(const struct list_search *search, const char *text)
{
	for (size_t i = 0; text && i < search->nr_patterns; i++)
		if (listing_matches(search->patterns[i], text))
			return true;
	return !search->nr_patterns;
}

static bool is_pattern(const struct list_search *search, const char *name)
{
	return kind_by_name((const char *const *)search->patterns, (int)search->nr_patterns,
			    name) >= 0;
}

static bool is_found(struct pass *pass, const char *name, const char *description)
{
	if (pass->nearest)
		nearest_offer(pass->nearest, name);
	return any_matches(pass->search, pass->search->by_description ? description : name);
}

static const char *joined(struct arena *arena, const char *list, const char *item)
{
	return list ? arena_printf(arena, "%s;%s", list, item) : arena_strdup(arena, item);
}

static struct list_entry *add_entry(struct list_search *search, enum list_kind kind,
				    const struct core *core, const char *name)
{
	vec_add(&search->entries,
		(struct list_entry){
			.kind = kind,
			.core = core,
			.exact = is_pattern(search, name),
			.cells = { [LIST_KIND] = list_kind_names[kind],
				   [LIST_CORE] = core ? core_type_names[core->type] : NULL,
				   [LIST_NAME] = arena_strdup(&search->arena, name) } });
	return vec_last(&search->entries);
}

static const char *encoding_text(const struct encoding *encoding, struct arena *arena)
{
	const char *text = arena_printf(arena, "config=%#" PRIx64, encoding->config);

	if (encoding->config1)
		text = arena_printf(arena, "%s,config1=%#" PRIx64, text, encoding->config1);
	if (encoding->config2)
		text = arena_printf(arena, "%s,config2=%#" PRIx64, text, encoding->config2);
	return text;
}

static void describe_event(struct list_search *search, struct list_entry *entry,
			   const struct event *event)
{
	struct arena *arena = &search->arena;

	entry->cells[LIST_SOURCE] = event_source_names[event->source];
	/* Only a running system can say whether it has an uncore PMU. */
	if (search->cpu->machine || event->kind != EVENT_UNCORE)
		entry->cells[LIST_STATUS] = status_names[event->status];
	entry->cells[LIST_UNIT] = event->unit;
	if (!entry->cells[LIST_PMU])
		entry->cells[LIST_PMU] = event->pmu;
	if (event->note)
		entry->cells[LIST_DETAILS] = event->note;
	if (event->kind != EVENT_TOOL && !(event->encoding.config & CODE_UNKNOWN))
		entry->cells[LIST_ENCODING] = encoding_text(&event->encoding, arena);
	for (uint64_t left = event->counters; left; left &= left - 1)
		entry->cells[LIST_COUNTERS] =
			joined(arena, entry->cells[LIST_COUNTERS],
			       cpu_counter_name(search->cpu, __builtin_ctzll(left)).text);
}

static const struct core *searched_core(const struct list_search *search, enum core_type type)
{
	for (unsigned i = 0; i < search->models->nr; i++)
		if (search->models->cores[i]->type == type)
			return search->models->cores[i];
	return NULL;
}

static void visit_event(void *context, const struct event_name *name)
{
	struct pass *pass = context;
	struct list_search *search = pass->search;
	struct list_entry *entry;
	event_list events = { 0 };
	struct error ignored;

	if ((name->core && !searched_core(search, name->core->type)) ||
	    !is_found(pass, name->name, name->brief))
		return;
	entry = add_entry(search, LIST_EVENT, name->core, name->name);
	entry->cells[LIST_SOURCE] = event_source_names[name->source];
	entry->cells[LIST_PMU] = arena_strdup(&search->arena, name->pmu);
	entry->cells[LIST_ENCODING] = name->terms;
	entry->cells[LIST_DESCRIPTION] = arena_strdup(&search->arena, name->brief);
	if (strcmp(name->brief, name->description) != 0)
		entry->cells[LIST_DETAILS] = name->description;
	/* An uncore event would be looked up on each of a hundred boxes. */
	if (search->names_only || (!name->core && name->source != SOURCE_GENERIC && !entry->exact))
		return;
	if (resolve_list(search->cpu, name->core, name->name, &search->arena, &events, &ignored) ==
	    0)
		describe_event(search, entry, events.at);
	vec_free(&events);
}

static bool has_match(const struct list_search *search, const char *pattern)
{
	vec_each(entry, &search->entries)
		if (listing_matches(pattern, entry->cells[LIST_NAME]))
			return true;
	return false;
}

/* A pattern such as r01c2 or INST_RETIRED:ANY_P:u is in no table, and yet an event. */
static void add_spelled_event(struct list_search *search, const char *pattern)
{
	const struct core *only = search->models->nr == 1 ? search->models->cores[0] : NULL;
	event_list events = { 0 };
	struct error ignored;

	if (has_match(search, pattern))
		return;
	resolve_list(search->cpu, only, pattern, &search->arena, &events, &ignored);
	vec_each(event, &events) {
		const struct core *core =
			event->kind == EVENT_CORE ? searched_core(search, event->core) : NULL;
		struct list_entry *entry = add_entry(search, LIST_EVENT, core, event->name);

		entry->exact = true;
		describe_event(search, entry, event);
	}
	vec_free(&events);
}

static void find_events(struct pass *pass)
{
	struct list_search *search = pass->search;
	unsigned extras = NAMES_LIBPFM;

	/* There are thousands of tracepoints, which would bury everything else. */
	for (size_t i = 0; i < search->nr_patterns; i++)
		if (strchr(search->patterns[i], ':'))
			extras |= NAMES_TRACEPOINTS;
	names_each(search->cpu, extras, visit_event, pass);
}

/* Any event will do as an input, even one that this machine cannot count. */
static int find_input(void *context, const char *name, int instance)
{
	struct pass *pass = context;
	struct list_search *search = pass->search;
	long number = strmap_find(&pass->input_numbers, name);
	event_list events = { 0 };
	bool known;

	if (number >= 0)
		return (int)number;
	known = strcmp(name, CORE_TIME) == 0 ||
		resolve_name(search->cpu, pass->core, name, &search->arena, &events) == 0;
	vec_free(&events);
	if (!known)
		return INPUT_UNKNOWN;
	strmap_put(&pass->input_numbers, name, (long)pass->inputs.nr);
	vec_add(&pass->inputs, arena_strdup(&search->arena, name));
	return (int)pass->inputs.nr - 1;
}

static unsigned one_source(void *context, const char *name)
{
	return 1;
}

static const char *inputs_of(struct pass *pass, const struct metric *metric)
{
	struct error ignored;
	int step = bind_metric(pass->binder, metric, &ignored);
	step_list inputs = { 0 };
	const char *names = NULL;

	if (step >= 0)
		program_inputs(&pass->program, step, &inputs);
	vec_each(input, &inputs)
		names = joined(&pass->search->arena, names, pass->inputs.at[*input]);
	vec_free(&inputs);
	return names;
}

/* One advice file serves many cores, and names the events of each. */
static const char *sample_events_of(struct pass *pass, const struct metric *metric)
{
	char *rest = arena_strdup(&pass->search->arena, metric->def.sample);
	const char *names = NULL, *name;

	while ((name = strsep(&rest, ";")))
		if (find_input(pass, name, -1) >= 0)
			names = joined(&pass->search->arena, names, name);
	return names;
}

static bool is_named(const struct pass *pass, const struct metric *metric)
{
	for (size_t i = 0; i < pass->search->nr_patterns; i++)
		if (model_find(pass->model, pass->search->patterns[i]) == metric)
			return true;
	return false;
}

static void visit_metric(struct pass *pass, const struct metric *metric)
{
	const struct definition *definition = &metric->def;
	enum list_kind kind = definition->kind == DEFINITION_NODE ? LIST_NODE : LIST_METRIC;
	struct list_search *search = pass->search;
	bool named = is_named(pass, metric);
	struct list_entry *entry;

	/* A helper is worth showing only to someone who met it in a formula. */
	if (!wants(search, kind) || (definition->kind == DEFINITION_HELPER && !named) ||
	    !(is_found(pass, definition->name, definition->about) || named))
		return;
	entry = add_entry(search, kind, pass->core, definition->name);
	entry->exact = named;
	entry->level = metric->level;
	entry->cells[LIST_SOURCE] = metric->origin == ORIGIN_VENDOR ? "catalog" : "cpuperf";
	if (kind == LIST_NODE)
		entry->cells[LIST_LEVEL] = arena_printf(&search->arena, "%u", metric->level);
	entry->cells[LIST_PARENT] = metric->parent ? metric->parent->def.name : NULL;
	entry->cells[LIST_UNIT] = definition->unit;
	entry->cells[LIST_GROUPS] = definition->groups;
	entry->cells[LIST_FORMULA] = definition->formula;
	entry->cells[LIST_FALLBACK] = definition->fallback;
	entry->cells[LIST_THRESHOLD] = definition->threshold;
	entry->cells[LIST_DESCRIPTION] = definition->about;
	entry->cells[LIST_CAUSE] = definition->cause;
	entry->cells[LIST_REMEDY] = definition->remedy;
	if (search->names_only || !(named || search->all_cells))
		return;
	entry->cells[LIST_EVENTS] = inputs_of(pass, metric);
	entry->cells[LIST_SAMPLE] = sample_events_of(pass, metric);
}

/* `places` maps a group to its entry. */
static void visit_groups(struct pass *pass, const struct metric *metric, struct strmap *places)
{
	struct list_search *search = pass->search;
	char *rest = arena_strdup(&search->arena, metric->def.groups), *group;

	while ((group = strsep(&rest, ";"))) {
		long place = strmap_find(places, group);
		const char **members;

		if (place < 0) {
			if (!*group || !is_found(pass, group, NULL))
				continue;
			place = add_entry(search, LIST_GROUP, pass->core, group) -
				search->entries.at;
			strmap_put(places, group, place);
		}
		members = &search->entries.at[place].cells[LIST_MEMBERS];
		*members = joined(&search->arena, *members, metric->def.name);
	}
}

static void find_metrics(struct pass *pass, const struct core *core, struct model *model)
{
	const struct input_source source = { .find = find_input,
					     .nr_sources = one_source,
					     .context = pass,
					     .platform = pass->search->platform };
	struct strmap groups = { 0 };

	pass->core = core;
	pass->model = model;
	pass->binder = binder_new(model, &source, &pass->program);
	if (!pass->search->names_only)
		model_load_advice(model);
	for (size_t i = 0; i < model_size(model); i++)
		visit_metric(pass, model_metric(model, i));
	for (size_t i = 0; wants(pass->search, LIST_GROUP) && i < model_size(model); i++)
		if (model_metric(model, i)->def.kind != DEFINITION_HELPER)
			visit_groups(pass, model_metric(model, i), &groups);
	strmap_free(&groups);
	binder_free(pass->binder);
	program_free(&pass->program);
	strmap_free(&pass->input_numbers);
	vec_free(&pass->inputs);
}

static void find_all(struct list_search *search, struct nearest *nearest)
{
	if (wants(search, LIST_EVENT))
		find_events(&(struct pass){ .search = search, .nearest = nearest });
	for (unsigned i = 0; search->kinds != 1U << LIST_EVENT && i < search->models->nr; i++)
		find_metrics(&(struct pass){ .search = search, .nearest = nearest },
			     search->models->cores[i], search->models->models[i]);
}

int list_search_run(struct list_search *search, struct error *err)
{
	struct nearest nearest = { 0 };

	find_all(search, NULL);
	for (size_t i = 0; wants(search, LIST_EVENT) && i < search->nr_patterns; i++)
		add_spelled_event(search, search->patterns[i]);
	if (search->entries.nr || !search->nr_patterns || search->names_only)
		return 0;
	nearest.typed = search->patterns[0];
	search->by_description = true;
	find_all(search, &nearest);
	if (search->entries.nr)
		return 0;
	error_write(err, "no name or description matches '%s' on %s; --cpu searches another model.",
		    nearest.typed, search->cpu->name ? search->cpu->name : "this CPU");
	nearest_suggest(&nearest, err);
	return -ENOENT;
}

void list_search_free(struct list_search *search)
{
	vec_free(&search->entries);
	arena_free(&search->arena);
}
