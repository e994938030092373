/* SPDX-License-Identifier: GPL-2.0-only */
#include "model/bind.h"

#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "formula/expr.h"

#define MAX_DEPTH 200
#define MAX_STEPS 1000000

struct memo {
	struct expr formula, fallback; /* parsed once */
	unsigned generation; /* in which `step` was bound */
	int step;
	bool in_progress;
};

struct binder {
	const struct model *model;
	const struct input_source *source;
	struct program *program;
	struct memo *memos; /* by metric */
	unsigned generation, depth;
	struct binder *inner; /* binds a metric for one instance at a time */
	int instance; /* in an inner binder, what a bare name means; else -1 */
	unsigned nr_instances; /* the most that an event bound there has */
	struct arena arena;
};

struct binder *binder_new(const struct model *model, const struct input_source *source,
			  struct program *program)
{
	struct binder *binder = mem_alloc(1, sizeof(*binder));

	*binder = (struct binder){ .model = model,
				   .source = source,
				   .program = program,
				   .memos = mem_alloc(model_size(model), sizeof(struct memo)),
				   .generation = 1,
				   .instance = -1 };
	return binder;
}

void binder_free(struct binder *binder)
{
	if (!binder)
		return;
	binder_free(binder->inner);
	free(binder->memos);
	arena_free(&binder->arena);
	free(binder);
}

void binder_forget(struct binder *binder)
{
	binder->generation++;
}

static int find(const struct binder *binder, const char *name, int instance)
{
	return binder->source->find(binder->source->context, name, instance);
}

static bool is_name(void *context, const char *name)
{
	const struct binder *binder = context;

	return model_find(binder->model, name) || find(binder, name, -1) != INPUT_UNKNOWN;
}

static int bind_event(struct binder *binder, const char *name, int instance)
{
	const struct input_source *source = binder->source;
	unsigned nr = binder->instance < 0 ? 0 : source->nr_instances(source->context, name);
	int input;

	if (nr && instance < 0) {
		instance = binder->instance;
		binder->nr_instances = MAX(binder->nr_instances, nr);
	}
	input = find(binder, name, source->nr_instances ? instance : -1);
	if (input == INPUT_TOO_FEW)
		name = arena_printf(&binder->arena,
				    "it needs %s[%d], but these counts have no such instance", name,
				    instance);
	return input < 0 ? program_absent(binder->program, name, input) :
			   program_input(binder->program, input);
}

static int bind_name(struct binder *binder, const struct metric *user, const struct term *term,
		     struct error *err)
{
	const struct metric *metric =
		term->number < 0 ? model_find(binder->model, term->name) : NULL;

	/* A metric may be named after the event that it is made from. */
	if (metric && metric == user &&
	    (metric->origin != ORIGIN_USER || find(binder, term->name, -1) != INPUT_UNKNOWN))
		metric = NULL;
	/* And a user's metric does not change what an event's name means to the others. */
	if (metric && metric->origin == ORIGIN_USER && (!user || user->origin != ORIGIN_USER) &&
	    find(binder, term->name, -1) != INPUT_UNKNOWN)
		metric = NULL;
	return metric ? bind_metric(binder, metric, err) :
			bind_event(binder, term->name, (int)term->number);
}

/* The name as one instance or CPU has it. A metric is worked out from that one's counts. */
static int bind_instance(struct binder *binder, const struct metric *user, const struct term *name,
			 unsigned instance, struct error *err)
{
	if (!binder->inner)
		binder->inner = binder_new(binder->model, binder->source, binder->program);
	binder->inner->instance = (int)instance;
	binder->inner->nr_instances = 0;
	binder_forget(binder->inner);
	return bind_name(binder->inner, user, name, err);
}

/* min(X, N) and max(X, N) compare two values, unless X is a counter that has instances. */
static int bind_reduce(struct binder *binder, const struct metric *user, const struct term *term,
		       struct error *err)
{
	const struct input_source *source = binder->source;
	struct program *program = binder->program;
	const struct term name = { .name = term->name, .number = -1 };
	int step = bind_name(binder, user, &name, err);
	bool comparable = term->op != OP_ADD && term->number >= 0;
	bool of_metric = false;
	unsigned available = 0, wanted;
	int rc;

