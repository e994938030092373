/* SPDX-License-Identifier: GPL-2.0-only */
#include "model/model.h"

#include <ctype.h>
#include <errno.h>

#include "base/embedded.h"
#include "base/strmap.h"
#include "catalog/metrics.h"
#include "formula/expr.h"
#include "model/vendor.h"

#define MAX_LEVELS 32
#define NODE_PREFIX "tma_"

struct entry {
	struct metric metric;
	const char *vendor_description;
	struct entry *first_child, *last_child, *next_sibling;
};

struct model {
	const struct core *core;
	VEC(struct entry) entries;
	struct strmap names; /* as defined, to entries */
	VEC(struct entry *) order;
	setting_list settings;
	unsigned depth;
	bool has_advice;
	struct arena arena;
};

static const char *without_prefix(const char *name)
{
	size_t length = strlen(NODE_PREFIX);

	return strncasecmp(name, NODE_PREFIX, length) == 0 && name[length] ? name + length : name;
}

static struct entry *find_entry(const struct model *model, const char *name)
{
	long index = strmap_find(&model->names, name);
	char prefixed[128] = NODE_PREFIX;

	if (index < 0 && without_prefix(name) != name) {
		index = strmap_find(&model->names, without_prefix(name));
	} else if (index < 0 && strlen(name) + sizeof(NODE_PREFIX) <= sizeof(prefixed)) {
		memcpy(prefixed + strlen(NODE_PREFIX), name, strlen(name) + 1);
		index = strmap_find(&model->names, prefixed);
	}
	return index < 0 ? NULL : &model->entries.at[index];
}

static struct entry *add_entry(struct model *model, const struct definition *definition,
			       enum metric_origin origin)
{
	strmap_put(&model->names, definition->name, (long)model->entries.nr);
	vec_add(&model->entries,
		(struct entry){ .metric = { .def = *definition, .origin = origin } });
	return vec_last(&model->entries);
}

static void amend(struct definition *old, const struct definition *change)
{
#define AMEND(field) old->field = change->field ? change->field : old->field
	AMEND(fallback);
	AMEND(parent);
	AMEND(threshold);
	AMEND(unit);
	AMEND(scale);
	AMEND(groups);
	AMEND(about);
	AMEND(cause);
	AMEND(remedy);
	AMEND(sample);
	AMEND(file);
	AMEND(line);
#undef AMEND
}

/* A new formula for a node keeps the node's place. Any other definition starts afresh. */
static int apply(struct model *model, const struct definition *definition,
		 enum metric_origin origin, struct error *err)
{
	struct entry *entry = find_entry(model, definition->name);
	struct definition *old = entry ? &entry->metric.def : NULL;
	bool both_nodes =
		old && old->kind == DEFINITION_NODE && definition->kind == DEFINITION_NODE;

	if (definition->pmu && strcasecmp(definition->pmu, model->core->pmu) != 0)
		return 0;
	if (old && (both_nodes || !definition->formula)) {
		amend(old, definition);
		if (definition->formula) {
			old->formula = definition->formula;
			old->fallback = definition->fallback;
			entry->metric.origin = origin;
		}
	} else if (old && old->kind != DEFINITION_NODE &&
		   strcasecmp(old->name, definition->name) == 0) {
		entry->metric = (struct metric){ .def = *definition, .origin = origin };
	} else if (definition->formula || definition->fallback ||
		   definition->kind == DEFINITION_HELPER) {
		add_entry(model, definition, origin);
	} else if (origin == ORIGIN_USER) {
		error_write(err, "it has no formula, and there is no such metric to amend");
		return metric_blame(definition, -EINVAL, err);
	}
	return 0;
}

static int read_our_file(struct model *model, const char *name, definition_list *definitions,
			 struct error *err)
{
	const char *text = embedded_file(name);

	if (!text)
		return error_set(err, -ENOENT, "this build lacks topdown/%s", name);
	return model_file_parse(name, text, &model->arena, definitions, &model->settings, err);
}

