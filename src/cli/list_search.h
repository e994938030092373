/* SPDX-License-Identifier: GPL-2.0-only */
/* What `cpuperf list` finds: events, nodes, metrics and their groups, each as a row of texts. */
#ifndef CPUPERF_CLI_LIST_SEARCH_H
#define CPUPERF_CLI_LIST_SEARCH_H

#include "base/nearest.h"
#include "model/wanted.h"
#include "render/text.h"

enum list_kind { LIST_EVENT, LIST_NODE, LIST_METRIC, LIST_GROUP, NR_LIST_KINDS };

enum list_column {
	LIST_KIND,
	LIST_CORE,
	LIST_NAME,
	LIST_SOURCE,
	LIST_STATUS,
	LIST_PMU,
	LIST_ENCODING,
	LIST_COUNTERS,
	LIST_LEVEL,
	LIST_PARENT,
	LIST_UNIT,
	LIST_GROUPS,
	LIST_MEMBERS,
	LIST_FORMULA,
	LIST_FALLBACK,
	LIST_THRESHOLD,
	LIST_EVENTS,
	LIST_SAMPLE,
	LIST_DESCRIPTION,
	LIST_DETAILS,
	LIST_CAUSE,
	LIST_REMEDY,
	NR_LIST_COLUMNS
};

extern const char *const list_kind_names[NR_LIST_KINDS];
extern const char *const list_column_names[NR_LIST_COLUMNS];

struct list_entry {
	enum list_kind kind;
	const struct core *core; /* NULL for an event of no core */
	unsigned level; /* of a node */
	bool exact; /* a pattern is its very name */
	const char *cells[NR_LIST_COLUMNS]; /* NULL where absent; lists are separated by ';' */
};

struct list_search {
	/* The question. */
	const struct cpu *cpu;
	const struct platform *platform;
	const struct model_set *models; /* of the core types to search */
	char *const *patterns; /* any of them may match; with none, everything does */
	size_t nr_patterns;
	unsigned kinds; /* bits of enum list_kind */
	bool names_only; /* it leaves out the sources and cells that take time */
	bool all_cells; /* else only exact entries have those that take time */

	/* The answer. */
	VEC(struct list_entry) entries;
	bool by_description; /* no name matched, so descriptions were searched */
	struct arena arena;
};

/* Fails, with the nearest names, if nothing matches. Free the search even then. */
int list_search_run(struct list_search *search, struct error *err);
void list_search_free(struct list_search *search);

/* For people. `verbose` shows every entry as fully as an exact one. */
void list_search_show(const struct list_search *search, bool verbose, struct text *text);

#endif
