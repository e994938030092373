/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Formulas compiled into one straight-line program, in which each distinct operation stands once.
 * An operation is known by its step number. Constant conditions are folded as it is built.
 */
#ifndef CPUPERF_FORMULA_PROGRAM_H
#define CPUPERF_FORMULA_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

#include "base/mem.h"
#include "counts/kinds.h"

enum op {
	OP_CONSTANT,
	OP_INPUT,
	OP_ABSENT, /* needs an input that there will never be */
	OP_NEGATE,
	OP_APPROXIMATE, /* its operand, marked as such */
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE, /* NAN for a divisor of 0 */
	OP_RATIO, /* 0 for a divisor of 0 */
	OP_MODULO,
	OP_MIN,
	OP_MAX,
	OP_LESS,
	OP_GREATER,
	OP_AND,
	OP_OR,
	OP_XOR,
	OP_FALLBACK, /* the first operand if it is known, else the second as approximate */
	OP_CHOOSE, /* the first if the second, else the third */
};

/*
 * Lane 0 is the value. The other lanes repeat the calculation with each input moved within its
 * uncertainty, so that their scatter is the uncertainty of the result.
 */
#define NR_LANES 16

/* Beyond every enum status: the input does not apply to these counts. */
#define STATUS_ABSENT NR_STATUSES

struct value {
	double lanes[NR_LANES]; /* NAN if unknown */
	double running; /* the lowest among the inputs, in percent; NAN if none has one */
	enum status status; /* the worst among the inputs */
	bool error_unknown; /* some input was scaled, with no way to tell how well */
};

struct step {
	enum op op;
	int operands[3]; /* for OP_INPUT, the caller's number for it; for OP_ABSENT, see `name` */
	double constant;
	const char *name;
};

/* All zero is an empty program. */
struct program {
	VEC(struct step) steps;
	int *table; /* private: steps by their hash */
	size_t table_size;
	VEC(int) schedule; /* private: what program_run() evaluates */
};

typedef VEC(int) step_list;

void program_free(struct program *program);

unsigned op_arity(enum op op);

/* Each returns a step. A NAN constant as a condition lets the operands that exist decide. */
int program_constant(struct program *program, double constant);
int program_input(struct program *program, int input);
int program_absent(struct program *program, const char *name, int reason);
int program_apply(struct program *program, enum op op, int a, int b, int c);

bool program_is_absent(const struct program *program, int step);

/* Appends the numbers of the inputs that a step needs, leaving out those only a fallback does. */
void program_inputs(const struct program *program, int step, step_list *inputs);

/* Says which steps' values are wanted. Call it when the program is complete. */
void program_schedule(struct program *program, const step_list *wanted);

/* Fills in `values`, by step, from `inputs`, by number. Without `all_lanes`, lane 0 only. */
void program_run(const struct program *program, const struct value *inputs, struct value *values,
		 bool all_lanes);

#endif
