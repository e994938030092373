/* SPDX-License-Identifier: GPL-2.0-only */
#include "model/wanted.h"

#include <errno.h>

#include "base/nearest.h"

#define DEFAULT_LEVEL 2

static void raise_want(enum want *want, enum want to)
{
	if (*want < to)
		*want = to;
}

static bool is_within(const struct metric *node, const struct metric *top)
{
	while (node && node != top)
		node = node->parent;
	return node != NULL;
}

static enum want want_node(const struct metric *node, const struct selection *selection,
			   const struct metric *top)
{
	bool measured = selection->mode != MODE_IMPORT && !selection->afterwards;
	unsigned level = selection->level;

	if (!level)
		level = selection->mode == MODE_TOPDOWN && !selection->node ? DEFAULT_LEVEL :
									      LEVEL_ALL;
	if (selection->node && node != top && !(top && is_within(node, top)))
		return top && (node->level <= 1 || is_within(top, node)) ? WANT_IF_FREE : WANT_NOT;
	if (node->level > level && node != top)
		return WANT_NOT;
	if (measured && (selection->mode == MODE_TOPDOWN || selection->level || selection->node))
		return WANT_ALWAYS;
	return WANT_IF_PRESENT;
}

static enum want want_metric(const struct metric *metric, const struct selection *selection)
{
	if (metric->def.kind == DEFINITION_HELPER)
		return WANT_NOT;
	/* One with no line was defined on the command line. */
	if (metric->origin == ORIGIN_USER && !metric->def.line)
		return WANT_BY_NAME;
	if (metric->origin == ORIGIN_USER)
		return selection->metrics ? WANT_NOT : WANT_COUNTED;
	if (metric->origin == ORIGIN_VENDOR)
		return WANT_NOT;
	if (selection->mode == MODE_TOPDOWN && metric_in_group(metric, "headline"))
		return WANT_IF_FREE;
	if (metric_in_group(metric, "level0") || metric_in_group(metric, "headline"))
		return WANT_IF_PRESENT;
	if (selection->mode != MODE_TOPDOWN &&
	    (metric_in_group(metric, "rates") || metric_in_group(metric, "ports")))
		return WANT_IF_PRESENT;
	return WANT_NOT;
}

/* Marks the metric of that name, else the members of that group. Returns whether there was any. */
static bool mark_name(const struct model *model, const char *name, bool lenient, enum want *wants)
{
	const struct metric *metric = model_find(model, name);
	bool found = metric != NULL;

	if (metric && wants)
		raise_want(&wants[metric->index], lenient ? WANT_IF_PRESENT : WANT_BY_NAME);
	/* Linux has groups that differ from a node's name only in case, such as Retire and DSB. */
	if (metric && strstr(name, metric->def.name))
		return true;
	for (size_t i = 0; i < model_size(model); i++) {
		if (!metric_in_group(model_metric(model, i), name))
			continue;
		found = true;
		if (wants)
			raise_want(&wants[i], lenient ? WANT_IF_PRESENT : WANT_ALWAYS);
	}
	return found;
}

static void mark_names(const struct model *model, const char *list, bool lenient, enum want *wants)
{
	char *copy = mem_strdup(list ? list : ""), *rest = copy;

	for (const char *name; (name = strsep(&rest, ","));)
		if (*name)
			mark_name(model, name + strspn(name, " "), lenient, wants);
	free(copy);
}

enum want *wanted_metrics(const struct model *model, const struct selection *selection)
{
	const struct metric *top = selection->node ? model_find(model, selection->node) : NULL;
	enum want *wants = mem_alloc(model_size(model), sizeof(*wants));

	for (size_t i = 0; i < model_size(model); i++) {
		const struct metric *metric = model_metric(model, i);

		if (selection->mode == MODE_PROFILE)
			wants[i] = metric_in_group(metric, "level0") ? WANT_IF_PRESENT : WANT_NOT;
		else if (metric->def.kind == DEFINITION_NODE)
			wants[i] = want_node(metric, selection, top);
		else
			wants[i] = want_metric(metric, selection);
	}
	if (selection->mode == MODE_PROFILE)
		return wants;
	mark_names(model, selection->metrics, false, wants);
	mark_names(model, selection->mentioned, true, wants);
	return wants;
}

static void offer_groups(struct nearest *nearest, const char *groups)
{
	char *copy = mem_strdup(groups ? groups : ""), *rest = copy;

	for (const char *group; (group = strsep(&rest, ";"));)
		if (*group)
			nearest_offer(nearest, group);
	free(copy);
}

static int check_name(const struct model_set *set, const char *name, bool is_node,
		      struct error *err)
{
	struct nearest nearest = { .typed = name };

	for (unsigned i = 0; i < set->nr; i++) {
		const struct metric *metric = model_find(set->models[i], name);

		if (is_node ? metric && metric->def.kind == DEFINITION_NODE :
			      mark_name(set->models[i], name, false, NULL))
			return 0;
	}
	for (unsigned i = 0; i < set->nr; i++) {
		for (size_t j = 0; j < model_size(set->models[i]); j++) {
			const struct definition *def = &model_metric(set->models[i], j)->def;

			if (!is_node || def->kind == DEFINITION_NODE)
				nearest_offer(&nearest, def->name);
			if (!is_node)
				offer_groups(&nearest, def->groups);
		}
	}
	error_write(err, "this CPU has no %s '%s'; cpuperf list shows them all.",
		    is_node ? "top-down node" : "metric or metric group", name);
	nearest_suggest(&nearest, err);
	return -ENOENT;
}

static int check_names(const struct model_set *set, const struct selection *selection,
		       struct error *err)
{
	char *copy = mem_strdup(selection->metrics ? selection->metrics : ""), *rest = copy;
	int rc = selection->node ? check_name(set, selection->node, true, err) : 0;

	for (const char *name; rc == 0 && (name = strsep(&rest, ","));)
		if (*name)
			rc = check_name(set, name + strspn(name, " "), false, err);
	free(copy);
	return rc;
}

bool wanted_only_events(const struct selection *selection)
{
	return selection->mode == MODE_STAT && selection->events && !selection->metrics &&
	       !selection->preset && !selection->node && !selection->level && !selection->detail &&
	       !selection->definitions.nr && selection->core == CORE_ANY && !selection->each_core;
}

int model_set_open(struct model_set *set, const struct cpu *cpu, const struct selection *selection,
		   struct error *err)
{
	const struct core *only =
		selection->core == CORE_ANY ? NULL : cpu_core(cpu, selection->core);

	*set = (struct model_set){ 0 };
	if (selection->core != CORE_ANY && !only)
		return error_set(err, -ENOENT, "this CPU has no %s; leave out --core",
				 core_type_names[selection->core]);
	for (unsigned i = 0; i < cpu->nr_cores; i++) {
		const struct core *core = &cpu->cores[i];
		int rc;

		if (only && core != only)
			continue;
		rc = model_new(&set->models[set->nr], core, &selection->definitions, err);
		if (rc < 0)
			return rc;
		set->cores[set->nr++] = core;
	}
	return selection->mode == MODE_PROFILE ? 0 : check_names(set, selection, err);
}

void model_set_close(struct model_set *set)
{
	while (set->nr)
		model_free(set->models[--set->nr]);
}
