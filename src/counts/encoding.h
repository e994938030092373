/* SPDX-License-Identifier: GPL-2.0-only */
/* What an event selects on its PMU: the part of perf_event_attr that is the same on any host. */
#ifndef CPUPERF_COUNTS_ENCODING_H
#define CPUPERF_COUNTS_ENCODING_H

#include <stdbool.h>
#include <stdint.h>

enum {
	EXCLUDE_USER = 1 << 0,
	EXCLUDE_KERNEL = 1 << 1,
	EXCLUDE_HV = 1 << 2,
	EXCLUDE_HOST = 1 << 3,
	EXCLUDE_GUEST = 1 << 4,
	EXCLUDE_IDLE = 1 << 5,
};

struct encoding {
	uint64_t config, config1, config2;
	unsigned exclude;
};

static inline bool encoding_equal(const struct encoding *a, const struct encoding *b)
{
	return a->config == b->config && a->config1 == b->config1 && a->config2 == b->config2 &&
	       a->exclude == b->exclude;
}

#endif
