// SPDX-License-Identifier: GPL-2.0-only
/* Our own table, from events/hpm-events.csv and events/hpm-groups.csv. */
#include "base/embedded.h"
#include "base/fields.h"
#include "base/strmap.h"
#include "hpm/readers.h"

enum { DOMAIN, NAME, DESCRIPTION, MEMBERS };

/* The forms of an event or group that is filtered by code state. */
static const struct form {
	const char *suffix, *words;
} forms[] = { { "", "" }, { "_KERNEL", ", in the kernel" }, { "_USER", ", in user mode" } };

struct builder {
	struct hpm_table *table;
	struct strmap indexes; /* of events, within their domain */
	long nr_events[HPM_CORE + 1];
};

static unsigned domain_of(char **row)
{
	return strcmp(row[DOMAIN], "chip") ? HPM_CORE : HPM_CHIP;
}

static void add_event(struct builder *builder, char **row, const struct form *form)
{
	struct arena *arena = &builder->table->arena;
	struct hpm_event event = {
		.name = arena_printf(arena, "%s%s", row[NAME], form->suffix),
		.description = hpm_is_last_sample(row[NAME]) ?
				       "The latest increment, not a count" :
				       arena_printf(arena, "%s%s", row[DESCRIPTION], form->words),
		.where = "",
		.domain = domain_of(row),
		.offset = -1,
	};

	strmap_put(&builder->indexes, event.name, builder->nr_events[event.domain]++);
	vec_add(&builder->table->events, event);
}

static void add_slots(struct builder *builder, struct hpm_group *group, const char *names,
		      const char *suffix)
{
	while (*names) {
		int length = (int)strcspn(names, " ");
		const char *name =
			arena_printf(&builder->table->arena, "%.*s%s", length, names, suffix);

		group->indexes[group->nr_slots++] = (unsigned)strmap_find(&builder->indexes, name);
		names += length + (names[length] == ' ');
	}
}

static void add_group(struct builder *builder, char **row, const struct form *form)
{
	struct arena *arena = &builder->table->arena;
	struct hpm_group group = {
		.name = arena_printf(arena, "%s%s", row[NAME], form->suffix),
		.description = arena_strdup(arena, row[DESCRIPTION]),
		.where = "hpm-groups.csv",
		.domain = domain_of(row),
		.record = -1,
	};

	add_slots(builder, &group, row[MEMBERS], form->suffix);
	if (group.domain == HPM_CHIP)
		add_slots(builder, &group, row[MEMBERS], HPM_LAST_SAMPLE);
	else
		add_slots(builder, &group, "HPM_NON_IDLE_INST HPM_NON_IDLE_PCYC", "");
	vec_add(&builder->table->groups, group);
}

static void add_rows(struct builder *builder, const char *file,
		     void (*add)(struct builder *, char **, const struct form *))
{
	char *text = arena_strdup(&builder->table->arena, embedded_file(file)), *line;
	struct fields row = { .separator = ',' };

	while ((line = strsep(&text, "\n"))) {
		if (!*line || *line == '#' || !fields_split_line(&row, line) ||
		    !strcmp(row.at[DOMAIN], "domain"))
			continue;
		for (size_t i = 0;
		     i < (strncmp(row.at[NAME], "HPM_CS_", 7) ? 1 : ARRAY_SIZE(forms)); i++)
			add(builder, row.at, &forms[i]);
	}
	fields_free(&row);
}

const struct hpm_table *hpm_table_builtin(void)
{
	static struct hpm_table table;
	struct builder builder = { .table = &table };
	struct error unused; /* the tests hold our table to be whole */

	if (table.events.nr)
		return &table;
	add_rows(&builder, "hpm-events.csv", add_event);
	add_rows(&builder, "hpm-groups.csv", add_group);
	hpm_join(&table, &table, &unused);
	strmap_free(&builder.indexes);
	return &table;
}
