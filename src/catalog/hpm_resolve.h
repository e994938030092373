/* SPDX-License-Identifier: GPL-2.0-only */
/* POWER's HPM counters by name: through hv_24x7 in a partition, or the IMC PMUs on bare metal. */
#ifndef CPUPERF_CATALOG_HPM_RESOLVE_H
#define CPUPERF_CATALOG_HPM_RESOLVE_H

#include "catalog/lookup.h"
#include "catalog/names.h"

/*
 * A source as in catalog/lookup.h, for HEAD/TERMS/ where the head is a name or a PMU. It appends,
 * for each member of a group, an event for each core or chip. Without a machine, a known name is
 * STATUS_NOT_SUPPORTED; one that the machine lacks is -ENODEV.
 */
int hpm_resolve(const struct lookup *lookup, const char *head, const struct term_list *terms);

/* Visits the groups of the machine's catalog; without a machine, our own events and groups. */
void hpm_names_each(struct machine *machine, name_visitor *visit, void *context);

#endif
