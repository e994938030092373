/* SPDX-License-Identifier: GPL-2.0-only */
/* POWER's HPM counters by name: through hv_24x7 in a partition, or the IMC PMUs on bare metal. */
#ifndef CPUPERF_HPM_RESOLVE_H
#define CPUPERF_HPM_RESOLVE_H

#include "base/arena.h"
#include "base/error.h"
#include "catalog/cpu.h"
#include "catalog/event.h"

/*
 * Appends the events of NAME, NAME/TERMS/ or PMU/NAME,TERMS/: for each member of a group, one for
 * each core or chip. Returns -ENOENT, with no message, if the text is not an HPM counter's; any
 * other failure is final. Without a machine, a known name is STATUS_NOT_SUPPORTED.
 */
int hpm_resolve(const struct cpu *cpu, const char *text, struct arena *arena, event_list *events,
		struct error *err);

/* Why the kernel refused to open an HPM event with that errno, and the way out; else NULL. */
const char *hpm_explain(struct machine *machine, const struct event *event, int error);

#endif
