/* SPDX-License-Identifier: GPL-2.0-only */
/* A tally as ordinary counts: the total, then functions, lines and stacks, each hottest first. */
#ifndef CPUPERF_PROFILE_SUMMARY_H
#define CPUPERF_PROFILE_SUMMARY_H

#include "catalog/event.h"
#include "counts/counts.h"
#include "profile/tally.h"

struct summary_options {
	const struct event *events[MAX_CORES]; /* by source; NULL for one that took no samples */
	bool lines, stacks;
};

/* Adds the counters and notes to the recording. Returns the number of samples. */
uint64_t summary_write(struct tally *tally, const struct summary_options *options,
		       struct recording *recording, struct counts *counts);

#endif
