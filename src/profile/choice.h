/* SPDX-License-Identifier: GPL-2.0-only */
/* Which events to try sampling on each core type. */
#ifndef CPUPERF_PROFILE_CHOICE_H
#define CPUPERF_PROFILE_CHOICE_H

#include "catalog/cpu.h"
#include "catalog/event.h"
#include "counts/recording.h"

struct choice {
	const struct core *core;
	event_list events; /* best first; empty if nothing suits this core type */
};

struct choices {
	struct choice at[MAX_CORES];
	size_t nr;
};

/*
 * For the recording's selection: its event, its node, or else CPU time. `only` is NULL for all core
 * types. Strings and notes go to the recording. Free the choices after a failure too.
 */
int choices_find(struct choices *choices, const struct cpu *cpu, const struct core *only,
		 struct recording *recording, struct error *err);
void choices_free(struct choices *choices);

#endif
