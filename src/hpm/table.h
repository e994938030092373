/* SPDX-License-Identifier: GPL-2.0-only */
/* A table of POWER's HPM (24x7) counters: events, the groups that hold them, and formulas. */
#ifndef CPUPERF_HPM_TABLE_H
#define CPUPERF_HPM_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/mem.h"
#include "machine/machine.h"

#define HPM_HYPERVISOR_PMU "hv_24x7"
#define HPM_MAX_SLOTS 16
#define HPM_EMPTY_SLOT 0xffff
#define HPM_LAST_SAMPLE "_LAST_SAMPLE"
#define HPM_MAX_ENTRIES 0xffff /* of each kind, as in the binary catalog */

enum hpm_domain { HPM_CHIP = 1, HPM_CORE, HPM_VCPU, HPM_LAST_DOMAIN = 6 };

/* Strings are "" where absent. `where` names the row or offset that an entry came from. */
struct hpm_event {
	const char *name, *description, *where;
	unsigned domain;
	long offset; /* of its counter, or -1 if unknown */
	unsigned formula; /* the one that a CSV table says uses it, from 1; or 0 */
	bool no_counter; /* a core PMU event, which tables list but no record holds */
};

struct hpm_group {
	const char *name, *description, *where;
	unsigned domain;
	long record; /* its offset, or -1 if unknown */
	unsigned nr_slots;
	unsigned indexes[HPM_MAX_SLOTS]; /* among the events of its domain, or HPM_EMPTY_SLOT */
	const struct hpm_event *events[HPM_MAX_SLOTS]; /* NULL if empty, or the table has none */
};

struct hpm_formula {
	const char *name, *description, *where;
	const char *text, *unit;
	unsigned group_index; /* among the chip's groups, or HPM_EMPTY_SLOT */
	const struct hpm_group *group; /* NULL if it names none */
};

/* All zero is empty. After a failure it must still be freed. */
struct hpm_table {
	VEC(struct hpm_event) events;
	VEC(struct hpm_group) groups;
	VEC(struct hpm_formula) formulas;
	VEC(const char *) warnings;
	struct arena arena;
};

/* A binary catalog, a CSV table with those beside it, or a directory of either. */
int hpm_table_read(struct hpm_table *table, const char *path, struct error *err);

/* The hypervisor's own catalog; -ENOENT if there is none. */
int hpm_table_read_system(struct hpm_table *table, struct machine *machine, struct error *err);

/* Our names, groups and descriptions. It has no offsets: they differ between systems.
 * It is built on first use and never freed. */
const struct hpm_table *hpm_table_builtin(void);

void hpm_table_free(struct hpm_table *table);

/* In any case; NULL if there is none. */
const struct hpm_event *hpm_find_event(const struct hpm_table *table, const char *name);
const struct hpm_group *hpm_find_group(const struct hpm_table *table, const char *name);

/* The group of that name, or else the first that holds an event of that name; or NULL. */
const struct hpm_group *hpm_group_for(const struct hpm_table *table, const char *name);

/* Where a slot of a group lies, in the record layouts of the CSV tables. */
long hpm_slot_offset(const struct hpm_group *group, unsigned slot);

/* Whether the event holds the latest increment of another, and so is not a count. */
bool hpm_is_last_sample(const char *name);

/* "chip", "core" or "vcpu": what the domain has one set of counters for. */
const char *hpm_domain_name(unsigned domain);

#endif
