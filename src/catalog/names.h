/* SPDX-License-Identifier: GPL-2.0-only */
/* Every event name that resolves on a CPU, for searching and for suggestions. */
#ifndef CPUPERF_CATALOG_NAMES_H
#define CPUPERF_CATALOG_NAMES_H

#include "catalog/cpu.h"
#include "catalog/event.h"

/* `name`, `brief` and `pmu` last only as long as the visit. Texts are "" where absent. */
struct event_name {
	const char *name;
	const struct core *core; /* NULL for an event of no core */
	enum event_source source;
	const char *brief, *description;
	const char *
		pmu; /* of an uncore or sysfs event of no core, without a box's number; else NULL */
	const char *terms; /* of an uncore event of the catalog; else NULL */
};

typedef void name_visitor(void *context, const struct event_name *name);

/* The sources that take time to ask. */
enum { NAMES_LIBPFM = 1 << 0, NAMES_TRACEPOINTS = 1 << 1 };

/* Visits a name once for each core type that has it, in the order in which sources are asked. */
void names_each(const struct cpu *cpu, unsigned extras, name_visitor *visit, void *context);

#endif
