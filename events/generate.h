/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The catalog generator, which runs on the build machine. It compiles Linux's pmu-events and the
 * CSV tables beside it into the C definitions of what catalog/data.h declares.
 */
#ifndef CPUPERF_EVENTS_GENERATE_H
#define CPUPERF_EVENTS_GENERATE_H

#include <jansson.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/mem.h"
#include "base/strmap.h"
#include "catalog/data.h"

/* Holds whatever lasts until the program ends. */
extern struct arena memory;

/* Prints the message and exits: a faulty table must stop the build. */
void die(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));

/*
 * sheet.c: CSV tables, as JSON arrays with an object for each row. Linux's events then differ from
 * ours only in their keys. A row's "where" is its file and line.
 */
json_t *sheet_read(const char *directory, const char *name, const char *const *columns);

/* The text under that key of one of our rows or Linux's entries; "" if it has none. */
const char *cell(const json_t *row, const char *key);

/* Decimal or 0x hexadecimal, the first of a list; 0 if empty. */
uint64_t cell_number(const json_t *row, const char *key);

typedef VEC(const char *) word_list;

/* The cell split at spaces. The caller frees the list. */
word_list cell_words(const json_t *row, const char *key);

/* Whether the row's "cores" name this row of cores.csv, its family or one of its traits. */
bool row_applies(const json_t *row, const json_t *core);
bool core_has(const json_t *core, const char *trait);

#define row_die(row, format, ...) die("%s: " format, cell(row, "where"), __VA_ARGS__)

/* output.c: the tables as they grow, and their C form. */
struct pool {
	struct strmap offsets;
	VEC(char) bytes;
};

extern struct output {
	struct pool words, prose;
	VEC(struct event_row) events;
	VEC(struct metric_row) metrics;
	VEC(struct counter_row) rules;
	VEC(struct register_row) registers;
	VEC(struct format_row) formats;
	VEC(struct core_row) cores;
	VEC(struct cpu_row) cpus;
	VEC(struct pattern_row) patterns;
} output;

/* The rows added to a table of `output` since it had `first` of them. */
#define span_since(table, first) \
	((struct span){ (uint32_t)(first), (uint32_t)((table).nr - (first)) })

word_offset word(const char *text);
prose_offset prose(const char *text);
void output_tables(void);
void output_files(char *const *paths, int nr);

/* linux.c: pmu-events. */

/* Every event and metric of a model, in the order of its files. */
json_t *linux_read_model(const char *directory);

/* Whether an entry is for the core PMU of that name, and whether it is for no core PMU. */
bool linux_is_for(const json_t *entry, const char *pmu);
bool linux_is_uncore(const json_t *entry);

struct event_row linux_core_event(const json_t *entry, bool power);
struct event_row linux_uncore_event(const json_t *entry);
struct metric_row linux_metric(const json_t *entry);

/* Adds the globs that mean the same as a regular expression of mapfile.csv. */
void linux_add_patterns(const char *expression, uint32_t cpu);

/* core.c: everything about one core type of one model. */
struct sheets {
	json_t *cpus, *cores, *counters, *registers, *formats;
	json_t *vendor, *sysfs, *generic, *aliases, *libpfm;
};

/* `pmu` is the core's Unit in Linux's entries. The caller sets `libpfm` and `uncore_events`. */
struct core_row core_compile(const struct sheets *sheets, const json_t *core, const json_t *entries,
			     const char *pmu);
struct span uncore_compile(const json_t *entries);

#endif
