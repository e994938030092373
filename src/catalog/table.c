/* SPDX-License-Identifier: GPL-2.0-only */
#include "catalog/table.h"

#include <strings.h>

#include "catalog/event.h"
#include "catalog/metrics.h"

const char *const event_source_names[NR_SOURCES] = {
	[SOURCE_GENERIC] = "generic", [SOURCE_ALIAS] = "alias",	   [SOURCE_CATALOG] = "catalog",
	[SOURCE_SYSFS] = "sysfs",     [SOURCE_LIBPFM] = "libpfm4", [SOURCE_RAW] = "raw",
};

static int compare_name(const void *name, const void *row)
{
	return strcasecmp(name, table_word(((const struct event_row *)row)->name));
}

const struct event_row *table_event(struct span events, const char *name)
{
	return bsearch(name, catalog_events + events.first, events.nr, sizeof(*catalog_events),
		       compare_name);
}

const char *table_model_with(const char *event)
{
	for (const struct cpu_row *cpu = catalog_cpus; cpu < catalog_cpus + catalog_nr_cpus; cpu++)
		span_each(core, catalog_cores,
			  cpu->cores) if (cpu->name &&
					  (table_event(core->events, event) ||
					   table_event(core->uncore_events,
						       event))) return table_word(cpu->name);
	return NULL;
}

size_t catalog_nr_metrics(const struct core *core)
{
	return table_core(core)->metrics.nr;
}

struct catalog_metric catalog_metric(const struct core *core, size_t index)
{
	const struct metric_row *row = &catalog_metrics[table_core(core)->metrics.first + index];

	return (struct catalog_metric){ .name = table_word(row->name),
					.formula = table_word(row->formula),
					.threshold = table_word(row->threshold),
					.groups = table_word(row->groups),
					.scale_unit = table_word(row->scale_unit),
					.brief = catalog_prose + row->brief,
					.description = catalog_prose + row->description };
}
