/* SPDX-License-Identifier: GPL-2.0-only */
/* Event names to events. */
#ifndef CPUPERF_CATALOG_RESOLVE_H
#define CPUPERF_CATALOG_RESOLVE_H

#include "base/arena.h"
#include "base/error.h"
#include "catalog/cpu.h"
#include "catalog/event.h"

/*
 * Appends the events of a list as -e takes it. A name gives an event for each core type and for
 * each box of an uncore PMU; `only`, if not NULL, leaves out the other core types. A name that
 * nothing knows is -ENOENT, with the nearest names. Strings go to the arena or are constant.
 */
int resolve_list(const struct cpu *cpu, const struct core *only, const char *list,
		 struct arena *arena, event_list *events, struct error *err);

/*
 * The same for one name of a formula or a file, on one core: quick to fail, since it neither
 * suggests names nor loads libpfm4. It appends nothing and returns -ENOENT if the name is unknown,
 * or belongs to another core type. Without a machine it knows the usual sysfs names of the model
 * (slots, topdown-*, msr/tsc/) and format terms, so that `cpu_core/event=0xad,umask=0x10/`,
 * `cpu/INT_MISC.UOP_DROPPING,cmask=0/` and `int_misc.uop_dropping` have one encoding on any host.
 */
int resolve_name(const struct cpu *cpu, const struct core *core, const char *name,
		 struct arena *arena, event_list *events);

#endif
