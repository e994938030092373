/* SPDX-License-Identifier: GPL-2.0-only */
/* The syntax of formulas: perf's metric expressions, plus rocprof's functions over instances. */
#ifndef CPUPERF_FORMULA_EXPR_H
#define CPUPERF_FORMULA_EXPR_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"
#include "formula/program.h"

#define EXPR_MAX_LENGTH 65536
#define EXPR_MAX_NESTING 200
#define EXPR_MAX_INSTANCES 65536

enum term_kind {
	TERM_NUMBER,
	TERM_NAME, /* `number` is i for NAME[i], else -1 */
	TERM_LITERAL, /* #name */
	TERM_HAS_EVENT,
	TERM_SOURCE_COUNT,
	TERM_REDUCE, /* `op` over the first `number` instances of `name`, or over all if that is -1
		      */
	TERM_OPERATOR, /* `op` on the values before it */
};

struct term {
	enum term_kind kind;
	enum op op;
	bool average; /* of TERM_REDUCE: divide the sum by the number of instances */
	double number;
	const char *name; /* as -e would take it: escapes are gone, and '@' is '/' */
};

/* In postfix order, so that a long formula needs no deep recursion. */
struct expr {
	const struct term *terms;
	size_t nr;
};

/* Tells `page-faults` from `a-b`: whether a name with unescaped hyphens exists. */
struct hyphen_rule {
	bool (*is_name)(void *context, const char *name);
	void *context;
};

/* `hyphens` may be NULL. The terms go to the arena. */
int expr_parse(const char *text, const struct hyphen_rule *hyphens, struct arena *arena,
	       struct expr *out, struct error *err);

#endif
