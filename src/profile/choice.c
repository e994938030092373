/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/choice.h"

#include <errno.h>
#include <strings.h>

#include "base/embedded.h"
#include "base/nearest.h"
#include "catalog/resolve.h"
#include "doctor/diagnosis.h"
#include "model/file.h"
#include "model/model.h"

#define HINTS_FILE "sample.advice"

/* `names` are separated by ';'. Those that the core lacks are skipped. */
static void add_known(struct choice *choice, const struct cpu *cpu, const char *names,
		      struct arena *arena)
{
	char *rest = arena_strdup(arena, names);

	for (char *name; (name = strsep(&rest, "; \t\n"));)
		if (*name)
			resolve_name(cpu, choice->core, name, arena, &choice->events);
}

/* A node of the form "EVENT / whole" is located by that very event. */
static void add_numerator(struct choice *choice, const struct cpu *cpu, const char *formula,
			  struct arena *arena)
{
	size_t length = formula ? strcspn(formula, " ") : 0;

	if (length && strncmp(formula + length, " / ", 3) == 0)
		add_known(choice, cpu, arena_strndup(arena, formula, length), arena);
}

static int add_named(struct choice *choice, const struct cpu *cpu, const char *name,
		     struct arena *arena, struct error *err)
{
	event_list events = { 0 };
	int rc = resolve_list(cpu, NULL, name, arena, &events, err);

	vec_each(event, &events) {
		if (event->position > 0)
			rc = error_set(err, -EINVAL,
				       "a profile is of one event, and '%s' is several", name);
		else if (event->kind == EVENT_UNCORE || event->kind == EVENT_TOOL)
			rc = error_set(err, -EINVAL,
				       "%s belongs to no instruction, so it cannot be sampled. "
				       "Count it with cpuperf stat.",
				       event->name);
		else if (event->core == CORE_ANY || event->core == choice->core->type)
			vec_add(&choice->events, *event);
	}
	vec_free(&events);
	return rc;
}

/* For a node that is not in this core's tree, as dram_bound is not in an E-core's. */
static int add_foreign_node(struct choice *choice, const struct cpu *cpu, const char *name,
			    struct arena *arena, struct error *err)
{
	const char *node = name + (strncasecmp(name, "tma_", 4) ? 0 : 4);
	definition_list hints = { 0 };
	setting_list settings = { 0 };
	int rc = model_file_parse(HINTS_FILE, embedded_file(HINTS_FILE), arena, &hints, &settings,
				  err);

	vec_each(hint, &hints)
		if (strcasecmp(hint->name, node) == 0)
			add_known(choice, cpu, hint->sample, arena);
	vec_free(&hints);
	vec_free(&settings);
	return rc;
}

/* Returns whether the core's tree has the node, or a negative errno. */
static int add_node(struct choice *choice, const struct cpu *cpu, struct nearest *nearest,
		    struct recording *recording, struct error *err)
{
	const struct metric *asked, *node;
	struct model *model;
	int rc = model_new(&model, choice->core, NULL, err);

	if (rc < 0)
		return rc;
	model_load_advice(model);
	asked = model_find(model, nearest->typed);
	for (node = asked; node && !choice->events.nr; node = node->parent) {
		add_known(choice, cpu, node->def.sample, &recording->arena);
		if (!choice->events.nr)
			add_numerator(choice, cpu, node->def.formula, &recording->arena);
		if (choice->events.nr && node != asked)
			recording_note(recording,
				       "No event of %s locates %s itself, so this profiles %s, "
				       "of which it is a part.",
				       choice->core->title, asked->def.name, node->def.name);
	}
	for (size_t i = 0; i < model_size(model); i++)
		if (model_metric(model, i)->def.kind == DEFINITION_NODE)
			nearest_offer(nearest, model_metric(model, i)->def.name);
	rc = asked ? 1 : add_foreign_node(choice, cpu, nearest->typed, &recording->arena, err);
	model_free(model);
	return rc;
}

static int nothing_suits(const struct selection *selection, const struct nearest *unknown,
			 struct error *err)
{
	if (selection->events)
		return error_set(err, -ENOENT, "the chosen core type has no event %s",
				 selection->events);
	if (!unknown)
		return error_set(err, -ENOENT,
				 "no event is known to locate %s on this CPU. Pick one with -e; "
				 "cpuperf list %s shows those that it is made of.",
				 selection->node, selection->node);
	error_write(err, "this CPU has no top-down node '%s'; cpuperf list shows them.",
		    selection->node);
	nearest_suggest(unknown, err);
	return -ENOENT;
}

int choices_find(struct choices *choices, const struct cpu *cpu, const struct core *only,
		 struct recording *recording, struct error *err)
{
	const struct selection *selection = &recording->selection;
	struct nearest nearest = { .typed = selection->node };
	bool any_event = false, known_node = false;

	*choices = (struct choices){ 0 };
	if (selection->node && cpu->cores[0].absent) {
		struct diagnosis diagnosis = diagnose_no_pmu(cpu);

		return diagnosis_error(&diagnosis, -ENODEV, "sample a top-down node", err);
	}
	for (const struct core *core = cpu->cores; core < cpu->cores + cpu->nr_cores; core++) {
		struct choice *choice = &choices->at[choices->nr];
		int rc = 0;

		if (only && core != only)
			continue;
		choices->nr++;
		choice->core = core;
		if (selection->events)
			rc = add_named(choice, cpu, selection->events, &recording->arena, err);
		else if (nearest.typed)
			rc = add_node(choice, cpu, &nearest, recording, err);
		else
			add_known(choice, cpu, core->absent ? "cpu-clock" : "cycles;cpu-clock",
				  &recording->arena);
		if (rc < 0)
			return rc;
		known_node |= rc > 0;
		any_event |= choice->events.nr > 0;
	}
	return any_event ? 0 : nothing_suits(selection, known_node ? NULL : &nearest, err);
}

void choices_free(struct choices *choices)
{
	for (size_t i = 0; i < choices->nr; i++)
		vec_free(&choices->at[i].events);
}
