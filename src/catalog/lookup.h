/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sources that resolve.c asks in turn. Each returns -ENOENT, with no message, for a name that
 * is not its own. Only src/catalog and src/hpm include this.
 */
#ifndef CPUPERF_CATALOG_LOOKUP_H
#define CPUPERF_CATALOG_LOOKUP_H

#include "catalog/data.h"
#include "catalog/event.h"
#include "catalog/terms.h"

struct lookup {
	const struct cpu *cpu;
	const struct core *only; /* or NULL */
	bool quick; /* for resolve_name() */
	struct arena *arena;
	event_list *events;
	struct error *err;
};

/* Marks an event as one that cannot be counted, with an encoding that only its name shares. */
void event_without_code(struct event *event, enum status status, const char *name);

/* core.c. A finder sets the source, the encoding, and any status or generic attr_type. */
typedef int core_finder(const struct lookup *lookup, const struct core *core, const char *name,
			struct event *event);

/* Generic names, aliases, the catalog, rNNN and sysfs. */
core_finder core_find;
void core_from_row(const struct event_row *row, struct event *event);
struct format core_format(const struct lookup *lookup, const struct core *core);

/* Whether the name of a core PMU means one of the CPU's core types. */
bool core_is_meant(const struct cpu *cpu, const char *pmu);

/*
 * Appends an event for each core type that `pmu` means, or for all if it is NULL, on which
 * `finder` knows the name. With no name, the terms may hold one, or just a code.
 */
int core_resolve(const struct lookup *lookup, const char *pmu, core_finder *finder,
		 const char *name, const struct term_list *terms);

/* libpfm.c: PMU::EVENT:UMASK:c=1:u, from the catalog, and then from the library unless quick. */
core_finder libpfm_find;

/* uncore.c: every PMU but the cores'. `pmu` and `name` are as for core_resolve(). */
int uncore_resolve(const struct lookup *lookup, const char *pmu, const char *name,
		   const struct term_list *terms);

/* tracepoint.c: SYSTEM:NAME, with globs, and mem:ADDRESS[/LENGTH][:rwx]. */
int tracepoint_resolve(const struct lookup *lookup, const char *name);
int breakpoint_resolve(const struct lookup *lookup, const char *name);

#endif
