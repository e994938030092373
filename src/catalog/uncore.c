/* SPDX-License-Identifier: GPL-2.0-only */
/* Events of the PMUs that are no core's: uncore boxes, energy, C-states, MSRs. */
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <linux/perf_event.h>
#include <strings.h>

#include "catalog/lookup.h"
#include "catalog/table.h"

#define UNCORE_PREFIX "uncore_"

/* PMUs that some machines have and others lack, so that naming one is no mistake. */
static const char *const usual_pmus[] = { "msr",      "power",	 "power_core", "cstate_*",
					  "uncore_*", "amd_*",	 "ibs_*",      "i915",
					  "hv_24x7",  "hv_gpci", "*_imc" };

/* In the order of the kernel's enum perf_msr_id. */
static const char *const msr_events[] = { "tsc", "aperf", "mperf", "pperf", "smi" };

/* As in perf, "uncore_" and the number of a box may be left out, and globs work. */
static bool means_box(const char *pattern, const char *box)
{
	size_t length = strlen(pattern);

	if (fnmatch(pattern, box, FNM_CASEFOLD) == 0)
		return true;
	if (length && strncasecmp(box, pattern, length) == 0) {
		const char *number = box + length + (box[length] == '_');

		if (*number && !number[strspn(number, "0123456789")] &&
		    (box[length] == '_' || !isdigit((unsigned char)pattern[length - 1])))
			return true;
	}
	return strncmp(box, UNCORE_PREFIX, strlen(UNCORE_PREFIX)) == 0 &&
	       means_box(pattern, box + strlen(UNCORE_PREFIX));
}

static struct span uncore_events(const struct lookup *lookup)
{
	return table_core(&lookup->cpu->cores[0])->uncore_events;
}

/* Whether the pattern means a PMU that the catalog has events for, or one of its boxes. */
static bool is_catalog_pmu(const struct lookup *lookup, const char *pattern)
{
	const char *full = arena_printf(lookup->arena, UNCORE_PREFIX "%s", pattern);
	word_offset last = 0;

	span_each(row, catalog_events, uncore_events(lookup))
	{
		if (row->pmu != last && (means_box(pattern, table_word(row->pmu)) ||
					 means_box(table_word(row->pmu), full)))
			return true;
		last = row->pmu;
	}
	return false;
}

static bool is_known_pmu(const struct lookup *lookup, const char *pattern)
{
	for (size_t i = 0; i < ARRAY_SIZE(usual_pmus); i++)
		if (fnmatch(usual_pmus[i], pattern, FNM_CASEFOLD) == 0)
			return true;
	return is_catalog_pmu(lookup, pattern);
}

static void take_row(const struct event_row *row, struct event *event)
{
	char *unit;

	event->source = SOURCE_CATALOG;
	event->scale = strtod(table_word(row->scale_unit), &unit);
	event->unit = *unit ? unit : NULL;
}

/* Finds the name on the box: its terms, or NULL. */
static const char *find_on_box(const struct lookup *lookup, const struct pmu *box, const char *name,
			       struct event *event)
{
	const struct event_row *row = table_event(uncore_events(lookup), name);
	struct pmu_event found;

	if (row && means_box(table_word(row->pmu), box->name)) {
		take_row(row, event);
		return table_word(row->terms);
	}
	if (!pmu_event(box, name, &found))
		return NULL;
	event->source = SOURCE_SYSFS;
	event->unit = arena_strdup(lookup->arena, found.unit);
	event->scale = found.scale;
	return found.terms;
}

static enum event_kind kind_of(const struct pmu *box)
{
	if (box->type == PERF_TYPE_SOFTWARE || box->type == PERF_TYPE_TRACEPOINT)
		return EVENT_SOFTWARE;
	return box->uncore ? EVENT_UNCORE : EVENT_OTHER;
}

