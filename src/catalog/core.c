/* SPDX-License-Identifier: GPL-2.0-only */
/* Events of the core PMUs, and the counters and registers that the kernel's rules give them. */
#include <errno.h>
#include <linux/perf_event.h>
#include <strings.h>

#include "catalog/generic.h"
#include "catalog/lookup.h"
#include "catalog/power.h"
#include "catalog/syntax.h"
#include "catalog/table.h"

/* The user, OS, interrupt and enable bits, which x86_pmu_hw_config() sets itself. */
#define X86_CONTROL_BITS UINT64_C(0x530000)
#define EVENT_AND_UMASK UINT64_C(0xffff)
/* No Intel core keeps one of perf's generic events off its first four counters. */
#define FIRST_FOUR_COUNTERS 0xf

struct format core_format(const struct lookup *lookup, const struct core *core)
{
	struct machine *machine = lookup->cpu->machine;

	return (struct format){ machine ? pmu_find(machine, core->pmu) : NULL, core };
}

void core_from_row(const struct event_row *row, struct event *event)
{
	event->source = row->source;
	event->encoding.config = row->config;
	event->encoding.config1 = row->config1;
	if (!row->has_code)
		event_without_code(event, STATUS_NOT_SUPPORTED, table_word(row->name));
}

static int find_in_sysfs(const struct lookup *lookup, const struct core *core, const char *name,
			 struct event *event)
{
	struct format format = core_format(lookup, core);
	struct pmu_event found;
	struct term_list terms;

	if (!format.pmu || !pmu_event(format.pmu, name, &found))
		return -ENOENT;
	terms = terms_parse(found.terms, lookup->arena);
	event->source = SOURCE_SYSFS;
	event->unit = arena_strdup(lookup->arena, found.unit);
	event->scale = found.scale;
	return terms_apply(&terms, NULL, &format, &event->encoding, lookup->err);
}

static void from_generic(const struct lookup *lookup, const struct core *core,
			 const struct generic *generic, struct event *event)
{
	const struct event_row *row = table_event(table_core(core)->events, generic->name);

	if (row)
		core_from_row(row, event);
	else if (find_in_sysfs(lookup, core, generic->name, event) < 0)
		event->encoding.config =
			CODE_UNKNOWN | (uint64_t)generic->type << 32 | generic->config;
	event->source = SOURCE_GENERIC;
	/* POWER's planner chooses among raw codes, so there it must be the code that is opened. */
	if (core->family != FAMILY_POWER || (event->encoding.config & CODE_UNKNOWN)) {
		event->attr_type = generic->type;
		event->attr_config = generic->config;
	}
}

static int find_raw(const struct lookup *lookup, const char *name, struct event *event)
{
	const char *digits = name + 1;

	if (*name != 'r' && *name != 'R')
		return -ENOENT;
	if (strncasecmp(digits, "0x", 2) != 0)
		digits = arena_printf(lookup->arena, "0x%s", digits);
	event->source = SOURCE_RAW;
	return syntax_number(digits, &event->encoding.config) ? 0 : -ENOENT;
}

int core_find(const struct lookup *lookup, const struct core *core, const char *name,
	      struct event *event)
{
	const struct event_row *row;
	struct generic generic;

	if (generic_find(name, &generic)) {
		if (!generic_is_hardware(&generic))
			return -ENOENT;
		from_generic(lookup, core, &generic, event);
		return 0;
	}
	row = table_event(table_core(core)->events, name);
	if (!row || !row->has_code) {
		int rc = find_in_sysfs(lookup, core, name, event);

		if (rc != -ENOENT)
			return rc;
	}
	if (!row)
		return find_raw(lookup, name, event);
	core_from_row(row, event);
	return 0;
}

static void constrain(const struct core *core, struct event *event)
{
	const struct core_row *table = table_core(core);
	uint64_t *code = &event->encoding.config;

	event->counters = core->counters & GENERAL_COUNTERS;
	if (*code & CODE_UNKNOWN) {
		if (core->family != FAMILY_AMD)
			event->counters &= FIRST_FOUR_COUNTERS;
		return;
	}
	if (core->family == FAMILY_INTEL || core->family == FAMILY_AMD)
		*code &= ~X86_CONTROL_BITS;
	span_each(rule, catalog_rules, table->rules) if (counter_row_applies(rule, *code))
	{
		event->counters = rule->counters & core->counters;
		event->paired = rule->paired;
		break;
	}
	span_each(row, catalog_registers,
		  table->registers) if (row->code == (*code & EVENT_AND_UMASK))
	{
		event->extra = row->extra;
		if (row->same_as)
			*code = (*code & ~EVENT_AND_UMASK) | row->same_as;
		break;
	}
}

