/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user asked to see. It drives the plan, and is saved so that a report shows the same. */
#ifndef CPUPERF_COUNTS_SELECTION_H
#define CPUPERF_COUNTS_SELECTION_H

#include <stdbool.h>

#include "counts/definition.h"
#include "counts/kinds.h"

#define LEVEL_ALL 99

enum mode {
	MODE_STAT,
	MODE_TOPDOWN,
	MODE_PROFILE,
	MODE_IMPORT, /* another tool's file: show whatever its counts support */
};

/* Strings are NULL where not given. */
struct selection {
	enum mode mode;
	const char *events; /* -e, joined by commas */
	const char *metrics; /* -M: metrics and metric groups, joined by commas */
	const char
		*mentioned; /* like `metrics`, but left out in silence if unknown or unsupported */
	const char *preset;
	const char *node; /* only this subtree */
	unsigned level; /* deepest level; 0 for the mode's default */
	unsigned detail; /* how many times -d was given */
	enum core_type core; /* only this core type; CORE_ANY for all */
	bool each_core; /* one run on each type: every counter names its type, and there are no
			   totals */
	unsigned exclude; /* EXCLUDE_* for every event that names no privilege level itself */
	bool afterwards; /* levels, node or metrics were chosen later, so may not have been counted
			  */
	bool no_multiplex;
	bool no_scale;
	definition_list definitions; /* the user's own, which override all others */
};

#endif