static int add_on_box(const struct lookup *lookup, const struct pmu *box, const char *name,
		      const struct term_list *terms)
{
	struct event event = { .pmu = arena_strdup(lookup->arena, box->name),
			       .kind = kind_of(box),
			       .source = SOURCE_RAW,
			       .attr_type = box->type };
	struct term_list rest = *terms, own = { 0 };
	struct format format = { .pmu = box };
	int rc;

	if (!name)
		name = terms_split_event(terms, &format, &rest, lookup->arena);
	if (name) {
		const char *text = find_on_box(lookup, box, name, &event);

		if (!text)
			return -ENOENT;
		own = terms_parse(text, lookup->arena);
	}
	rc = terms_apply(&own, &rest, &format, &event.encoding, lookup->err);
	if (rc < 0 && event.source == SOURCE_CATALOG) {
		event_without_code(&event, STATUS_NOT_SUPPORTED, name);
		event.note = "this kernel's driver lacks a field that the event needs";
		rc = 0;
	} else if (rc == 0) {
		rc = terms_apply(&rest, NULL, &format, &event.encoding, lookup->err);
	}
	event.attr_config = event.encoding.config;
	if (rc == 0)
		vec_add(lookup->events, event);
	return rc;
}

/* Adds the event on each running box that the pattern means, and counts those boxes. */
static int add_on_boxes(const struct lookup *lookup, const char *pattern, const char *name,
			const struct term_list *terms, unsigned *nr_boxes)
{
	struct machine *machine = lookup->cpu->machine;
	struct name_list names = machine ? pmu_names(machine) : (struct name_list){ 0 };
	size_t first = lookup->events->nr;

	vec_each(box_name, &names) {
		const struct pmu *box;
		int rc;

		if (pmu_is_core(*box_name) || !means_box(pattern, *box_name) ||
		    !(box = pmu_find(machine, *box_name)))
			continue;
		++*nr_boxes;
		rc = add_on_box(lookup, box, name, terms);
		if (rc < 0 && rc != -ENOENT)
			return rc;
	}
	return lookup->events->nr > first ? 0 : -ENOENT;
}

/* For a PMU or an event that this machine lacks, or a CPU that is not the running one. */
static void add_from_afar(const struct lookup *lookup, const char *pmu, const char *name,
			  const struct term_list *terms)
{
	bool is_msr = strcasecmp(pmu, "msr") == 0;
	struct event event = { .pmu = is_msr ? "msr" : pmu,
			       .kind = is_msr ? EVENT_OTHER : EVENT_UNCORE,
			       .source = SOURCE_SYSFS };
	const struct event_row *row;
	struct term_list rest = *terms;
	const char *key;
	int msr;

	if (!name)
		name = terms_split_event(terms, &(struct format){ 0 }, &rest, lookup->arena);
	row = name ? table_event(uncore_events(lookup), name) : NULL;
	if (row)
		take_row(row, &event);
	key = name ? name : "";
	vec_each(term, &rest)
		key = arena_printf(lookup->arena, "%s,%s=%s", key, term->name,
				   term->value ? term->value : "1");
	msr = is_msr ? kind_by_name(msr_events, ARRAY_SIZE(msr_events), key) : -1;
	event.attr_config = event.encoding.config = (uint64_t)msr;
	if (msr < 0)
		event_without_code(&event, STATUS_NOT_SUPPORTED, key);
	if (lookup->cpu->machine || lookup->cpu->cores[0].family == FAMILY_POWER)
		event.status = STATUS_NOT_SUPPORTED;
	vec_add(lookup->events, event);
}

/* The PMU that a bare name is known to be on, whether or not this machine has it; or NULL. */
static const char *home_of(const struct lookup *lookup, const char *name)
{
	const struct event_row *row = table_event(uncore_events(lookup), name);

	if (row)
		return table_word(row->pmu);
	return kind_by_name(msr_events, ARRAY_SIZE(msr_events), name) >= 0 ? "msr" : NULL;
}

int uncore_resolve(const struct lookup *lookup, const char *pmu, const char *name,
		   const struct term_list *terms)
{
	const char *pattern = pmu ? pmu : home_of(lookup, name);
	unsigned nr_boxes = 0;
	int rc = add_on_boxes(lookup, pattern ? pattern : "*", name, terms, &nr_boxes);

	if (rc != -ENOENT || !pattern)
		return rc;
	/* A name that a running PMU lacks is a slip in a user's list, but not in a formula. */
	if (pmu && (nr_boxes ? !lookup->quick : !is_known_pmu(lookup, pmu)))
		return -ENOENT;
	add_from_afar(lookup, pattern, name, terms);
	return 0;
}
