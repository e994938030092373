/* SPDX-License-Identifier: GPL-2.0-only */
/* Sampling events on CPUs and tasks, with a ring for each CPU, read as one stream in time order. */
#ifndef CPUPERF_PROFILE_RINGS_H
#define CPUPERF_PROFILE_RINGS_H

#include <poll.h>
#include <stdint.h>

#include "base/mem.h"
#include "collect/kernel.h"

/*
 * The events must have this sample type, perhaps with a period and a call chain after it, and
 * `sample_id_all`.
 */
#define RING_SAMPLE_TYPE (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID)

struct ring_sample {
	struct perf_event_header header;
	uint64_t ip;
	uint32_t pid, tid;
	uint64_t time, id;
	uint64_t rest[];
};

/* `ring` is the number that rings_add() was given. The record lasts only for the call. */
typedef void record_taker(void *context, size_t ring, const struct perf_event_header *record);

/* All zero is empty. */
struct rings {
	VEC(struct pollfd) fds; /* by ring: readable when it is half full */

	/* Private. */
	VEC(struct perf_evsel *) owners, events;
	VEC(struct pending) pending;
	VEC(uint64_t) words, spare_words;
	uint64_t newest_ns, reported_lost;
	size_t draining;
};

void rings_free(struct rings *rings);

/*
 * Takes over an open event, whose records go to that ring. Rings are numbered from 0 with no gaps,
 * and all the events of one are on the same CPU.
 */
int rings_add(struct rings *rings, size_t ring, struct perf_evsel *event);

void rings_disable(struct rings *rings);

/* Empties the rings. The newest records wait for the next call, unless this is the `last`. */
void rings_drain(struct rings *rings, bool last, record_taker *take, void *context);

/* How many records did not fit. It is exact if the events have PERF_FORMAT_LOST. */
uint64_t rings_lost(const struct rings *rings);

#endif
