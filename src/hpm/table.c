// SPDX-License-Identifier: GPL-2.0-only
#include "hpm/table.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "base/strmap.h"
#include "hpm/readers.h"

void hpm_table_free(struct hpm_table *table)
{
	vec_free(&table->events);
	vec_free(&table->groups);
	vec_free(&table->formulas);
	vec_free(&table->warnings);
	arena_free(&table->arena);
}

const struct hpm_event *hpm_find_event(const struct hpm_table *table, const char *name)
{
	vec_each(event, &table->events)
		if (!event->no_counter && !strcasecmp(event->name, name))
			return event;
	return NULL;
}

const struct hpm_group *hpm_find_group(const struct hpm_table *table, const char *name)
{
	vec_each(group, &table->groups)
		if (!strcasecmp(group->name, name))
			return group;
	return NULL;
}

const struct hpm_group *hpm_group_for(const struct hpm_table *table, const char *name)
{
	const struct hpm_group *named = hpm_find_group(table, name);

	vec_each(group, &table->groups)
		for (unsigned i = 0; !named && i < group->nr_slots; i++)
			if (group->events[i] && !strcasecmp(group->events[i]->name, name))
				return group;
	return named;
}

/* A record starts with three words of timing, and a chip's has another after four counters. */
long hpm_slot_offset(const struct hpm_group *group, unsigned slot)
{
	return group->record + (slot < 4 ? 24 : 32) + 8L * slot;
}

bool hpm_is_last_sample(const char *name)
{
	return strcasestr(name, HPM_LAST_SAMPLE);
}

const char *hpm_domain_name(unsigned domain)
{
	return domain == HPM_CHIP ? "chip" : domain == HPM_CORE ? "core" : "vcpu";
}

static const char *place_fault(unsigned domain, long offset)
{
	if (domain < HPM_CHIP || domain > HPM_LAST_DOMAIN)
		return "its domain is not from 1 to 6";
	return offset % 8 ? "its offset is not a multiple of 8" : NULL;
}

const char *hpm_event_fault(const struct hpm_event *event)
{
	return *event->name ? place_fault(event->domain, event->offset) : "it has no name";
}

const char *hpm_group_fault(const struct hpm_group *group)
{
	if (group->nr_slots > HPM_MAX_SLOTS)
		return "its event count is over 16";
	return place_fault(group->domain, group->record);
}

static int join_events(struct hpm_table *table, const struct hpm_table *from, unsigned domain,
		       struct error *err)
{
	VEC(const struct hpm_event *) events = { 0 };
	int rc = 0;

	vec_each(event, &from->events)
		if (event->domain == domain)
			vec_add(&events, event);
	vec_each(group, &table->groups) {
		for (unsigned i = 0; !rc && group->domain == domain && i < group->nr_slots; i++) {
			unsigned index = group->indexes[i];

			if (index == HPM_EMPTY_SLOT)
				continue;
			if (index < events.nr)
				group->events[i] = events.at[index];
			else
				rc = error_set(
					err, -EINVAL,
					"%s: the group has event index %u, but there are only %zu "
					"%s events; is the table of events cut short?",
					group->where, index, events.nr, hpm_domain_name(domain));
		}
	}
	vec_free(&events);
	return rc;
}

static int join_formulas(struct hpm_table *table, struct error *err)
{
	VEC(const struct hpm_group *) groups = { 0 };
	int rc = 0;

	vec_each(group, &table->groups)
		if (group->domain == HPM_CHIP)
			vec_add(&groups, group);
	vec_each(formula, &table->formulas) {
		if (formula->group_index < groups.nr)
			formula->group = groups.at[formula->group_index];
		else if (!rc && table->groups.nr && formula->group_index != HPM_EMPTY_SLOT)
			rc = error_set(err, -EINVAL,
				       "%s: the formula has group index %u, but there are only %zu "
				       "chip groups; is the table of groups cut short?",
				       formula->where, formula->group_index, groups.nr);
	}
	vec_free(&groups);
	vec_each(event, &table->events)
		if (!rc && table->formulas.nr && event->formula > table->formulas.nr)
			rc = error_set(err, -EINVAL,
				       "%s: the event has formula index %u, but there are only %zu "
				       "formulas; is their table cut short?",
				       event->where, event->formula - 1, table->formulas.nr);
	return rc;
}

int hpm_join(struct hpm_table *table, const struct hpm_table *from, struct error *err)
{
	int rc = 0;

	for (unsigned domain = HPM_CHIP; !rc && from && domain <= HPM_LAST_DOMAIN; domain++)
		rc = join_events(table, from, domain, err);
	return rc ? rc : join_formulas(table, err);
}

struct address {
	char key[32];
};

static struct address address_of(unsigned domain, long offset)
{
	struct address address;

	snprintf(address.key, sizeof(address.key), "%u:%ld", domain, offset);
	return address;
}

static void check_group(struct hpm_table *table, const struct hpm_group *group,
			const struct strmap *by_address)
{
	unsigned nr_wrong = 0;
	const char *first = NULL;

	for (unsigned i = 0; i < group->nr_slots; i++) {
		long offset = hpm_slot_offset(group, i);
		long there = strmap_find(by_address, address_of(group->domain, offset).key);

		if (there < 0 || !group->events[i] || group->events[i]->offset == offset)
			continue;
		if (!nr_wrong++)
			first = arena_printf(&table->arena, "slot %u names %s, but %s lies there",
					     i, group->events[i]->name,
					     table->events.at[there].name);
	}
	if (nr_wrong)
		vec_add(&table->warnings,
			arena_printf(
				&table->arena,
				"%s: the events' own offsets contradict %u of the group's indexes: %s",
				group->where, nr_wrong, first));
}

static void check_repeats(struct hpm_table *table, const struct hpm_group *group)
{
	for (unsigned i = 0; i < group->nr_slots; i++) {
		for (unsigned j = 0; j < i; j++) {
			if (group->indexes[i] != group->indexes[j] ||
			    group->indexes[i] == HPM_EMPTY_SLOT)
				continue;
			vec_add(&table->warnings,
				arena_printf(
					&table->arena,
					"%s: slots %u and %u of the group have the same index, so some of its slots name the wrong event",
					group->where, j, i));
			return;
		}
	}
}

void hpm_check_slots(struct hpm_table *table)
{
	struct strmap by_address = { 0 };

	vec_each(event, &table->events)
		if (!event->no_counter)
			strmap_put(&by_address, address_of(event->domain, event->offset).key,
				   event - table->events.at);
	vec_each(group, &table->groups) {
		if (table->events.nr)
			check_group(table, group, &by_address);
		else
			check_repeats(table, group);
	}
	strmap_free(&by_address);
}
