/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding rows, and following one figure from result to result. */
#ifndef CPUPERF_RENDER_ROWS_H
#define CPUPERF_RENDER_ROWS_H

#include <math.h>

#include "analyze/results.h"
#include "base/strmap.h"

/* "count", "metric", "node" */
#define CSV_HEADER "time,scope,core,kind,name,value,unit,error,running,status\n"

extern const char *const row_kind_names[ROW_NODE + 1];

/* For vec_each(row, rows_of(section)). */
struct row_span {
	const struct row *at;
	size_t nr;
};

#define rows_of(section) (&(struct row_span){ (section)->rows, (section)->nr_rows })

static inline bool row_is_known(const struct row *row)
{
	return row->status < STATUS_NOT_COUNTED && isfinite((double)row->value);
}

/* Its value, or NAN. */
static inline long double row_value(const struct row *row)
{
	return row->status < STATUS_NOT_COUNTED ? row->value : NAN;
}

static inline bool results_are_interval(const struct results *results)
{
	return !isnan(results->counts->time_s);
}

/* For people, topdown's counts are only the means to its tree. */
static inline bool selection_shows_counts(const struct selection *selection)
{
	return selection->mode != MODE_TOPDOWN || selection->events;
}

bool row_in_group(const struct row *row, const char *group);

/* The first of that kind, core type and name, in any case; or NULL. */
const struct row *section_find(const struct section *section, enum row_kind kind,
			       enum core_type core, const char *name);

unsigned section_nr_ran(const struct section *section);

/* The core types that have a finding worth telling, the busiest first. Returns how many. */
size_t section_findings(const struct section *section, const struct core_result *cores[MAX_CORES]);

/* The total, or else the only section; NULL if there are several and none is the total. */
const struct section *results_main(const struct results *results);

/* What follows "kind:" in the scope's name, or NULL if it is of another kind. */
const char *scope_id(const struct scope *scope, const char *kind);

/* "outer/inner" for a region, of all threads or of one; else NULL. */
const char *scope_region(const struct scope *scope);

/* That counter of TOOL_PMU, or NAN. */
double scope_tool_count(const struct scope *scope, const struct recording *recording,
			const char *name);

/* What tells one figure from another. It outlasts the rows. */
struct roster_entry {
	const char *name, *unit;
	enum row_kind kind;
	enum core_type core;
};

/* All zero is empty. */
struct roster {
	VEC(struct roster_entry) all;
	VEC(size_t) by_id; /* private, like the rest */
	struct strmap by_key;
	struct arena arena;
};

/* The row's place in `all`, where it is added if it is new. Quick from the second time on. */
size_t roster_index(struct roster *roster, const struct row *row);
void roster_free(struct roster *roster);

/* Lengthens a VEC, with zeros, until it has that index, and yields the element's address. */
#define vec_slot(vec, index) \
	__extension__({ \
		size_t vec_index = (index); \
		while ((vec)->nr <= vec_index) \
			vec_add(vec, (__typeof__(*(vec)->at)){ 0 }); \
		&(vec)->at[vec_index]; \
	})

#endif
