/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sides lined up figure by figure, each against the first.
 *
 * The chance that any interval of a comparison misses the truth, and so of any false alarm, is
 * COMPARISON_RISK. The rows that were of interest beforehand share half of it, and all others the
 * other half (a weighted Bonferroni correction), so more rows do not blunt the test of time.
 */
#ifndef CPUPERF_COMPARE_COMPARISON_H
#define CPUPERF_COMPARE_COMPARISON_H

#include "compare/side.h"

#define COMPARISON_RISK 0.01

enum judgement {
	JUDGED_NOT, /* no interval, or an implausible value */
	JUDGED_UNCLEAR, /* no significant difference, but a sizeable one is possible */
	JUDGED_SAME, /* no significant difference, and the interval is narrow */
	JUDGED_LOWER,
	JUDGED_HIGHER,
};

/* One side's part in a line. Numbers are NAN where unknown. */
struct cell {
	const struct series *series; /* NULL if the side lacks the figure */
	enum status status;
	double value, error; /* `error` is the 95% confidence interval of `value` alone */

	/* From the first side, which has none of these itself. */
	struct contrast contrast;
	struct interval difference, percent;
	enum judgement judgement;
};

struct line {
	const struct series *figure; /* of the first side that has it */
	enum core_type core; /* CORE_ANY also if no side used more than one type */
	bool primary; /* of interest beforehand */
	struct cell *cells; /* by side */
};

struct comparison {
	const struct side *sides;
	size_t nr_sides;
	bool interleaved;
	bool has_intervals;
	VEC(struct line) lines; /* by core type, then topic; a node is followed by its subtree */
	struct arena arena;
};

/* Lines the sides up, and borrows them. Only elapsed time is primary, and nothing is judged yet. */
void comparison_init(struct comparison *comparison, const struct side *sides, size_t nr_sides,
		     bool interleaved);
void comparison_free(struct comparison *comparison);

/* Finds the intervals and the judgements. */
void comparison_judge(struct comparison *comparison);

/* The risk of one interval, among that many primary ones or that many others. */
double comparison_risk(size_t nr_tests);

/* The first of that topic and name, in any case; or NULL. */
const struct line *comparison_find(const struct comparison *comparison, enum topic topic,
				   const char *name);

/* Whether any side has a value. */
bool line_is_known(const struct comparison *comparison, const struct line *line);

/* Whether it is a share in percent, whose change is best given in points. */
bool line_is_share(const struct line *line);

static inline bool cell_differs(const struct cell *cell)
{
	return cell->judgement >= JUDGED_LOWER;
}

#endif