static int check_syntax(const struct definition *definition, struct error *err)
{
	const char *formulas[] = { definition->formula, definition->fallback,
				   definition->threshold };
	struct arena scratch = { 0 };
	struct expr expr;
	int rc = 0;

	for (size_t i = 0; i < ARRAY_SIZE(formulas) && rc == 0; i++)
		if (formulas[i])
			rc = expr_parse(formulas[i], NULL, &scratch, &expr, err);
	arena_free(&scratch);
	return rc < 0 ? metric_blame(definition, rc, err) : 0;
}

static int load(struct model *model, const definition_list *user, struct error *err)
{
	size_t nr_vendor = catalog_nr_metrics(model->core);
	definition_list ours = { 0 };
	int rc = read_our_file(model, model->core->model_file, &ours, err);

	vec_reserve(&model->entries, nr_vendor + ours.nr);
	for (size_t i = 0; i < nr_vendor; i++) {
		struct catalog_metric metric = catalog_metric(model->core, i);
		struct definition definition = vendor_definition(&metric, &model->arena);

		add_entry(model, &definition, ORIGIN_VENDOR)->vendor_description =
			metric.description;
	}
	for (size_t i = 0; i < ours.nr && rc == 0; i++)
		rc = apply(model, &ours.at[i], ORIGIN_OURS, err);
	vec_free(&ours);
	for (size_t i = 0; user && i < user->nr && rc == 0; i++) {
		rc = check_syntax(&user->at[i], err);
		if (rc == 0)
			rc = apply(model, &user->at[i], ORIGIN_USER, err);
	}
	return rc;
}

static bool is_root(const struct entry *entry)
{
	return entry->metric.def.kind == DEFINITION_NODE && !entry->metric.def.parent;
}

static bool is_users_own_root(const struct entry *entry)
{
	return is_root(entry) && entry->metric.origin == ORIGIN_USER && !entry->vendor_description;
}

