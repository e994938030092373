/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples added up by call stack, as the kernel's records arrive. */
#ifndef CPUPERF_PROFILE_TALLY_H
#define CPUPERF_PROFILE_TALLY_H

#include "catalog/cpu.h"
#include "profile/rings.h"
#include "profile/spaces.h"

/* By source, of which there is one for each core type. */
struct weight {
	uint64_t samples[MAX_CORES], events[MAX_CORES];
};

#define NO_CALLER UINT64_MAX

/* All zero, but for `modules.debug_dir`, is empty. */
struct tally {
	struct modules modules;
	struct spaces spaces;
	struct pairs places; /* a module's index, and a place in it */
	struct pairs stacks; /* the caller's stack or NO_CALLER, and the innermost place */
	VEC(struct weight) weights; /* by stack */
	uint64_t lost, throttled;

	VEC(uint32_t) frames; /* private */
};

void tally_free(struct tally *tally);

/* Takes the records in time order. `attr` is of the event that wrote this one. */
void tally_record(struct tally *tally, unsigned source, const struct perf_event_attr *attr,
		  const struct perf_event_header *record);

void weight_add(struct weight *sum, const struct weight *part);
uint64_t weight_samples(const struct weight *weight);

#endif
