/* SPDX-License-Identifier: GPL-2.0-only */
#include "catalog/names.h"

#include "base/strmap.h"
#include "catalog/generic.h"
#include "catalog/hpm_resolve.h"
#include "catalog/pfm.h"
#include "catalog/resolve.h"
#include "catalog/table.h"
#include "machine/pmu.h"

struct walk {
	const struct cpu *cpu;
	const struct core *core;
	const char *pmu;
	name_visitor *visit;
	void *context;
	struct arena arena;
	struct strmap seen;
};

static void offer(struct walk *walk, const char *name, enum event_source source, const char *brief)
{
	walk->visit(walk->context,
		    &(struct event_name){ name, walk->core, source, brief, "", walk->pmu, NULL });
}

static void walk_generic(struct walk *walk)
{
	struct generic generic;

	for (size_t i = 0; generic_at(i, &generic); i++)
		if (generic_is_hardware(&generic) == (walk->core != NULL))
			offer(walk, generic.name, SOURCE_GENERIC, generic.brief);
}

static void walk_table(struct walk *walk, struct span events, enum event_source source)
{
	span_each(row, catalog_events, events) if (row->source == source) walk->visit(
		walk->context,
		&(struct event_name){ table_word(row->name), walk->core, source,
				      catalog_prose + row->brief, catalog_prose + row->description,
				      row->pmu ? table_word(row->pmu) : NULL,
				      row->pmu ? table_word(row->terms) : NULL });
}

static void walk_core_sysfs(struct walk *walk)
{
	struct machine *machine = walk->cpu->machine;
	const struct pmu *pmu = machine ? pmu_find(machine, walk->core->pmu) : NULL;
	struct name_list names = pmu ? pmu_event_names(pmu) : (struct name_list){ 0 };
	struct generic generic;

	vec_each(name, &names)
		if (!generic_find(*name, &generic) &&
		    !table_event(table_core(walk->core)->events, *name))
			offer(walk, *name, SOURCE_SYSFS, "");
}

/* Most of libpfm4's names only respell the catalog's. */
static void offer_if_new(void *context, const char *name, const char *brief)
{
	struct walk *walk = context;
	event_list events = { 0 };

	if (resolve_name(walk->cpu, walk->core, name, &walk->arena, &events) < 0)
		offer(walk, name, SOURCE_LIBPFM, brief ? brief : "");
	vec_free(&events);
}

static void walk_core(struct walk *walk, unsigned extras)
{
	const struct core_row *table = table_core(walk->core);

	walk_generic(walk);
	walk_table(walk, table->events, SOURCE_ALIAS);
	walk_table(walk, table->events, SOURCE_CATALOG);
	walk_table(walk, table->events, SOURCE_SYSFS);
	walk_core_sysfs(walk);
	if (extras & NAMES_LIBPFM)
		pfm_each(table_word(table->libpfm), offer_if_new, walk);
}

/* The boxes of one kind have the same events, which come once, under the name they share. */
static void walk_pmu(struct walk *walk, const struct pmu *pmu)
{
	const char *number = strrchr(pmu->name, '_');
	bool is_box = number && number[1] && !number[1 + strspn(number + 1, "0123456789")];
	size_t length = is_box ? (size_t)(number - pmu->name) : strlen(pmu->name);
	struct name_list names = pmu_event_names(pmu);

	walk->pmu = arena_strndup(&walk->arena, pmu->name, length);
	vec_each(name, &names) {
		const char *full = arena_printf(&walk->arena, "%s/%s/", walk->pmu, *name);

		if (strmap_find(&walk->seen, full) < 0)
			offer(walk, full, SOURCE_SYSFS, "");
		strmap_put(&walk->seen, full, 0);
	}
}

static void walk_tracepoints(struct walk *walk, struct machine *machine)
{
	const char *events = machine_tracing(machine);
	struct name_list systems =
		events ? sysfs_names(machine, "%s", events) : (struct name_list){ 0 };

	walk->pmu = "tracepoint";
	vec_each(system, &systems) {
		struct name_list points = sysfs_names(machine, "%s/%s", events, *system);

		vec_each(point, &points)
			if (strcmp(*point, "enable") != 0 && strcmp(*point, "filter") != 0)
				offer(walk, arena_printf(&walk->arena, "%s:%s", *system, *point),
				      SOURCE_SYSFS, "Tracepoint");
	}
}

static void walk_machine(struct walk *walk, struct machine *machine, unsigned extras)
{
	struct name_list names = pmu_names(machine);

	vec_each(name, &names)
		if (!pmu_is_core(*name) && pmu_find(machine, *name))
			walk_pmu(walk, pmu_find(machine, *name));
	if (extras & NAMES_TRACEPOINTS)
		walk_tracepoints(walk, machine);
}

void names_each(const struct cpu *cpu, unsigned extras, name_visitor *visit, void *context)
{
	struct walk walk = { .cpu = cpu, .visit = visit, .context = context };

	walk_generic(&walk);
	for (walk.core = cpu->cores; walk.core < cpu->cores + cpu->nr_cores; walk.core++)
		walk_core(&walk, extras);
	walk.core = NULL;
	walk_table(&walk, table_core(&cpu->cores[0])->uncore_events, SOURCE_CATALOG);
	if (cpu->machine)
		walk_machine(&walk, cpu->machine, extras);
	if (cpu->cores[0].family == FAMILY_POWER)
		hpm_names_each(cpu->machine, visit, context);
	strmap_free(&walk.seen);
	arena_free(&walk.arena);
}
