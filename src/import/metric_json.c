/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/metric_json.h"

#include <errno.h>
#include <jansson.h>
#include <strings.h>

#include "base/strmap.h"
#include "counts/kinds.h"
#include "model/vendor.h"

#define MAX_LEVELS 32
#define SPACE " \t\r\n"

/* jansson keeps no line numbers, so the array's objects are parsed one at a time. */
struct cursor {
	const char *at, *end;
	unsigned line;
};

static void move_to(struct cursor *cursor, const char *at)
{
	for (; cursor->at < at; cursor->at++)
		cursor->line += *cursor->at == '\n';
}

static void skip(struct cursor *cursor, const char *characters)
{
	move_to(cursor, cursor->at + strspn(cursor->at, characters));
}

static const char *member(json_t *object, const char *name, struct arena *arena)
{
	const char *key;
	json_t *value;

	json_object_foreach(object, key, value)
		if (json_is_string(value) && strcasecmp(key, name) == 0)
			return arena_strdup(arena, json_string_value(value));
	return "";
}

/* An object with neither a name nor a formula is an event, which the same files can hold. */
static int add_metric(json_t *object, const struct definition *origin, struct arena *arena,
		      definition_list *definitions, struct error *err)
{
	const char *pmu = member(object, "Unit", arena);
	struct catalog_metric metric = {
		.name = member(object, "MetricName", arena),
		.formula = member(object, "MetricExpr", arena),
		.threshold = member(object, "MetricThreshold", arena),
		.groups = member(object, "MetricGroup", arena),
		.scale_unit = member(object, "ScaleUnit", arena),
		.brief = member(object, "BriefDescription", arena),
	};
	struct definition definition = vendor_definition(&metric, arena);

	if (!*metric.name && !*metric.formula)
		return 0;
	if (!*metric.name || !*metric.formula)
		return error_set(err, -EINVAL,
				 "%s:%u: a metric needs the strings MetricName and MetricExpr",
				 origin->file, origin->line);
	if (kind_by_name(core_type_pmus, NR_CORE_TYPES, pmu) > CORE_ANY)
		definition.pmu = pmu;
	definition.file = origin->file;
	definition.line = origin->line;
	vec_add(definitions, definition);
	return 0;
}

/* perf makes no tree of the groups, so its files have nodes whose parents are missing. */
static void demote_orphans(struct definition *first, struct definition *end)
{
	bool changed = true;

	for (int level = 0; changed && level < MAX_LEVELS; level++) {
		struct strmap nodes = { 0 };

		changed = false;
		for (struct definition *node = first; node < end; node++)
			if (node->kind == DEFINITION_NODE)
				strmap_put(&nodes, node->name, 0);
		for (struct definition *node = first; node < end; node++) {
			if (!node->parent || strmap_find(&nodes, node->parent) >= 0)
				continue;
			node->kind = DEFINITION_METRIC;
			node->parent = NULL;
			node->unit = "%";
			node->scale = 100;
			changed = true;
		}
		strmap_free(&nodes);
	}
}

static int parse_object(struct cursor *cursor, const char *path, struct arena *arena,
			definition_list *definitions, struct error *err)
{
	struct definition origin = { .file = path, .line = cursor->line };
	json_error_t fault;
	json_t *object;
	int rc;

	if (*cursor->at != '{')
		return error_set(err, -EINVAL, "%s:%u: %s", path, cursor->line,
				 *cursor->at ? "expected '{', a metric" :
					       "the file is cut off before its ']'");
	object = json_loadb(cursor->at, (size_t)(cursor->end - cursor->at), JSON_DISABLE_EOF_CHECK,
			    &fault);
	if (!object)
		return error_set(err, -EINVAL, "%s:%u: not valid JSON: %s", path,
				 cursor->line + (unsigned)fault.line - 1, fault.text);
	move_to(cursor, cursor->at + fault.position);
	rc = add_metric(object, &origin, arena, definitions, err);
	json_decref(object);
	return rc;
}

int metric_json_parse(const char *path, const char *text, const char *start, struct arena *arena,
		      definition_list *definitions, struct error *err)
{
	struct cursor cursor = { text, start + strlen(start), 1 };
	char last = *start == '[' ? ']' : '\0';
	size_t first = definitions->nr;
	int rc = 0;

	move_to(&cursor, start + (*start == '['));
	for (skip(&cursor, SPACE); rc == 0 && *cursor.at != last; skip(&cursor, SPACE ","))
		rc = parse_object(&cursor, path, arena, definitions, err);
	if (rc < 0)
		return rc;
	if (definitions->nr == first)
		return error_set(err, -EINVAL,
				 "%s has no object with a MetricName and a MetricExpr", path);
	demote_orphans(definitions->at + first, definitions->at + definitions->nr);
	return 0;
}
