/* SPDX-License-Identifier: GPL-2.0-only */
#include "plan/demand.h"

#include <errno.h>
#include <stdio.h>

#include "base/strmap.h"
#include "catalog/resolve.h"
#include "model/bind.h"
#include "model/wanted.h"
#include "plan/fit.h"
#include "plan/power.h"

#define MAX_DETAIL 3
#define ANY_THREAD (UINT64_C(1) << 21)
#define PRIVILEGE (EXCLUDE_USER | EXCLUDE_KERNEL | EXCLUDE_HV)

/* What one name in a formula stands for. */
struct input {
	event_list events;
};

struct builder {
	struct demand *demand;
	const struct selection *selection;
	struct strmap rows;
	struct error *err;

	/* For the core type in hand. */
	const struct core *core;
	const struct model *model;
	struct strmap input_names;
	VEC(struct input) inputs;
};

static int row_for(struct builder *builder, const char *key)
{
	long row = strmap_find(&builder->rows, key);

	if (row < 0)
		strmap_put(&builder->rows, key, row = (long)builder->rows.nr);
	return (int)row;
}

static struct event restricted(struct event event, unsigned exclude)
{
	if (!event.has_privilege && (event.kind == EVENT_CORE || event.kind == EVENT_SOFTWARE))
		event.encoding.exclude |= exclude;
	return event;
}

static bool counts_the_same(const struct event *a, const struct event *b)
{
	if (a->kind != b->kind || a->core != b->core || a->instance != b->instance)
		return false;
	if (a->status != STATUS_OK || b->status != STATUS_OK || a->kind == EVENT_TOOL)
		return strcasecmp(a->name, b->name) == 0;
	/* The analysis knows the events of other PMUs by name alone. */
	if (a->kind != EVENT_CORE && a->kind != EVENT_SOFTWARE && strcasecmp(a->name, b->name) != 0)
		return false;
	return strcmp(a->pmu, b->pmu) == 0 && encoding_equal(&a->encoding, &b->encoding);
}

/* Returns the item that counts the event, adding one if there is none. */
static size_t add_item(struct builder *builder, struct event event, enum need need)
{
	struct demand *demand = builder->demand;

	vec_each(item, &demand->items) {
		if (item->need == NEED_CLOCK || !counts_the_same(&item->event, &event))
			continue;
		/* A preset promises a figure for each of its names. */
		if (need == NEED_ASKED && strcasecmp(item->event.name, event.name) != 0)
			continue;
		if (item->need > need)
			item->need = need;
		return (size_t)(item - demand->items.at);
	}
	event.user_group = 0;
	vec_add(&demand->items, (struct demand_item){ .event = event,
						      .need = need,
						      .row = row_for(builder, event.name) });
	return demand->items.nr - 1;
}

/* The user gets a figure for each name, even for one given twice. */
static int add_users_events(struct builder *builder, const struct core *only)
{
	struct demand *demand = builder->demand;
	event_list events = { 0 };
	int rc = resolve_list(demand->cpu, only, builder->selection->events, &demand->arena,
			      &events, builder->err);

	for (size_t i = 0; rc == 0 && i < events.nr; i++) {
		const struct event *event = &events.at[i];
		char key[256];

		snprintf(key, sizeof(key), "%d %s", event->position, event->name);
		vec_add(&demand->items,
			(struct demand_item){
				.event = restricted(*event, builder->selection->exclude),
				.need = NEED_ASKED,
				.row = row_for(builder, key) });
	}
	vec_free(&events);
	return rc;
}

/* The events of a setting's list that exist on this core, in order. The caller frees the list. */
static event_list resolve_setting(struct builder *builder, const char *keyword, const char *name)
{
	const char *list = model_setting(builder->model, keyword, name);
	struct demand *demand = builder->demand;
	char *rest = arena_strdup(&demand->arena, list);
	event_list events = { 0 };

	for (const char *event; (event = strsep(&rest, ", "));)
		if (*event)
			resolve_name(demand->cpu, builder->core, event, &demand->arena, &events);
	return events;
}

static void add_preset(struct builder *builder, const char *name, enum need need)
{
	event_list events = resolve_setting(builder, "preset", name);

	vec_each(event, &events)
		add_item(builder, restricted(*event, builder->selection->exclude), need);
	vec_free(&events);
}

static int add_presets(struct builder *builder)
{
	const struct selection *selection = builder->selection;
	bool chose = selection->events || selection->metrics || selection->level ||
		     selection->node || selection->definitions.nr;

	if (selection->preset && !model_setting(builder->model, "preset", selection->preset))
		return error_set(
			builder->err, -ENOENT,
			"there is no preset '%s' for %s; cpuperf-stat(1) lists the presets, or name events with -e",
			selection->preset, builder->core->title);
	if (selection->preset)
		add_preset(builder, selection->preset, NEED_ASKED);
	else if (selection->mode == MODE_STAT && !chose)
		add_preset(builder, "default", selection->detail ? NEED_ASKED : NEED_OPTIONAL);
	for (unsigned i = 1; i <= selection->detail && i <= MAX_DETAIL; i++)
		add_preset(builder, arena_printf(&builder->demand->arena, "detail%u", i),
			   NEED_ASKED);
	return 0;
}

