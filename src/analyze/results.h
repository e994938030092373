/* SPDX-License-Identifier: GPL-2.0-only */
/* What the analysis finds in one `struct counts`: all that a renderer needs. */
#ifndef CPUPERF_ANALYZE_RESULTS_H
#define CPUPERF_ANALYZE_RESULTS_H

#include <stdbool.h>
#include <stddef.h>

#include "catalog/cpu.h"
#include "counts/counts.h"
#include "model/model.h"

enum row_kind { ROW_COUNT, ROW_METRIC, ROW_NODE };

/* Level 0 is the metrics of this group: elapsed, user, kernel, idle, waiting, blocked, ... */
#define GROUP_LEVEL0 "level0"
/* Port utilization is the metrics of this group, in percent. */
#define GROUP_PORTS "ports"

/* One line of the CSV. A number is NAN where unknown or not applicable. */
struct row {
	long double value;
	double error; /* in the value's unit: about 95% of true values lie within it */
	double running; /* percent of the time on that core type */
	double running_ns; /* of a count: how long it was counted, over all its CPUs and tasks */
	double spread; /* the standard deviation over repeated runs */
	double share; /* of a node: its part of the whole, from 0 to 1, whatever its unit */
	const char *name;
	const char *unit; /* "" for none */
	const struct metric *metric; /* NULL for a count */
	size_t id; /* the same figure has the same id in all of one analysis's sections */
	enum row_kind kind;
	enum core_type core;
	enum status status;
	bool is_total; /* a count added up over core types */
	bool notable; /* a node that passes its threshold, as do its ancestors below level 1 */
	bool asked; /* a metric that the user named or defined */
};

enum verdict {
	VERDICT_NONE, /* there is no tree */
	VERDICT_IDLE, /* too little ran for a tree to mean anything; it has no node rows */
	VERDICT_INCOMPLETE, /* a node that was not counted could be the largest */
	VERDICT_SUSPECT, /* the counts are implausible */
	VERDICT_BOTTLENECK,
	VERDICT_TIE, /* `bottleneck` and `rival` are within their errors of each other */
};

/* One core type's part in a section. */
struct core_result {
	const struct core *core;
	struct model *model;
	bool ran; /* if not, its counts are 0 and it has no metrics or nodes */
	double time_share; /* of the CPU time, from 0 to 1 */
	double cycles, ipc;
	enum verdict verdict;
	const struct row *bottleneck, *rival;
};

/* One scope's figures: counts, then metrics, then each core type's nodes in tree order. */
struct section {
	const struct scope *scope;
	struct row *rows;
	size_t nr_rows;
	struct core_result cores[MAX_CORES];
	unsigned nr_cores;
};

struct results {
	const struct recording *recording;
	const struct counts *counts;
	const struct cpu *cpu;
	struct section *sections; /* one for each scope */
	size_t nr_sections;
	unsigned nr_runs; /* that the rows are the mean of; 0 for one measurement */
	const char *const *warnings; /* for standard error, besides the recording's notes */
	size_t nr_warnings;
};

#endif
