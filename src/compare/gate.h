/* SPDX-License-Identifier: GPL-2.0-only */
/* A limit on a change, as --fail-if takes it: "instructions > +2%". */
#ifndef CPUPERF_COMPARE_GATE_H
#define CPUPERF_COMPARE_GATE_H

#include "base/error.h"
#include "compare/comparison.h"

enum gate_unit { GATE_PERCENT, GATE_POINTS, GATE_OWN_UNIT };

struct gate {
	const char *text;
	const char *name;
	enum core_type core; /* CORE_ANY for the total, or else for every core type */
	int direction; /* 1 for '>', -1 for '<' */
	bool inclusive;
	double limit;
	enum gate_unit unit;

	/* Where it came closest to tripping, after gate_check(). */
	const struct line *line;
	size_t side;
	enum {
		GATE_PASSED,
		GATE_UNPROVEN /* past the limit, but not significantly */,
		GATE_TRIPPED
	} state;
};

typedef VEC(struct gate) gate_list;

/* It borrows the text. */
int gate_parse(struct gate *gate, const char *text, struct arena *arena, struct error *err);

/* Makes its lines primary. Fails if it has none, or if the machine cannot count them. */
int gate_mark(const struct gate *gate, struct comparison *comparison, struct error *err);

/* After comparison_judge(). Fails if some side has no plausible value or no interval. */
int gate_check(struct gate *gate, const struct comparison *comparison, struct error *err);

#endif