static int resolve_input(struct builder *builder, const char *name, event_list *events)
{
	struct demand *demand = builder->demand;
	event_list elsewhere = { 0 };
	struct error ignored;
	bool known;

	if (strcmp(name, CORE_TIME) == 0 ||
	    resolve_name(demand->cpu, builder->core, name, &demand->arena, events) == 0)
		return events->nr && events->at[0].status != STATUS_OK ? INPUT_ABSENT : 0;
	/* The user's formulas may use libpfm4's names, name= labels and the other core's events. */
	vec_each(item, &demand->items)
		if (strcasecmp(item->event.name, name) == 0 &&
		    (item->event.core == CORE_ANY || item->event.core == builder->core->type))
			vec_add(events, item->event);
	if (events->nr)
		return 0;
	known = builder->selection->definitions.nr &&
		resolve_list(demand->cpu, NULL, name, &demand->arena, &elsewhere, &ignored) == 0;
	vec_each(event, &elsewhere)
		if (event->status == STATUS_OK &&
		    (event->core == CORE_ANY || event->core == builder->core->type))
			vec_add(events, *event);
	vec_free(&elsewhere);
	return events->nr ? 0 : known ? INPUT_ABSENT : INPUT_UNKNOWN;
}

/* intel_pmu_hw_config() takes an event of both threads for counting the whole CPU. */
static bool gives_way_to_fallback(const struct builder *builder, const struct event *event)
{
	const struct metric *stand_in = model_find(builder->model, event->name);
	struct machine *machine = builder->demand->cpu->machine;

	return stand_in && stand_in->def.fallback && builder->core->family == FAMILY_INTEL &&
	       event->encoding.config & ANY_THREAD && machine &&
	       (builder->selection->exclude || !machine_may_watch_cpus(machine));
}

static int find_input(void *context, const char *name, int instance)
{
	struct builder *builder = context;
	long known = strmap_find(&builder->input_names, name);
	struct input input = { 0 };
	int rc;

	if (known >= 0)
		return (int)known;
	rc = resolve_input(builder, name, &input.events);
	if (rc == 0 && input.events.nr && gives_way_to_fallback(builder, input.events.at))
		rc = INPUT_ABSENT;
	if (rc < 0) {
		vec_free(&input.events);
		return rc;
	}
	strmap_put(&builder->input_names, name, (long)builder->inputs.nr);
	vec_add(&builder->inputs, input);
	return (int)builder->inputs.nr - 1;
}

static void add_formula(struct builder *builder, const struct program *program, int step,
			enum need need)
{
	struct demand_bond bond = { 0 };
	step_list inputs = { 0 };

	program_inputs(program, step, &inputs);
	vec_each(input, &inputs) {
		vec_each(event, &builder->inputs.at[*input].events) {
			size_t item = add_item(
				builder, restricted(*event, builder->selection->exclude), need);

			if (event->kind == EVENT_CORE)
				vec_add(&bond.items, item);
		}
	}
	vec_add(&builder->demand->bonds, bond);
	vec_free(&inputs);
}

/* Metrics go first, so that plain names such as cycles are kept; then the tree, level by level. */
static int add_metrics(struct builder *builder, const struct input_source *source)
{
	const struct model *model = builder->model;
	enum want *wants = wanted_metrics(model, builder->selection);
	struct program program = { 0 };
	struct binder *binder = binder_new(model, source, &program);
	int step = 0;

	for (unsigned level = 0; level <= model_depth(model) && step >= 0; level++) {
		for (size_t i = 0; i < model_size(model) && step >= 0; i++) {
			const struct metric *metric = model_metric(model, i);

			if (wants[i] < WANT_IF_FREE || metric->level != level)
				continue;
			step = bind_metric(binder, metric, builder->err);
			if (step >= 0 && bind_is_faulty(binder, metric, step))
				step = bind_explain(binder, metric, step, builder->err);
			if (step >= 0 && !program_is_absent(&program, step))
				add_formula(builder, &program, step,
					    wants[i] == WANT_IF_FREE ? NEED_OPTIONAL :
								       NEED_FORMULA);
		}
	}
	binder_free(binder);
	program_free(&program);
	free(wants);
	return step < 0 ? step : 0;
}

/* The kernel counts top-down fractions only in a group that slots leads. */
static void add_leaders(struct builder *builder)
{
	struct demand *demand = builder->demand;
	event_list slots = { 0 };

	for (size_t i = 0; i < demand->items.nr; i++) {
		const struct demand_item *item = &demand->items.at[i];

		if (!event_is_on_core(&item->event, builder->core) ||
		    !event_is_fraction(&item->event))
			continue;
		if (slots.nr ||
		    resolve_name(demand->cpu, builder->core, "slots", &demand->arena, &slots) == 0)
			add_item(builder, restricted(slots.at[0], item->event.encoding.exclude),
				 NEED_YARDSTICK);
	}
	vec_free(&slots);
}