	if (step < 0 || program_is_absent(program, step))
		return step;
	if (source->nr_instances && user && user->origin == ORIGIN_USER) {
		available = source->nr_instances(source->context, term->name);
		of_metric = !available && !comparable && model_find(binder->model, term->name) &&
			    find(binder, term->name, -1) < 0;
	}
	if (of_metric && binder->instance >= 0) {
		error_write(err,
			    "it goes over the instances of the metric %s, within another "
			    "function that does so",
			    term->name);
		return metric_blame(&user->def, -EINVAL, err);
	}
	if (of_metric && (rc = bind_instance(binder, user, &name, 0, err)) < 0)
		return rc;
	if (of_metric)
		available = binder->inner->nr_instances;
	if (comparable && (available == 0 || term->number == 1))
		return program_apply(program, term->op, step,
				     program_constant(program, term->number), 0);
	if (!source->nr_instances)
		return step;
	/* A count of whole CPUs is their sum, and says nothing else about them. */
	if (available == 0 && term->number < 0 && source->system_wide &&
	    (of_metric || term->average || term->op != OP_ADD))
		return program_absent(program,
				      arena_printf(&binder->arena,
						   "it needs %s for each CPU; count with -A",
						   term->name),
				      INPUT_TOO_FEW);
	if (available == 0 && term->number <= 1)
		return step;
	wanted = term->number < 0 ? available : (unsigned)term->number;
	if (wanted > available)
		return program_absent(
			program,
			arena_printf(&binder->arena,
				     "it needs %u instances of %s, but these counts have %u",
				     wanted, term->name, available ? available : 1),
			INPUT_TOO_FEW);
	for (unsigned i = 0; i < wanted; i++) {
		rc = of_metric ? bind_instance(binder, user, &name, i, err) :
				 bind_event(binder, term->name, (int)i);
		if (rc < 0)
			return rc;
		step = i ? program_apply(program, term->op, step, rc, 0) : rc;
	}
	if (term->average)
		step = program_apply(program, OP_DIVIDE, step, program_constant(program, wanted),
				     0);
	return step;
}

static double known(double number)
{
	return number > 0 ? number : NAN;
}

