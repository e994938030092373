/* SPDX-License-Identifier: GPL-2.0-only */
/* One side of a comparison: every figure of a command or a file, run by run. */
#ifndef CPUPERF_COMPARE_SIDE_H
#define CPUPERF_COMPARE_SIDE_H

#include "analyze/results.h"
#include "analyze/statistics.h"
#include "base/strmap.h"
#include "compare/contrast.h"

/* In the order in which they are shown. */
enum topic { TOPIC_TIME, TOPIC_COUNTS, TOPIC_METRICS, TOPIC_NODES, TOPIC_CYCLES, NR_TOPICS };

/* What a node's name gains when it is given in cycles. */
#define CYCLES_SUFFIX "_cycles"

struct series {
	const char *name, *unit;
	const char *parent; /* a node's nearest ancestor in the same topic; or NULL */
	unsigned level; /* of a node: one more than that ancestor's */
	enum row_kind kind; /* a node in cycles is a metric */
	enum topic topic;
	enum core_type core;
	VEC(double) values; /* one for each run; NAN where unknown */
	unsigned nr_with[NR_STATUSES]; /* runs */
	struct moments running, error;
};

/* All zero is empty. */
struct side {
	const char *label; /* the command or the file */
	enum core_type only; /* other core types are left out; CORE_ANY for none */
	const char *
		cores[NR_CORE_TYPES]; /* the titles of those that ran; "" if the model is unknown */
	VEC(unsigned) runs; /* for each, a bit for every core type that ran */
	VEC(struct series) series;
	VEC(const char *) notes;
	struct strmap index; /* private */
	struct arena arena;
};

void side_free(struct side *side);

/* Adds a run from the first section, which must be the total. It borrows nothing. */
void side_add(struct side *side, const struct results *run);

/* Forgets every run after the first `nr_runs`. */
void side_truncate(struct side *side, size_t nr_runs);

/* The core type, if just one ran; else CORE_ANY. */
enum core_type side_core(const struct side *side);
bool side_used_several_cores(const struct side *side);

/* Its time on the wall clock, or NULL. */
const struct series *side_elapsed(const struct side *side);

struct sample series_sample(const struct series *series);

/* How far the runs can be trusted together, or why none gave a value. */
enum status series_status(const struct series *series);

#endif
