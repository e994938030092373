/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/rings.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* What kernel.perf_event_mlock_kb gives every user for each CPU, by default. */
#define RING_BYTES (512 << 10)

struct pending {
	uint64_t time_ns;
	size_t offset; /* in `words` */
	size_t ring;
};

void rings_free(struct rings *rings)
{
	vec_each(event, &rings->events)
		kernel_close(*event);
	vec_free(&rings->events);
	vec_free(&rings->owners);
	vec_free(&rings->fds);
	vec_free(&rings->pending);
	vec_free(&rings->words);
	vec_free(&rings->spare_words);
}

int rings_add(struct rings *rings, size_t ring, struct perf_evsel *event)
{
	unsigned pages = RING_BYTES / getpagesize();
	int fd = kernel_fd(event), rc;

	vec_add(&rings->events, event);
	if (ring < rings->owners.nr)
		return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, kernel_fd(rings->owners.at[ring])) < 0 ?
			       -errno :
			       0;
	/* Other profilers of the same user may have taken part of the allowance. */
	while ((rc = kernel_map(event, pages)) == -EPERM && pages > 1)
		pages /= 2;
	if (rc < 0)
		return rc;
	vec_add(&rings->owners, event);
	vec_add(&rings->fds, (struct pollfd){ .fd = fd, .events = POLLIN });
	return 0;
}

void rings_disable(struct rings *rings)
{
	vec_each(event, &rings->events)
		kernel_enable(*event, false);
}

/* Returns its offset. */
static size_t store(struct rings *rings, const struct perf_event_header *record)
{
	size_t offset = rings->words.nr;

	rings->words.nr += record->size / sizeof(uint64_t);
	vec_reserve(&rings->words, rings->words.nr);
	memcpy(rings->words.at + offset, record, record->size);
	return offset;
}

static void enqueue(void *context, const struct perf_event_header *record)
{
	struct rings *rings = context;
	struct pending pending = { .offset = store(rings, record), .ring = rings->draining };

	if (record->type == PERF_RECORD_LOST)
		rings->reported_lost += rings->words.at[pending.offset + 2];
	/* Other records end in the time and the id. */
	pending.time_ns = record->type == PERF_RECORD_SAMPLE ?
				  ((const struct ring_sample *)record)->time :
				  rings->words.at[rings->words.nr - 2];
	if (rings->newest_ns < pending.time_ns)
		rings->newest_ns = pending.time_ns;
	vec_add(&rings->pending, pending);
}

static int compare_pending(const void *left, const void *right)
{
	const struct pending *a = left, *b = right;

	if (a->time_ns != b->time_ns)
		return a->time_ns < b->time_ns ? -1 : 1;
	return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Hands over the records up to that time, and packs the others into the spare buffer. */
static void release(struct rings *rings, uint64_t until_ns, record_taker *take, void *context)
{
	__typeof__(rings->words) old = rings->words;
	size_t kept = 0;

	if (!rings->pending.nr)
		return;
	qsort(rings->pending.at, rings->pending.nr, sizeof(struct pending), compare_pending);
	rings->words = rings->spare_words;
	rings->words.nr = 0;
	rings->spare_words = old;
	vec_each(pending, &rings->pending) {
		const struct perf_event_header *record = (void *)&old.at[pending->offset];

		if (pending->time_ns <= until_ns) {
			take(context, pending->ring, record);
		} else {
			pending->offset = store(rings, record);
			rings->pending.at[kept++] = *pending;
		}
	}
	rings->pending.nr = kept;
}

void rings_drain(struct rings *rings, bool last, record_taker *take, void *context)
{
	/*
	 * A sample on one CPU can depend on a mapping made on another. Only what is as old as the
	 * previous round's newest record is sure to have nothing older still waiting in a ring.
	 */
	uint64_t settled_ns = rings->newest_ns;

	for (size_t i = 0; i < rings->owners.nr; i++) {
		/* Its task has ended, and it would poll as ready for ever. */
		if (rings->fds.at[i].revents & ~POLLIN)
			rings->fds.at[i].fd = -1;
		rings->draining = i;
		kernel_drain(rings->owners.at[i], enqueue, rings);
	}
	release(rings, last ? UINT64_MAX : settled_ns, take, context);
}

uint64_t rings_lost(const struct rings *rings)
{
	uint64_t lost = 0, count_and_lost[2];

	vec_each(event, &rings->events)
		if (read(kernel_fd(*event), count_and_lost, sizeof(count_and_lost)) ==
		    sizeof(count_and_lost))
			lost += count_and_lost[1];
	/* The kernel reports a loss only along with the next record that fits. */
	return lost > rings->reported_lost ? lost : rings->reported_lost;
}
