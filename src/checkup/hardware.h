/* SPDX-License-Identifier: GPL-2.0-only */
/* The checks that a core's counters tell the truth. */
#ifndef CPUPERF_CHECKUP_HARDWARE_H
#define CPUPERF_CHECKUP_HARDWARE_H

#include "checkup/checkup.h"
#include "collect/runner.h"

/* Counts the loop of known length. Returns whether the counters count at all. */
bool hardware_check_loop(struct checkup *checkup, const struct core *core);

/* How many general counters a group can really have. */
void hardware_check_free(struct checkup *checkup, const struct core *core);

/* That level 1 of `busy` sums to 100%, for a core that has a tree. */
void hardware_check_topdown(struct checkup *checkup, const struct core *core, struct runner *runner,
			    char *const *busy);

#endif
