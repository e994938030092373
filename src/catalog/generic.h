/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's generic event names, which are the same on every CPU, and the figures of TOOL_PMU. */
#ifndef CPUPERF_CATALOG_GENERIC_H
#define CPUPERF_CATALOG_GENERIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In place of a perf type, for what the collector measures itself. */
#define GENERIC_TOOL UINT32_MAX

struct generic {
	char name[32]; /* perf's first name for it */
	uint32_t type;
	uint64_t config;
	const char *unit; /* NULL for a plain count */
	double scale;
	const char *brief;
};

/* By any of perf's names or libpfm4's PERF_COUNT_*, in any case; '_' does for '-' but in caches. */
bool generic_find(const char *name, struct generic *generic);

/* Whether it takes a counter of a core. */
bool generic_is_hardware(const struct generic *generic);

/* Each in turn; false past the last. */
bool generic_at(size_t index, struct generic *generic);

#endif
