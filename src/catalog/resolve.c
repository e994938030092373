/* SPDX-License-Identifier: GPL-2.0-only */
#include "catalog/resolve.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "base/nearest.h"
#include "catalog/generic.h"
#include "catalog/hpm_resolve.h"
#include "catalog/lookup.h"
#include "catalog/names.h"
#include "catalog/syntax.h"
#include "catalog/table.h"
#include "counts/recording.h"

#define LIBPFM_GENERIC_PMU "perf::"

void event_without_code(struct event *event, enum status status, const char *name)
{
	uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */

	for (; *name; name++)
		hash = (hash ^ (uint64_t)tolower((unsigned char)*name)) * 0x100000001b3;
	event->status = status;
	event->encoding.config = hash | CODE_UNKNOWN | CODE_UNKNOWN >> 1;
}

static int resolve_software(const struct lookup *lookup, const char *name,
			    const struct term_list *terms)
{
	struct generic generic;
	struct event event;
	bool is_tool;

	if (!generic_find(name, &generic) || generic_is_hardware(&generic))
		return -ENOENT;
	is_tool = generic.type == GENERIC_TOOL;
	event = (struct event){ .pmu = is_tool ? TOOL_PMU : "software",
				.kind = is_tool ? EVENT_TOOL : EVENT_SOFTWARE,
				.source = SOURCE_GENERIC,
				.encoding.config = generic.config,
				.attr_type = generic.type,
				.attr_config = generic.config,
				.unit = generic.unit,
				.scale = generic.scale };
	vec_add(lookup->events, event);
	return terms_apply(terms, NULL, NULL, &event.encoding, lookup->err);
}

/* NAME, NAME/TERMS/ or PMU/TERMS/, from the sources that need no library. */
static int resolve_named(const struct lookup *lookup, const struct spelling *spelling,
			 const struct term_list *terms)
{
	const char *name = spelling->head;
	int rc;

	if (strncasecmp(name, LIBPFM_GENERIC_PMU, strlen(LIBPFM_GENERIC_PMU)) == 0)
		name += strlen(LIBPFM_GENERIC_PMU);
	rc = resolve_software(lookup, name, terms);
	if (rc == -ENOENT)
		rc = core_resolve(lookup, NULL, core_find, name, terms);
	if (rc == -ENOENT)
		rc = breakpoint_resolve(lookup, name);
	if (rc == -ENOENT)
		rc = hpm_resolve(lookup, name, terms);
	if (rc == -ENOENT && terms->nr)
		rc = uncore_resolve(lookup, name, NULL, terms);
	if (rc == -ENOENT)
		rc = uncore_resolve(lookup, NULL, name, terms);
	return rc;
}

static int resolve_on_core_pmu(const struct lookup *lookup, const char *pmu,
			       const struct term_list *terms)
{
	int rc;

	if (!terms->nr)
		return error_set(lookup->err, -EINVAL,
				 "it needs a name or terms between its slashes");
	rc = core_resolve(lookup, pmu, core_find, NULL, terms);
	return rc == -ENOENT ? core_resolve(lookup, pmu, libpfm_find, NULL, terms) : rc;
}

/* In cycles:x it is the x that is wrong: that is no tracepoint. */
static int check_modifiers(const struct lookup *lookup, const char *text)
{
	const char *colon = strchr(text, ':');
	event_list events = { 0 };
	int rc = 0;

	if (!colon || !islower((unsigned char)colon[1]) || strchr(colon, '='))
		return 0;
	if (resolve_name(lookup->cpu, lookup->only,
			 arena_strndup(lookup->arena, text, (size_t)(colon - text)), lookup->arena,
			 &events) == 0)
		rc = syntax_modify(events.at, colon + 1, lookup->err);
	vec_free(&events);
	return rc;
}

/* In libpfm4's spellings :e is an edge, and :I or :S can be a unit mask, so it has first pick. */
static int resolve_libpfm(const struct lookup *lookup, const char *text, struct spelling *spelling,
			  const struct term_list *terms)
{
	if (*spelling->modifiers && !spelling->terms) {
		int rc = core_resolve(lookup, NULL, libpfm_find, text, terms);

		if (rc == 0)
			spelling->modifiers = "";
		if (rc != -ENOENT)
			return rc;
	}
	return core_resolve(lookup, NULL, libpfm_find, spelling->head, terms);
}

/* It empties the spelling's modifiers if the source that answers has taken them as its own. */
static int ask_sources(const struct lookup *lookup, const char *text, struct spelling *spelling,
		       const struct term_list *terms)
{
	int rc;

	if (spelling->terms && pmu_is_core(spelling->head))
		return resolve_on_core_pmu(lookup, spelling->head, terms);
	rc = resolve_named(lookup, spelling, terms);
	if (rc == -ENOENT)
		rc = resolve_libpfm(lookup, text, spelling, terms);
	if (rc != -ENOENT)
		return rc;
	rc = check_modifiers(lookup, spelling->head);
	return rc < 0 ? rc : tracepoint_resolve(lookup, spelling->head);
}

static const char *with_modifiers(const struct lookup *lookup, const char *name,
				  const struct spelling *spelling)
{
	return arena_printf(lookup->arena, "%s%s%s", name, *spelling->modifiers ? ":" : "",
			    spelling->modifiers);
}