/* Yardsticks and clocks count in the privilege levels that all of the core's events share. */
static void add_yardsticks(struct builder *builder, bool system_wide)
{
	struct demand *demand = builder->demand;
	unsigned exclude = PRIVILEGE, rank = 0;
	event_list events;
	bool any = false, uneven;

	vec_each(item, &demand->items) {
		any |= event_is_on_core(&item->event, builder->core);
		exclude &= event_is_on_core(&item->event, builder->core) ?
				   item->event.encoding.exclude :
				   PRIVILEGE;
	}
	if (!any)
		return;
	/* Cycles follow the time, unless CPUs go idle or user mode is left out. */
	uneven = system_wide || exclude & EXCLUDE_USER;
	events = resolve_setting(
		builder, "carry",
		uneven && model_setting(builder->model, "carry", "uneven") ? "uneven" : "");
	vec_each(event, &events) {
		struct event carried = restricted(*event, exclude);

		if (carried.status != STATUS_OK)
			continue;
		vec_each(item, &demand->items)
			power_adopt_code(demand->cpu, &item->event, &carried, !system_wide);
		add_item(builder, carried, NEED_YARDSTICK);
		rank++;
		vec_each(item, &demand->items) {
			if (!counts_the_same(&item->event, &carried))
				continue;
			item->carry = rank;
			item->is_base = uneven && rank == 1;
			item->measures_work = strcmp(carried.name, "instructions") == 0;
		}
	}
	vec_free(&events);
	add_leaders(builder);

	events = resolve_setting(builder, "clock", "");
	for (size_t i = 0; demand->cpu->nr_cores > 1 && i < events.nr; i++)
		vec_add(&demand->items,
			(struct demand_item){
				.event = restricted(events.at[i], exclude),
				.need = NEED_CLOCK,
				.row = row_for(builder,
					       arena_printf(&demand->arena, "clock %zu", i)) });
	vec_free(&events);
}

static int add_core(struct builder *builder, const struct input_source *source)
{
	int rc = add_presets(builder);

	if (rc == 0)
		rc = add_metrics(builder, source);
	if (rc == 0)
		add_yardsticks(builder, source->system_wide);
	vec_each(input, &builder->inputs)
		vec_free(&input->events);
	vec_free(&builder->inputs);
	strmap_free(&builder->input_names);
	return rc;
}

/* Without a PMU, the lack of a tree is not what the user needs to hear. */
static int check_for_tree(const struct model_set *set, struct error *err)
{
	for (unsigned i = 0; i < set->nr; i++)
		if (model_depth(set->models[i]) || set->cores[i]->absent)
			return 0;
	return error_set(
		err, -ENOENT,
		"there is no top-down tree for %s. cpuperf stat works here, and cpuperf-metrics(5) shows how to write a tree.",
		set->cores[0]->title);
}

static bool has_core_events(const struct demand *demand)
{
	vec_each(item, &demand->items)
		if (item->event.kind == EVENT_CORE)
			return true;
	return false;
}

static int add_all(struct builder *builder, const struct input_source *source)
{
	const struct selection *selection = builder->selection;
	const struct cpu *cpu = builder->demand->cpu;
	struct model_set set;
	int rc = 0;

	if (selection->events)
		rc = add_users_events(builder, selection->core == CORE_ANY ?
						       NULL :
						       cpu_core(cpu, selection->core));
	/* Software events alone need no model, which is much of the cost of starting. */
	if (rc < 0 || (wanted_only_events(selection) && !has_core_events(builder->demand)))
		return rc;
	rc = model_set_open(&set, cpu, selection, builder->err);
	for (unsigned i = 0; rc == 0 && i < set.nr; i++) {
		builder->core = set.cores[i];
		builder->model = set.models[i];
		rc = add_core(builder, source);
	}
	if (rc == 0 && selection->mode == MODE_TOPDOWN)
		rc = check_for_tree(&set, builder->err);
	model_set_close(&set);
	return rc;
}

int demand_new(struct demand **out, const struct cpu *cpu, const struct platform *platform,
	       const struct selection *selection, bool system_wide, struct error *err)
{
	struct demand *demand = mem_alloc(1, sizeof(*demand));
	struct builder builder = { .demand = demand, .selection = selection, .err = err };
	const struct input_source source = { .find = find_input,
					     .context = &builder,
					     .platform = platform,
					     .system_wide = system_wide };
	int rc;

	demand->cpu = cpu;
	demand->no_multiplex = selection->no_multiplex;
	rc = add_all(&builder, &source);
	strmap_free(&builder.rows);
	if (rc < 0) {
		demand_free(demand);
		return rc;
	}
	*out = demand;
	return 0;
}

void demand_free(struct demand *demand)
{
	if (!demand)
		return;
	vec_each(bond, &demand->bonds)
		vec_free(&bond->items);
	vec_free(&demand->bonds);
	vec_free(&demand->items);
	arena_free(&demand->arena);
	free(demand);
}