static int link_to_parent(struct model *model, struct entry *entry, struct error *err)
{
	const struct definition *definition = &entry->metric.def;
	struct entry *parent = find_entry(model, definition->parent);

	if (!parent || parent->metric.def.kind != DEFINITION_NODE) {
		if (entry->metric.origin != ORIGIN_USER)
			return 0;
		error_write(err, "its parent %s is not a node", definition->parent);
		return metric_blame(definition, -EINVAL, err);
	}
	entry->metric.parent = &parent->metric;
	*(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = entry;
	parent->last_child = entry;
	return 0;
}

static void place(struct model *model, struct entry *entry)
{
	entry->metric.index = model->order.nr;
	vec_add(&model->order, entry);
}

static bool is_placed(const struct model *model, const struct entry *entry)
{
	return entry->metric.index < model->order.nr &&
	       model->order.at[entry->metric.index] == entry;
}

static bool is_listed(const char *list, const char *separators, const char *name)
{
	for (const char *at = list; at && *at; at += strspn(at, separators)) {
		size_t length = strcspn(at, separators);

		if (strncasecmp(at, name, length) == 0 && !name[length])
			return true;
		at += length;
	}
	return false;
}

static void place_subtree(struct model *model, struct entry *entry, unsigned level)
{
	struct metric *node = &entry->metric;
	char *name = arena_strdup(&model->arena, without_prefix(node->def.name));

	for (char *c = name; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	node->def.name = name;
	if (!node->parent && is_listed(model_setting(model, "whole", ""), ", ", name))
		level = 0;
	node->level = level;
	node->useful = is_listed(model_setting(model, "useful", ""), ", ", name);
	if (model->depth < level)
		model->depth = level;
	place(model, entry);
	for (struct entry *child = entry->first_child; child && level < MAX_LEVELS;
	     child = child->next_sibling)
		place_subtree(model, child, level + 1);
}

/* Nodes that no root leads to stay as plain metrics: Linux has orphans, and a user's tree replaces
 * ours. */
static int arrange(struct model *model, struct error *err)
{
	bool users_tree = false;

	vec_each(entry, &model->entries) {
		struct definition *definition = &entry->metric.def;

		if (definition->kind == DEFINITION_NODE && !definition->unit) {
			definition->unit = "%";
			definition->scale = definition->scale ? definition->scale : 100;
		}
		definition->scale = definition->scale ? definition->scale : 1;
		users_tree |= is_users_own_root(entry);
		if (definition->kind == DEFINITION_NODE && definition->parent &&
		    link_to_parent(model, entry, err) < 0)
			return -EINVAL;
	}
	vec_each(entry, &model->entries)
		if (is_root(entry) && (!users_tree || entry->metric.origin == ORIGIN_USER))
			place_subtree(model, entry, 1);
	vec_each(entry, &model->entries) {
		struct metric *metric = &entry->metric;

		if (is_placed(model, entry))
			continue;
		if (metric->def.kind == DEFINITION_NODE && metric->origin == ORIGIN_USER) {
			error_write(err, "its parents form a cycle, or more than %d levels",
				    MAX_LEVELS);
			return metric_blame(&metric->def, -ELOOP, err);
		}
		if (metric->def.kind == DEFINITION_NODE)
			metric->def.kind = DEFINITION_METRIC;
		metric->parent = NULL;
		place(model, entry);
	}
	return 0;
}

int model_new(struct model **out, const struct core *core, const definition_list *user,
	      struct error *err)
{
	struct model *model = mem_alloc(1, sizeof(*model));
	int rc;

	model->core = core;
	rc = load(model, user, err);
	if (rc == 0)
		rc = arrange(model, err);
	if (rc < 0) {
		model_free(model);
		return rc;
	}
	*out = model;
	return 0;
}

void model_free(struct model *model)
{
	if (!model)
		return;
	vec_free(&model->entries);
	vec_free(&model->order);
	vec_free(&model->settings);
	strmap_free(&model->names);
	arena_free(&model->arena);
	free(model);
}

size_t model_size(const struct model *model)
{
	return model->order.nr;
}

const struct metric *model_metric(const struct model *model, size_t index)
{
	return &model->order.at[index]->metric;
}

const struct metric *model_find(const struct model *model, const char *name)
{
	const struct entry *entry = find_entry(model, name);

	return entry ? &entry->metric : NULL;
}

unsigned model_depth(const struct model *model)
{
	return model->depth;
}

const setting_list *model_settings(const struct model *model)
{
	return &model->settings;
}

const char *model_setting(const struct model *model, const char *keyword, const char *name)
{
	const char *value = NULL;

	vec_each(setting, &model->settings)
		if (strcmp(setting->keyword, keyword) == 0 && strcasecmp(setting->name, name) == 0)
			value = setting->value;
	return value;
}

static void finish_advice(struct model *model, struct entry *entry)
{
	struct definition *node = &entry->metric.def;
	const struct metric *parent = entry->metric.parent;
	const char *hints = NULL;

	if (entry->vendor_description)
		hints = vendor_sample_hints(entry->vendor_description, &model->arena);
	if (hints)
		node->sample = node->sample ?
				       arena_printf(&model->arena, "%s;%s", node->sample, hints) :
				       hints;
	if (parent && !node->cause)
		node->cause = parent->def.cause;
	if (parent && !node->remedy)
		node->remedy = parent->def.remedy;
}

void model_load_advice(struct model *model)
{
	definition_list advice = { 0 };
	struct error ignored; /* A test reads every file of ours. */

	if (model->has_advice)
		return;
	model->has_advice = true;
	for (size_t i = 0; i < model->settings.nr; i++)
		if (strcmp(model->settings.at[i].keyword, "advice") == 0)
			read_our_file(model, model->settings.at[i].name, &advice, &ignored);
	vec_each(definition, &advice) {
		struct entry *entry = find_entry(model, definition->name);

		if (entry && entry->metric.def.kind == DEFINITION_NODE &&
		    entry->metric.origin != ORIGIN_USER)
			amend(&entry->metric.def, definition);
	}
	vec_free(&advice);
	vec_each(entry, &model->order)
		if ((*entry)->metric.def.kind == DEFINITION_NODE)
			finish_advice(model, *entry);
}

int metric_blame(const struct definition *definition, int rc, struct error *err)
{
	if (definition->file && definition->line)
		return error_prefix(err, rc, "%s:%u: %s: ", definition->file, definition->line,
				    definition->name);
	return error_prefix(err, rc, "metric %s: ", definition->name);
}

bool metric_in_group(const struct metric *metric, const char *group)
{
	return is_listed(metric->def.groups, "; ", group);
}