static int bind_literal(struct binder *binder, const char *name)
{
	const struct platform *platform = binder->source->platform;
	double smt_on = platform->threads_per_core ? (double)(platform->threads_per_core > 1) : NAN;
	const struct {
		const char *name;
		double value;
	} literals[] = {
		{ "smt_on", smt_on },
		{ "core_wide", binder->source->whole_cores ? 1 : 1 - smt_on },
		{ "system_wide", binder->source->system_wide },
		{ "has_pmem", 0 }, /* persistent memory then counts as DRAM */
		{ "num_cpus", known(platform->nr_cpus) },
		{ "num_cpus_online", known(platform->nr_cpus) },
		{ "num_cores", known(platform->nr_cores) },
		{ "num_dies", known(platform->nr_dies) },
		{ "num_packages", known(platform->nr_packages) },
		{ "system_tsc_freq", known(platform->tsc_hz) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(literals); i++)
		if (strcasecmp(literals[i].name, name) == 0)
			return program_constant(binder->program, literals[i].value);
	return program_absent(binder->program, arena_printf(&binder->arena, "#%s", name),
			      INPUT_UNKNOWN);
}

static int bind_operand(struct binder *binder, const struct metric *user, const struct term *term,
			struct error *err)
{
	const struct input_source *source = binder->source;
	struct program *program = binder->program;

	switch (term->kind) {
	case TERM_NAME:
		return bind_name(binder, user, term, err);
	case TERM_LITERAL:
		return bind_literal(binder, term->name);
	case TERM_HAS_EVENT:
		return program_constant(program, find(binder, term->name, -1) >= 0);
	case TERM_SOURCE_COUNT:
		return program_constant(
			program, source->nr_sources ?
					 known(source->nr_sources(source->context, term->name)) :
					 1);
	case TERM_REDUCE:
		return bind_reduce(binder, user, term, err);
	default:
		return program_constant(program, term->number);
	}
}

static int bind_text(struct binder *binder, const struct metric *user, const char *text,
		     struct expr *expr, struct error *err)
{
	const struct hyphen_rule hyphens = { is_name, binder };
	int *stack, step = 0;
	size_t height = 0;

	if (!expr->terms && expr_parse(text, &hyphens, &binder->arena, expr, err) < 0)
		return user ? metric_blame(&user->def, -EINVAL, err) : -EINVAL;
	stack = mem_alloc(expr->nr + 2, sizeof(int));
	for (size_t i = 0; i < expr->nr && step >= 0; i++) {
		const struct term *term = &expr->terms[i];

		if (term->kind == TERM_OPERATOR) {
			height -= op_arity(term->op);
			step = program_apply(binder->program, term->op, stack[height],
					     stack[height + 1], stack[height + 2]);
		} else {
			step = bind_operand(binder, user, term, err);
		}
		stack[height++] = step;
		if (binder->program->steps.nr > MAX_STEPS)
			step = error_set(
				err, -E2BIG,
				"the formulas are over the limit of %d operations; pick some with -M",
				MAX_STEPS);
	}
	free(stack);
	return step;
}

static int bind_definition(struct binder *binder, const struct metric *metric, struct memo *memo,
			   struct error *err)
{
	const struct definition *def = &metric->def;
	int step = def->formula ? bind_text(binder, metric, def->formula, &memo->formula, err) :
				  program_absent(binder->program, def->name, INPUT_ABSENT);
	int fallback;

	/* A file may hold the metric itself, as rocprof's do. A bare helper declares a counter. */
	if (step >= 0 && program_is_absent(binder->program, step) &&
	    metric->origin == ORIGIN_USER && find(binder, def->name, -1) >= 0)
		return bind_event(binder, def->name, -1);
	if (step < 0 || !def->fallback)
		return step;
	fallback = bind_text(binder, metric, def->fallback, &memo->fallback, err);
	return fallback < 0 ? fallback :
			      program_apply(binder->program, OP_FALLBACK, step, fallback, 0);
}

int bind_metric(struct binder *binder, const struct metric *metric, struct error *err)
{
	struct memo *memo = &binder->memos[metric->index];

	if (memo->generation == binder->generation)
		return memo->step;
	if (memo->in_progress) {
		error_write(err, "its formula leads back to itself, in a cycle");
		return metric_blame(&metric->def, -ELOOP, err);
	}
	if (binder->depth == MAX_DEPTH) {
		error_write(err, "metrics use each other more than %d deep", MAX_DEPTH);
		return metric_blame(&metric->def, -ELOOP, err);
	}
	memo->in_progress = true;
	binder->depth++;
	memo->step = bind_definition(binder, metric, memo, err);
	binder->depth--;
	memo->in_progress = false;
	if (memo->step >= 0)
		memo->generation = binder->generation;
	return memo->step;
}

int bind_formula(struct binder *binder, const char *formula, struct error *err)
{
	struct expr expr = { 0 };

	return bind_text(binder, NULL, formula, &expr, err);
}

bool bind_is_faulty(const struct binder *binder, const struct metric *metric, int step)
{
	return metric->origin == ORIGIN_USER && program_is_absent(binder->program, step) &&
	       binder->program->steps.at[step].operands[0] != INPUT_ABSENT;
}

int bind_explain(const struct binder *binder, const struct metric *metric, int step,
		 struct error *err)
{
	const struct step *absent = &binder->program->steps.at[step];

	if (absent->operands[0] == INPUT_TOO_FEW)
		error_write(err, "%s", absent->name);
	else if (absent->operands[0] == INPUT_UNKNOWN)
		error_write(err, "no counter, event or metric here is called '%s'", absent->name);
	else
		error_write(err, "it needs %s, which was not counted", absent->name);
	return metric_blame(&metric->def, -ENOENT, err);
}
