// SPDX-License-Identifier: GPL-2.0-only
#include "catalog/hpm_resolve.h"
#include "hpm/table.h"

static void offer(const char *name, const char *brief, name_visitor *visit, void *context)
{
	visit(context,
	      &(struct event_name){
		      .name = name, .source = SOURCE_CATALOG, .brief = brief, .description = "" });
}

static void offer_group(const struct hpm_group *group, struct arena *arena, name_visitor *visit,
			void *context)
{
	const char *name = group->domain == HPM_CHIP ?
				   group->name :
				   arena_printf(arena, "%s/group/", group->name);
	const char *brief =
		arena_printf(arena, "%s%sHPM %s group:", group->description,
			     *group->description ? "; " : "", hpm_domain_name(group->domain));

	for (unsigned i = 0; i < group->nr_slots; i++)
		if (group->events[i] && !hpm_is_last_sample(group->events[i]->name))
			brief = arena_printf(arena, "%s %s", brief, group->events[i]->name);
	offer(name, brief, visit, context);
}

static void offer_builtin(name_visitor *visit, void *context)
{
	const struct hpm_table *table = hpm_table_builtin();
	struct arena arena = { 0 };

	vec_each(event, &table->events) {
		const char *brief = arena_printf(&arena, "%s (HPM %s event)", event->description,
						 hpm_domain_name(event->domain));

		if (!hpm_is_last_sample(event->name))
			offer(event->name, brief, visit, context);
	}
	vec_each(group, &table->groups)
		offer_group(group, &arena, visit, context);
	arena_free(&arena);
}

/* Its events are in sysfs too, where they are visited with every other PMU's. */
static void offer_system(struct machine *machine, name_visitor *visit, void *context)
{
	struct hpm_table table = { 0 };
	struct error unused; /* list --hpm-catalog reports what is wrong with it */

	if (hpm_table_read_system(&table, machine, &unused) == 0)
		vec_each(group, &table.groups)
			if (*group->name)
				offer_group(group, &table.arena, visit, context);
	hpm_table_free(&table);
}

void hpm_names_each(struct machine *machine, name_visitor *visit, void *context)
{
	if (machine)
		offer_system(machine, visit, context);
	else
		offer_builtin(visit, context);
}
