/* SPDX-License-Identifier: GPL-2.0-only */
/* Which yardstick each event of a core type follows, compiled from the model's settings. */
#ifndef CPUPERF_ANALYZE_YARDSTICK_H
#define CPUPERF_ANALYZE_YARDSTICK_H

#include "analyze/figures.h"
#include "formula/program.h"
#include "model/model.h"

struct yardstick {
	const char *formula;
	int step; /* negative if it cannot be had */
	double roundings; /* how many rounded fractions it is made of, each by its weight squared */
	double overall; /* per unit of the base */
	double trust; /* how much of a group's deviation is real, and not rounding */
};

/* A figure of this core type. */
struct subject {
	size_t figure;
	size_t yardstick;
	size_t group; /* of its first counter, among `groups` */
	double looseness; /* how much more than most events it strays from its yardstick */
	bool paced; /* it follows the clock rate, not the program */
};

struct yardsticks {
	struct figures *figures;
	struct figure_query query;
	struct program program;
	VEC(struct yardstick) all; /* the first is the base, which serves where no other does */
	VEC(struct subject) subjects;
	VEC(int) groups;
	step_list inputs; /* figures */
	double rounding; /* the variance that rounding gives one fraction, per unit of the base */
	bool steady; /* cycles follow the time: those of tasks, user mode included */
	long kernel_time; /* a figure, if the events leave that time out; or negative */
	long cycles, slots; /* figures, or negative */
	struct value *input_values, *values;
	double *seen; /* by group and yardstick: the rate that the group saw; NAN if it cannot tell
		       */
};

/* NULL if no event of that core type is in several groups. It borrows the figures. */
struct yardsticks *yardsticks_new(struct figures *figures, const struct core *core,
				  const struct model *model);
void yardsticks_free(struct yardsticks *yardsticks);

#endif
