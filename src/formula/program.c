/* SPDX-License-Identifier: GPL-2.0-only */
#include "formula/program.h"

#include <math.h>
#include <stdint.h>

void program_free(struct program *program)
{
	vec_free(&program->steps);
	vec_free(&program->schedule);
	free(program->table);
	*program = (struct program){ 0 };
}

unsigned op_arity(enum op op)
{
	if (op < OP_NEGATE)
		return 0;
	return op < OP_ADD ? 1 : op < OP_CHOOSE ? 2 : 3;
}

static void fill(double *lanes, double number, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		lanes[i] = number;
}

static double decide(enum op op, double a, double b)
{
	if (isunordered(a, b))
		return NAN;
	switch (op) {
	case OP_LESS:
		return a < b;
	case OP_GREATER:
		return a > b;
	case OP_AND:
		return a != 0 && b != 0;
	case OP_OR:
		return a != 0 || b != 0;
	default:
		return (a != 0) != (b != 0);
	}
}

/* Lane 0 makes every decision, so that the loops have no branches and the compiler vectorizes them.
 */
static inline __attribute__((always_inline)) void calculate(enum op op, size_t lanes,
							    double *restrict out, const double *a,
							    const double *b, const double *c)
{
#define EACH(result) \
	for (size_t i = 0; i < lanes; i++) \
		out[i] = (result); \
	break
	switch (op) {
	case OP_NEGATE:
		EACH(-a[i]);
	case OP_ADD:
		EACH(a[i] + b[i]);
	case OP_SUBTRACT:
		EACH(a[i] - b[i]);
	case OP_MULTIPLY:
		EACH(a[i] * b[i]);
	case OP_DIVIDE:
	case OP_RATIO:
		EACH(a[i] / b[i]);
	case OP_MODULO:
		EACH(fmod(trunc(a[i]), trunc(b[i])));
	case OP_MIN:
		EACH(a[i] < b[i] ? a[i] : b[i]);
	case OP_MAX:
		EACH(a[i] > b[i] ? a[i] : b[i]);
	case OP_LESS ... OP_XOR:
		fill(out, decide(op, a[0], b[0]), lanes);
		break;
	case OP_CHOOSE:
		memcpy(out, isnan(b[0]) ? b : b[0] != 0 ? a : c, lanes * sizeof(*out));
		break;
	default:
		EACH(a[i]);
	}
#undef EACH
	if ((op == OP_DIVIDE || op == OP_RATIO) && b[0] == 0)
		fill(out, op == OP_RATIO ? 0 : NAN, lanes);
	else if ((op == OP_MIN || op == OP_MAX) && isnan(a[0]))
		fill(out, NAN, lanes);
	/* None of something is 0, even where its share would be 0/0. */
	else if (op == OP_MULTIPLY && isnan(out[0]) && (a[0] == 0 || b[0] == 0))
		fill(out, 0, lanes);
}

static uint64_t bits_of(double number)
{
	uint64_t bits;

	memcpy(&bits, &number, sizeof(bits));
	return bits;
}

static int *table_slot(const struct program *program, const struct step *step)
{
	uint64_t hash = bits_of(step->constant) ^ (uintptr_t)step->name ^ step->op;

	for (int i = 0; i < 3; i++)
		hash = (hash ^ hash >> 32 ^ (unsigned)step->operands[i]) * 0x9e3779b97f4a7c15;
	for (hash >>= 32;; hash++) {
		int *slot = &program->table[hash & (program->table_size - 1)];
		const struct step *other = *slot ? &program->steps.at[*slot - 1] : NULL;

		if (!other ||
		    (other->op == step->op && other->name == step->name &&
		     bits_of(other->constant) == bits_of(step->constant) &&
		     memcmp(other->operands, step->operands, sizeof(step->operands)) == 0))
			return slot;
	}
}

static int intern(struct program *program, struct step step)
{
	int *slot;

	if (2 * program->steps.nr >= program->table_size) {
		free(program->table);
		program->table_size = program->table_size ? 4 * program->table_size : 128;
		program->table = mem_alloc(program->table_size, sizeof(int));
		for (size_t i = 0; i < program->steps.nr; i++)
			*table_slot(program, &program->steps.at[i]) = (int)i + 1;
	}
	slot = table_slot(program, &step);
	if (!*slot) {
		vec_add(&program->steps, step);
		*slot = (int)program->steps.nr;
	}
	return *slot - 1;
}

int program_constant(struct program *program, double constant)
{
	return intern(program, (struct step){ .op = OP_CONSTANT, .constant = constant });
}

int program_input(struct program *program, int input)
{
	return intern(program, (struct step){ .op = OP_INPUT, .operands = { input } });
}

int program_absent(struct program *program, const char *name, int reason)
{
	return intern(program,
		      (struct step){ .op = OP_ABSENT, .operands = { reason }, .name = name });
}

bool program_is_absent(const struct program *program, int step)
{
	return program->steps.at[step].op == OP_ABSENT;
}

static bool is_zero(const struct step *step)
{
	return step->op == OP_CONSTANT && step->constant == 0;
}

