/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tables that the generator in events/ writes. They hold offsets and indexes, never pointers,
 * so the loader has nothing to relocate and a run touches only the pages that it reads.
 */
#ifndef CPUPERF_CATALOG_DATA_H
#define CPUPERF_CATALOG_DATA_H

#include <stdbool.h>
#include <stdint.h>

/* Offsets into catalog_words and catalog_prose, which keeps descriptions out of the way. 0 is "".
 */
typedef uint32_t word_offset, prose_offset;

/* Neighbouring rows of another table. */
struct span {
	uint32_t first, nr;
};

/* Within a span they are in the order of strcasecmp(). */
struct event_row {
	word_offset name;
	word_offset pmu, terms, scale_unit; /* of an uncore event, whose format only sysfs knows */
	prose_offset brief, description;
	uint8_t source; /* enum event_source */
	bool has_code; /* of a core event: if not, the name is known but the core cannot count it */
	uint64_t config, config1;
};

struct metric_row {
	word_offset name, formula, threshold, groups, scale_unit;
	prose_offset brief, description;
};

struct counter_row {
	uint64_t mask, first, last, counters;
	bool paired;
};

static inline bool counter_row_applies(const struct counter_row *rule, uint64_t code)
{
	return rule->first <= (code & rule->mask) && (code & rule->mask) <= rule->last;
}

struct register_row {
	uint16_t code, same_as;
	uint8_t extra; /* enum extra_register */
};

struct format_row {
	word_offset term, bits;
};

struct core_row {
	word_offset title, model_file, libpfm;
	uint8_t family; /* enum pmu_family */
	bool efficient;
	uint8_t width;
	uint64_t counters;
	struct span events, uncore_events, metrics, rules, registers, formats;
};

/* With no name, it stands for the models that the catalog does not know. */
struct cpu_row {
	word_offset name, linux_name;
	uint8_t threads;
	struct span cores;
};

/* The first pattern that matches a cpuid, as a glob, names its CPU. The last matches any. */
struct pattern_row {
	word_offset glob;
	uint32_t cpu;
};

extern const char catalog_words[], catalog_prose[];
extern const struct event_row catalog_events[];
extern const struct metric_row catalog_metrics[];
extern const struct counter_row catalog_rules[];
extern const struct register_row catalog_registers[];
extern const struct format_row catalog_formats[];
extern const struct core_row catalog_cores[];
extern const struct cpu_row catalog_cpus[];
extern const struct pattern_row catalog_patterns[];
extern const unsigned catalog_nr_cpus;

/* Declares `row` as a pointer to each row of the span in turn. */
#define span_each(row, table, span) \
	for (__typeof__(&(table)[0]) row = (table) + (span).first; \
	     row < (table) + (span).first + (span).nr; row++)

#endif