/* A source that makes several events of one name, as a glob does, has named each itself. */
static const char *shown_name(const struct lookup *lookup, const struct event *event,
			      const char *text, const struct spelling *spelling,
			      const struct term_list *terms)
{
	const struct term *label = terms_find(terms, "name");

	if (label && label->value && *label->value)
		return label->value;
	if (event->name)
		return with_modifiers(lookup, event->name, spelling);
	if (spelling->terms && kind_by_name(core_type_pmus, NR_CORE_TYPES, spelling->head) > 0)
		return with_modifiers(lookup, spelling->terms, spelling);
	return text;
}

static void offer_name(void *nearest, const struct event_name *name)
{
	nearest_offer(nearest, name->name);
}

static int explain_unknown(const struct lookup *lookup, const char *text, const char *name,
			   const char *model)
{
	struct machine *machine = lookup->cpu->machine;
	bool has_colon = strchr(name, ':');
	struct nearest nearest = { .typed = name };
	const char *hint = "'cpuperf list PATTERN' searches the names";

	if (model)
		hint = arena_printf(lookup->arena, "%s has it, but %s does not", model,
				    lookup->cpu->name ? lookup->cpu->name : "this CPU");
	else if (has_colon && islower((unsigned char)*name) && machine && !machine_tracing(machine))
		hint = "if it is a tracepoint, run as root or mount tracefs on /sys/kernel/tracing";
	names_each(lookup->cpu, NAMES_LIBPFM | (has_colon ? NAMES_TRACEPOINTS : 0), offer_name,
		   &nearest);
	error_write(lookup->err, "unknown event '%s': %s.", text, hint);
	nearest_suggest(&nearest, lookup->err);
	return -ENOENT;
}

/* With no PMU no hardware event counts, so a script for another CPU need not fail on one. */
static int resolve_unknown(const struct lookup *lookup, const char *text,
			   const struct spelling *spelling, const struct term_list *terms)
{
	const struct core *core = &lookup->cpu->cores[0];
	bool on_core = spelling->terms && pmu_is_core(spelling->head);
	const char *name = terms->nr ? spelling->bare : spelling->head, *model;
	struct event event = { .pmu = core->pmu, .kind = EVENT_CORE, .source = SOURCE_CATALOG };
	struct term_list rest;
	struct generic generic;

	if (on_core) {
		struct format format = core_format(lookup, core);
		const char *inner = terms_split_event(terms, &format, &rest, lookup->arena);

		name = inner ? inner : name;
	}
	model = table_model_with(generic_find(name, &generic) ? generic.name : name);
	if (core->absent && (model || (on_core && name == spelling->bare))) {
		event_without_code(&event, STATUS_NOT_SUPPORTED, spelling->bare);
		vec_add(lookup->events, event);
		return 0;
	}
	if (on_core && !core_is_meant(lookup->cpu, spelling->head))
		return error_set(lookup->err, -ENOENT, "unknown event '%s': this CPU has no %s PMU",
				 text, spelling->head);
	return explain_unknown(lookup, text, name, model);
}

static int resolve_item(const struct lookup *lookup, const struct list_item *item)
{
	size_t first = lookup->events->nr;
	struct spelling spelling;
	struct term_list terms;
	int rc = syntax_split_item(&spelling, item->text, lookup->arena, lookup->err);

	if (rc < 0)
		return rc;
	terms = terms_parse(spelling.terms, lookup->arena);
	rc = ask_sources(lookup, item->text, &spelling, &terms);
	if (rc == -ENOENT && !lookup->quick)
		rc = resolve_unknown(lookup, item->text, &spelling, &terms);
	for (size_t i = first; rc == 0 && i < lookup->events->nr; i++) {
		struct event *event = &lookup->events->at[i];

		event->name = shown_name(lookup, event, item->text, &spelling, &terms);
		event->user_group = item->group;
		rc = syntax_modify(event, spelling.modifiers, lookup->err);
		if (rc == 0)
			rc = syntax_modify(event, item->group_modifiers, lookup->err);
		if (event->kind == EVENT_TOOL)
			event->encoding.exclude = 0;
	}
	return rc;
}

int resolve_list(const struct cpu *cpu, const struct core *only, const char *list,
		 struct arena *arena, event_list *events, struct error *err)
{
	const struct lookup lookup = { cpu, only, false, arena, events, err };
	size_t first = events->nr;
	item_list items = { 0 };
	int rc = syntax_split_list(list, arena, &items, err);

	if (rc < 0)
		error_prepend(err, "in the events '%.200s': ", list);
	for (size_t position = 0; rc == 0 && position < items.nr; position++) {
		size_t next = events->nr;

		rc = resolve_item(&lookup, &items.at[position]);
		if (rc < 0 && rc != -ENOENT)
			error_prepend(err, "event '%.200s': ", items.at[position].text);
		while (next < events->nr)
			events->at[next++].position = (int)position;
	}
	if (rc < 0)
		events->nr = first;
	vec_free(&items);
	return rc;
}

int resolve_name(const struct cpu *cpu, const struct core *core, const char *name,
		 struct arena *arena, event_list *events)
{
	struct error ignored;
	const struct lookup lookup = { cpu, core, true, arena, events, &ignored };
	const struct list_item item = { arena_strdup(arena, name), "", 0 };
	size_t first = events->nr;

	if (resolve_item(&lookup, &item) == 0)
		return 0;
	events->nr = first;
	return -ENOENT;
}