int program_apply(struct program *program, enum op op, int a, int b, int c)
{
	unsigned arity = op_arity(op), nr_constants = 0;
	struct step step = { .op = op, .operands = { a, arity > 1 ? b : a, arity > 2 ? c : a } };
	const struct step *steps = program->steps.at;
	double constants[3], folded;

	if (op == OP_CHOOSE && steps[b].op == OP_CONSTANT) {
		if (!isnan(steps[b].constant))
			return steps[b].constant != 0 ? a : c;
		return program_apply(program, OP_FALLBACK, a, c, 0);
	}
	if (op == OP_FALLBACK && steps[b].op == OP_ABSENT)
		return a;
	if (op == OP_FALLBACK && steps[a].op == OP_ABSENT)
		return program_apply(program, OP_APPROXIMATE, b, 0, 0);
	/* Linux's formulas add 0 * slots only to make perf count slots. */
	if (op == OP_MULTIPLY && (is_zero(&steps[a]) || is_zero(&steps[b])))
		return program_constant(program, 0);
	for (int i = 0; i < 3; i++) {
		const struct step *operand = &steps[step.operands[i]];

		if (operand->op == OP_ABSENT)
			return step.operands[i];
		nr_constants += operand->op == OP_CONSTANT;
		constants[i] = operand->constant;
	}
	if (nr_constants < 3 || op == OP_APPROXIMATE || op == OP_FALLBACK)
		return intern(program, step);
	calculate(op, 1, &folded, &constants[0], &constants[1], &constants[2]);
	return program_constant(program, folded);
}

/* Operands come before their steps, so one sweep backwards reaches them all. */
static void mark_operands(const struct program *program, bool *marked, int last, bool fallbacks)
{
	for (int i = last; i >= 0; i--) {
		const struct step *step = &program->steps.at[i];
		unsigned arity;

		if (!marked[i])
			continue;
		arity = step->op == OP_FALLBACK && !fallbacks ? 1 : op_arity(step->op);
		for (unsigned j = 0; j < arity; j++)
			marked[step->operands[j]] = true;
	}
}

void program_inputs(const struct program *program, int step, step_list *inputs)
{
	bool *marked = mem_alloc((size_t)step + 1, sizeof(bool));

	marked[step] = true;
	mark_operands(program, marked, step, false);
	for (int i = 0; i <= step; i++)
		if (marked[i] && program->steps.at[i].op == OP_INPUT)
			vec_add(inputs, program->steps.at[i].operands[0]);
	free(marked);
}

void program_schedule(struct program *program, const step_list *wanted)
{
	bool *marked = mem_alloc(program->steps.nr, sizeof(bool));

	vec_each(step, wanted)
		marked[*step] = true;
	mark_operands(program, marked, (int)program->steps.nr - 1, true);
	program->schedule.nr = 0;
	for (size_t i = 0; i < program->steps.nr; i++)
		if (marked[i])
			vec_add(&program->schedule, (int)i);
	free(marked);
}

static void inherit(struct value *value, const struct value *from)
{
	if (value->status < from->status)
		value->status = from->status;
	if (from->running < value->running || isnan(value->running))
		value->running = from->running;
	value->error_unknown |= from->error_unknown;
}

static inline __attribute__((always_inline)) void run_step(const struct step *step,
							   const struct value *inputs,
							   const struct value *values,
							   struct value *out, size_t lanes)
{
	const struct value *a, *b, *c;

	out->status = step->op == OP_ABSENT ? STATUS_ABSENT : STATUS_OK;
	out->running = NAN;
	out->error_unknown = false;
	if (step->op == OP_CONSTANT || step->op == OP_ABSENT) {
		fill(out->lanes, step->op == OP_CONSTANT ? step->constant : NAN, lanes);
		return;
	}
	if (step->op == OP_INPUT) {
		a = b = c = &inputs[step->operands[0]];
	} else {
		a = &values[step->operands[0]];
		b = &values[step->operands[1]];
		c = &values[step->operands[2]];
	}
	if (step->op == OP_FALLBACK) {
		if (isnan(a->lanes[0]) && !isnan(b->lanes[0])) {
			a = b;
			out->status = STATUS_APPROXIMATE;
		}
		b = c = a;
	} else if (step->op == OP_APPROXIMATE) {
		out->status = STATUS_APPROXIMATE;
	}
	inherit(out, a);
	inherit(out, b);
	if (step->op == OP_CHOOSE)
		inherit(out, c);
	if (out->status >= STATUS_NOT_COUNTED)
		fill(out->lanes, NAN, lanes);
	else
		calculate(step->op, lanes, out->lanes, a->lanes, b->lanes, c->lanes);
}

void program_run(const struct program *program, const struct value *inputs, struct value *values,
		 bool all_lanes)
{
	vec_each(index, &program->schedule) {
		const struct step *step = &program->steps.at[*index];

		if (all_lanes)
			run_step(step, inputs, values, &values[*index], NR_LANES);
		else
			run_step(step, inputs, values, &values[*index], 1);
	}
}
