/* SPDX-License-Identifier: GPL-2.0-only */
/* A metric or top-down node as a file defines it, before any formula is parsed. */
#ifndef CPUPERF_COUNTS_DEFINITION_H
#define CPUPERF_COUNTS_DEFINITION_H

#include "base/mem.h"

enum definition_kind {
	DEFINITION_METRIC,
	DEFINITION_NODE,
	DEFINITION_HELPER, /* only other formulas use it */
};

/* Strings are NULL where absent. Without a formula, it amends the definition of that name. */
struct definition {
	enum definition_kind kind;
	const char *name;
	const char *formula;
	const char *fallback; /* serves, as "approximate", where the formula's inputs are missing */
	const char *parent; /* NULL for a node of level 1 */
	const char *threshold; /* a formula: whether the node deserves attention */
	const char *unit;
	double scale; /* from the formula's value to the unit; 0 is 1, or 100 for a node with no
			 unit */
	const char *groups; /* names for -M, separated by ';' */
	const char *pmu; /* applies to this core PMU only, such as "cpu_atom" */
	const char *about; /* what it means */
	const char *cause; /* what in source code usually makes it high */
	const char *remedy; /* what to try */
	const char *sample; /* events that locate it, best first, separated by ';' */
	const char *file; /* for messages */
	unsigned line;
};

typedef VEC(struct definition) definition_list;

#endif
