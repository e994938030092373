/* SPDX-License-Identifier: GPL-2.0-only */
/* Sampling a target once, into a tally. */
#ifndef CPUPERF_PROFILE_SAMPLER_H
#define CPUPERF_PROFILE_SAMPLER_H

#include "collect/target.h"
#include "profile/source.h"
#include "profile/tally.h"

/* Set the public fields, and leave the rest zero. It borrows all. */
struct sampler {
	const struct cpu *cpu;
	struct target *target;
	struct sampling sampling;
	struct recording *recording;
	struct tally *tally;

	/* By choice; one with no CPUs is not used. The last is for CPUs that are not sampled. */
	struct source sources[MAX_CORES + 1];
	struct rings rings;

	/* Private. */
	VEC(struct ring_place) places; /* by ring */
	struct pairs attached; /* tasks */
	bool twins; /* a thread may have both inherited events and its own */
	struct pairs claimed;
	VEC(struct claim) claims;
};

/*
 * Opens each choice on its core type's CPUs, within `cpus`. `command` is the pid of a held command,
 * or 0. Sampling starts at its exec if it is the target, else now.
 */
int sampler_open(struct sampler *sampler, const struct choices *choices,
		 const struct cpu_list *cpus, pid_t command, struct error *err);

/* Call it when a ring is readable, and often enough to see files before they are deleted. */
void sampler_drain(struct sampler *sampler);

/* Stops sampling, and tallies the rest. */
void sampler_stop(struct sampler *sampler);
void sampler_close(struct sampler *sampler);

#endif
