/* SPDX-License-Identifier: GPL-2.0-only */
/* One event on one PMU: what to open, and what it needs from the hardware. */
#ifndef CPUPERF_CATALOG_EVENT_H
#define CPUPERF_CATALOG_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/mem.h"
#include "counts/encoding.h"
#include "counts/kinds.h"

enum event_kind {
	EVENT_CORE, /* takes one of a core's counters */
	EVENT_SOFTWARE, /* software, tracepoint, breakpoint: always runs, and can share a group */
	EVENT_OTHER, /* any other PMU that can follow a task, such as msr */
	EVENT_UNCORE, /* opened with no task, on the CPUs in its PMU's cpumask */
	EVENT_TOOL, /* duration_time and the like: see TOOL_PMU */
};

/* Intel registers that events can share only if their config1 is the same. */
enum extra_register { EXTRA_NONE, EXTRA_OFFCORE, EXTRA_LDLAT, EXTRA_FRONTEND };

enum event_source {
	SOURCE_GENERIC,
	SOURCE_ALIAS,
	SOURCE_CATALOG,
	SOURCE_SYSFS,
	SOURCE_LIBPFM,
	SOURCE_RAW,
	NR_SOURCES
};

/* "generic", "alias", "catalog", "sysfs", "libpfm4", "raw" */
extern const char *const event_source_names[NR_SOURCES];

#define CODE_UNKNOWN (UINT64_C(1) << 63)

struct event {
	const char *name; /* as spelled, less a cpu_core/.../ wrapper */
	const char *pmu;
	enum event_kind kind;
	enum core_type core;
	enum event_source source;

	/*
	 * STATUS_NOT_SUPPORTED for a known name that this core or machine cannot count, or
	 * STATUS_NOT_PERMITTED for a tracepoint that we may not look up. It must not be opened.
	 */
	enum status status;
	const char *note; /* for the user, on how the name was resolved; or NULL */

	/*
	 * Events with the same PMU and encoding count the same thing, however they were spelled.
	 * So a generic event carries the raw code that the kernel maps it to, where the catalog
	 * knows that; where not, CODE_UNKNOWN, its perf type in bits 32-39 and its generic number.
	 * An event that has a status and no code carries CODE_UNKNOWN and a hash of its name.
	 */
	struct encoding encoding;
	bool has_privilege; /* the name chose privilege levels itself, as with :u */

	/* For perf_event_attr. The config differs from the encoding's for generic events. */
	uint32_t attr_type;
	uint64_t attr_config;
	uint32_t bp_type; /* of a breakpoint, whose address and length are config1 and config2 */
	unsigned precise; /* for sampling only */

	/* For EVENT_CORE. */
	uint64_t counters; /* which it may use: see COUNTER_FIXED */
	bool paired; /* it also takes the next counter, as AMD's event 0x003 does */
	enum extra_register extra;

	const char *unit; /* after scaling; NULL for a plain count */
	double scale; /* 0 is 1 */
	int instance; /* as in struct counter */
	const char
		*place; /* what it counts, such as "chip:1", if its CPU does not choose; or NULL */

	int position; /* of its name in the list, from 0: one name can give many events */
	int user_group; /* which {...} of the list holds it, from 1; or 0 */
	bool weak; /* :W lets the planner split that group */
	bool pinned; /* :D */
};

typedef VEC(struct event) event_list;

#endif