static bool is_generic(const struct event *event)
{
	return event->attr_type != PERF_TYPE_RAW;
}

/* Changing a generic event's code makes it a raw one. */
static int apply_terms(const struct lookup *lookup, const struct format *format,
		       const struct term_list *terms, struct event *event)
{
	struct encoding before = event->encoding, *after = &event->encoding;
	int rc = terms_apply(terms, NULL, format, after, lookup->err);

	if (rc < 0 || (after->config == before.config && after->config1 == before.config1))
		return rc;
	if ((before.config & CODE_UNKNOWN) && event->status == STATUS_OK)
		return error_set(lookup->err, -EINVAL,
				 "only the kernel knows its code: give terms to a vendor event");
	event->attr_type = PERF_TYPE_RAW;
	return 0;
}

static void choose_attr(const struct core *core, const struct pmu *pmu, struct event *event)
{
	if (!is_generic(event)) {
		event->attr_type = pmu ? pmu->type : PERF_TYPE_RAW;
		event->attr_config = event->encoding.config;
	} else if (pmu && strcmp(core->pmu, "cpu") != 0) {
		event->attr_config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
	}
}

static struct event blank_event(const struct core *core)
{
	return (struct event){ .pmu = core->pmu,
			       .kind = EVENT_CORE,
			       .core = core->type,
			       .source = SOURCE_RAW,
			       .attr_type = PERF_TYPE_RAW };
}

static int build(const struct lookup *lookup, const struct core *core, core_finder *finder,
		 const char *name, const struct term_list *terms, struct event *event)
{
	struct format format = core_format(lookup, core);
	struct machine *machine = lookup->cpu->machine;
	struct term_list rest = *terms;
	int rc = 0;

	*event = blank_event(core);
	if (!name)
		name = terms_split_event(terms, &format, &rest, lookup->arena);
	if (name)
		rc = finder(lookup, core, name, event);
	if (rc == 0)
		rc = apply_terms(lookup, &format, &rest, event);
	if (rc < 0)
		return rc;
	choose_attr(core, format.pmu, event);
	constrain(core, event);
	if (core->family == FAMILY_POWER && !(event->encoding.config & CODE_UNKNOWN))
		event->note = power_refusal(machine ? machine_cpuid(machine) : NULL,
					    event->encoding.config);
	if (core->absent || event->note || !event->counters)
		event->status = STATUS_NOT_SUPPORTED;
	return 0;
}

/* Linux's formulas name a hybrid's PMUs even where only one core type is on. */
static bool is_meant(const struct core *core, const char *pmu)
{
	if (!pmu || strcasecmp(pmu, "cpu") == 0 || strcasecmp(pmu, core->pmu) == 0)
		return true;
	return core->type == CORE_ANY && core->family != FAMILY_AMD &&
	       core->family != FAMILY_POWER &&
	       strcasecmp(pmu, core_type_pmus[core->efficient ? CORE_E : CORE_P]) == 0;
}

bool core_is_meant(const struct cpu *cpu, const char *pmu)
{
	for (unsigned i = 0; i < cpu->nr_cores; i++)
		if (is_meant(&cpu->cores[i], pmu))
			return true;
	return false;
}

int core_resolve(const struct lookup *lookup, const char *pmu, core_finder *finder,
		 const char *name, const struct term_list *terms)
{
	const struct core *only = lookup->only;
	size_t first = lookup->events->nr;
	bool on_other_core = false;
	struct event event;

	for (unsigned i = 0; i < lookup->cpu->nr_cores; i++) {
		const struct core *core = &lookup->cpu->cores[i];
		bool left_out = only && only->type != core->type;
		int rc;

		if (!is_meant(core, pmu) || (left_out && lookup->quick))
			continue;
		rc = build(lookup, core, finder, name, terms, &event);
		if (left_out)
			on_other_core |= rc == 0;
		else if (rc == 0)
			vec_add(lookup->events, event);
		else if (rc != -ENOENT)
			return rc;
	}
	if (lookup->events->nr > first)
		return 0;
	if (!on_other_core)
		return -ENOENT;
	/* A name that was asked for gets a row, even if it is the other core type's. */
	event = blank_event(only);
	event_without_code(&event, STATUS_NOT_SUPPORTED, name ? name : pmu);
	vec_add(lookup->events, event);
	return 0;
}
