/* SPDX-License-Identifier: GPL-2.0-only */
/* What text and HTML both say about results. Strings go to the arena or are constant. */
#ifndef CPUPERF_RENDER_WORDING_H
#define CPUPERF_RENDER_WORDING_H

#include "analyze/results.h"
#include "render/number.h"

#define MAX_PHRASES 16

/* The parts of one line. */
struct phrases {
	const char *at[MAX_PHRASES];
	size_t nr;
};

/* What was measured: the command, the target or the file. */
const char *words_title(const struct recording *recording, struct arena *arena);

/* Where and when, if it was read from a file; and how many runs. */
struct phrases words_origin(const struct recording *recording, unsigned nr_runs,
			    struct arena *arena);

/* "4.21 ms elapsed", "3.10 ms user", ... Those of a core type come from --core=each. The mean of
 * several runs has them among its metrics instead. */
struct phrases words_level0(const struct results *results, const struct section *section,
			    enum core_type core, struct arena *arena);

/* "Raptor Cove (P-core)", its share of the time, and with `has_tree` its cycles and IPC. */
struct phrases words_core(const struct core_result *core, bool has_tree, struct arena *arena);

/* "P-core", "E-core", "LP-core" or "". */
const char *words_core_type(enum core_type type);

/* "not counted", "suspect" and so on. */
const char *words_status(enum status status);

/* The bottleneck's name, or in a word or two why there is none. */
const char *words_verdict(const struct core_result *core, struct arena *arena);

/* Why to take a value with care: its error, spread, share of the time counted, and status. */
struct phrases words_caveats(const struct row *row, bool utf8, struct arena *arena);

/* "cpu 3", "thread 412 worker", or for a region its last part, and then *depth is how many precede
 * it. */
const char *words_scope(const struct scope *scope, unsigned *depth, struct arena *arena);

/* Without its unit. A count is exact. */
struct number words_value(const struct row *row);

/* For a table: at most ten columns, after ~ if estimated and before ? if suspect. Accepts NULL. */
struct number words_cell(const struct row *row);

/* A list of figures. The inputs are the counts behind a tree, which text leaves out. */
enum block { BLOCK_METRICS, BLOCK_PORTS, BLOCK_COUNTS, BLOCK_INPUTS, NR_BLOCKS };

/* Whether the row is worth a line in that block of that core type. */
bool block_has(enum block block, enum core_type core, const struct row *row,
	       const struct results *results, const struct section *section);

#endif
