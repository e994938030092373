// SPDX-License-Identifier: GPL-2.0-only
#include "hpm/resolve.h"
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
		if (!hpm_is_last_sample(group->events[i]->name))
			brief = arena_printf(arena, "%s %s", brief, group->events[i]->name);
	offer(name, brief, visit, context);
}

void hpm_names_each(name_visitor *visit, void *context)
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
