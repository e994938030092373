/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/view.h"

#include <stdio.h>

#include "model/bind.h"

#define FEW_OMISSIONS 3
#define MAX_OMISSIONS 20

struct compiler {
	struct view *view;
	struct figures *figures;
	const struct counts *counts;
	struct binder *binder;
	struct figure_query context;
	bool apportions; /* what the task did on any core type is shared out among them */
	bool said_more;
	struct strmap inputs;
	VEC(unsigned) modes; /* the privilege levels that this core's events were counted in */
	struct error *err;
};

static int input_for(struct compiler *compiler, struct source source)
{
	struct view *view = compiler->view;
	char key[64];
	long input;

	snprintf(key, sizeof(key), "%d %zu %zu", source.kind, source.figure, source.index);
	input = strmap_find(&compiler->inputs, key);
	if (input < 0) {
		strmap_put(&compiler->inputs, key, input = (long)view->sources.nr);
		vec_add(&view->sources, source);
		view->uses_cpus |= source.kind == FROM_CPU;
	}
	return (int)input;
}

static int find_figure(struct compiler *compiler, const char *name, int group)
{
	struct figure_query query = compiler->context;

	query.name = name;
	query.group = group;
	return figures_find(compiler->figures, &query);
}

/* Whether the scope is a CPU, or a set of them that was counted as one. */
static bool is_place(const char *name)
{
	static const char *const kinds[] = { "cpu:", "core:",	"cluster:", "cache:",
					     "die:", "socket:", "node:" };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (strncmp(name, kinds[i], strlen(kinds[i])) == 0)
			return !strchr(name, '/');
	return false;
}

/* The scope of the n-th CPU that has the figure; past the last, minus how many there are, minus 1.
 */
static long nth_cpu(const struct compiler *compiler, const struct figure *figure, long n)
{
	size_t counter = figure->counters.at[0];
	long seen = 0;

	vec_each(scope, &compiler->counts->scopes)
		if (is_place(scope->name) && counter < scope->readings.nr &&
		    scope->readings.at[counter].present && seen++ == n)
			return scope - compiler->counts->scopes.at;
	return -seen - 1;
}

static int find_instance(struct compiler *compiler, size_t index, int instance)
{
	const struct figure *figure = &compiler->figures->all.at[index];
	long scope;

	vec_each(counter, &figure->counters)
		if (compiler->figures->recording->counters.at[*counter].instance == instance + 1)
			return input_for(compiler,
					 (struct source){ FROM_COUNTER, index, *counter });
	scope = figure->nr_instances ? -1 : nth_cpu(compiler, figure, instance);
	return scope < 0 ? INPUT_TOO_FEW :
			   input_for(compiler, (struct source){ FROM_CPU, index, (size_t)scope });
}

static int find_core_time(struct compiler *compiler)
{
	const struct recording *recording = compiler->figures->recording;
	int figure = find_figure(compiler, "task-clock", -1);

	if (recording->system_wide)
		return INPUT_ABSENT;
	if (recording->selection.mode != MODE_IMPORT)
		return input_for(compiler, (struct source){ .kind = FROM_CORE_TIME });
	/* perf scales each core type's counts up to all of the task's time. */
	if (figure < 0 || (compiler->figures->cpu->nr_cores > 1 && !recording->inflated))
		return INPUT_ABSENT;
	return input_for(compiler, (struct source){ FROM_TASK_CLOCK, (size_t)figure, 0 });
}

/* Whether it grows while the task runs, on whichever core type. */
static bool is_of_task(const struct figure *figure)
{
	static const char *const pmus[] = { "software", "tracepoint" };
	static const char *const times[] = { "user_time", "system_time" };
	const struct counter *counter = figure->first;

	return figure->core == CORE_ANY && counter->pmu &&
	       (kind_by_name(pmus, ARRAY_SIZE(pmus), counter->pmu) >= 0 ||
		kind_by_name(times, ARRAY_SIZE(times), counter->name) >= 0);
}

static int find(void *context, const char *name, int instance)
{
	struct compiler *compiler = context;
	int group = compiler->context.group;
	int index = group >= 0 && instance < 0 ? find_figure(compiler, name, group) : -1;

	if (strcmp(name, CORE_TIME) == 0)
		return find_core_time(compiler);
	if (index >= 0 && compiler->figures->all.at[index].on_core)
		return input_for(
			compiler,
			(struct source){ FROM_COUNTER, (size_t)index,
					 (size_t)figure_counter_in(
						 compiler->figures,
						 &compiler->figures->all.at[index], group) });
	index = find_figure(compiler, name, -1);
	if (index < 0)
		return index;
	if (instance >= 0)
		return find_instance(compiler, (size_t)index, instance);
	if (compiler->apportions && is_of_task(&compiler->figures->all.at[index]))
		return input_for(compiler, (struct source){ FROM_SHARE, (size_t)index, 0 });
	return input_for(compiler, (struct source){ FROM_FIGURE, (size_t)index, 0 });
}

static unsigned nr_instances(void *context, const char *name)
{
	struct compiler *compiler = context;
	int index = find_figure(compiler, name, -1);
	const struct figure *figure = index < 0 ? NULL : &compiler->figures->all.at[index];

	if (!figure)
		return 0;
	return figure->nr_instances ? figure->nr_instances :
				      (unsigned)(-nth_cpu(compiler, figure, -1) - 1);
}

static unsigned nr_sources(void *context, const char *name)
{
	struct compiler *compiler = context;
	int index = find_figure(compiler, name, -1);
	unsigned nr = 0;

	for (size_t i = 0; index >= 0 && i < compiler->figures->all.at[index].counters.nr; i++)
		nr += !compiler->figures
			       ->same_part[compiler->figures->all.at[index].counters.at[i]];
	return nr;
}

static void set_context(struct compiler *compiler, unsigned exclude, int group)
{
	if (compiler->context.exclude != exclude || compiler->context.group != group)
		binder_forget(compiler->binder);
	compiler->context.exclude = exclude;
	compiler->context.group = group;
}

static const struct figure *figure_of(const struct compiler *compiler, int input)
{
	const struct source *source = &compiler->view->sources.at[input];

	return source->kind >= FROM_CORE_TIME ? NULL : &compiler->figures->all.at[source->figure];
}

/* The first group that holds the most of a formula's events, if any holds two; else -1. */
static int best_group(const struct compiler *compiler, const step_list *inputs)
{
	const struct figures *figures = compiler->figures;
	unsigned most = 1;
	int best = -1;

	vec_each(input, inputs) {
		const struct figure *figure = figure_of(compiler, *input);

		for (size_t i = 0; figure && figure->on_core && i < figure->counters.nr; i++) {
			int group = figures->recording->counters.at[figure->counters.at[i]].group;
			unsigned held = 0;

			vec_each(other, inputs)
				held += figure_of(compiler, *other) &&
					figure_counter_in(figures, figure_of(compiler, *other),
							  group) >= 0;
			if (group >= 0 && (held > most || (held == most && group < best))) {
				most = held;
				best = group;
			}
		}
	}
	return best;
}

/* One core type's instructions over the faults on all of them would mix core types. */
static int bind_apportioned(struct compiler *compiler, const struct metric *metric)
{
	int step;

	compiler->apportions = true;
	binder_forget(compiler->binder);
	step = bind_metric(compiler->binder, metric, compiler->err);
	compiler->apportions = false;
	binder_forget(compiler->binder);
	return step;
}

/*
 * A formula never mixes privilege levels. Another tool's groups have no yardsticks, so there a
 * formula takes the copies of one group, which saw the same part of the run.
 */
static int bind_output(struct compiler *compiler, struct output *output)
{
	const struct program *program = &compiler->view->program;
	const struct recording *recording = compiler->figures->recording;
	bool of_core = false, of_task = false;
	step_list inputs = { 0 };

	vec_each(mode, &compiler->modes) {
		set_context(compiler, *mode, -1);
		output->step = bind_metric(compiler->binder, output->metric, compiler->err);
		if (output->step < 0)
			return output->step;
		if (!program_is_absent(program, output->step))
			break;
	}
	program_inputs(program, output->step, &inputs);
	output->shared = output->metric->def.kind != DEFINITION_NODE &&
			 !program_is_absent(program, output->step);
	vec_each(input, &inputs) {
		const struct figure *figure = figure_of(compiler, *input);
		const struct view *view = compiler->view;
		long index = figure ? figure - compiler->figures->all.at : -1;

		output->shared &= figure && !figure->on_core && figure->core == CORE_ANY;
		of_core |= !figure || figure->on_core;
		of_task |= figure && is_of_task(figure);
		if (output->metric->level == 1 && figure && figure->on_core &&
		    index != view->cycles_figure && index != view->instructions_figure)
			vec_add(&compiler->view->tree_figures, (size_t)index);
	}
	if (of_core && of_task && compiler->figures->cpu->nr_cores > 1 &&
	    output->metric->origin == ORIGIN_USER && !recording->system_wide &&
	    recording->selection.mode != MODE_IMPORT) {
		output->step = bind_apportioned(compiler, output->metric);
	} else if (recording->prescaled && inputs.nr) {
		set_context(compiler, compiler->context.exclude, best_group(compiler, &inputs));
		output->step = bind_metric(compiler->binder, output->metric, compiler->err);
	}
	vec_free(&inputs);
	return output->step < 0 ? output->step : 0;
}

/* Decides between an error, a warning and silence for a metric that cannot be had. */
static int explain_absence(struct compiler *compiler, const struct output *output)
{
	const struct recording *recording = compiler->figures->recording;
	const struct metric *metric = output->metric;
	struct view *view = compiler->view;
	bool faulty = bind_is_faulty(compiler->binder, metric, output->step);
	bool named = output->want == WANT_BY_NAME;
	bool too_few = view->program.steps.at[output->step].operands[0] == INPUT_TOO_FEW;
	struct omission omission = { .metric = metric };

	/* rocprof's files use counters and constants that they never declare. */
	if (faulty && !named && !too_few && metric_in_group(metric, "rocprof"))
		return 0;
	/* After a live run, an error would lose the measurement. */
	if (faulty && recording->source &&
	    (named || too_few || compiler->figures->cpu->name ||
	     metric_in_group(metric, "declared")))
		return bind_explain(compiler->binder, metric, output->step, compiler->err);
	/* Without its CPU, nearly all of a vendor's file is unknown. */
	if (faulty && !named && !compiler->figures->cpu->name && recording->source &&
	    view->omissions.nr >= FEW_OMISSIONS) {
		error_write(&omission.why, "more metrics use unknown names; give --cpu");
		if (!compiler->said_more)
			vec_add(&view->omissions, omission);
		compiler->said_more = true;
	} else if ((faulty || named) && view->omissions.nr < MAX_OMISSIONS) {
		bind_explain(compiler->binder, metric, output->step, &omission.why);
		vec_add(&view->omissions, omission);
	}
	return 0;
}

/* In a file, a formula that its conditions cut down to a constant says only what is missing. */
static bool is_hollow(const struct compiler *compiler, const struct output *output)
{
	const char *formula = output->metric->def.formula;

	return compiler->figures->recording->selection.mode == MODE_IMPORT &&
	       output->want < WANT_ALWAYS &&
	       compiler->view->program.steps.at[output->step].op == OP_CONSTANT && formula &&
	       (strstr(formula, "has_event") || strchr(formula, '#'));
}

static int add_output(struct compiler *compiler, const struct metric *metric, enum want want)
{
	struct output output = { .metric = metric, .want = want, .threshold = -1 };
	int rc = bind_output(compiler, &output);

	if (rc < 0 || is_hollow(compiler, &output))
		return rc;
	if (program_is_absent(&compiler->view->program, output.step)) {
		rc = explain_absence(compiler, &output);
		if (rc < 0 || want < WANT_ALWAYS)
			return rc;
	} else if (metric->def.kind == DEFINITION_NODE && metric->def.threshold) {
		set_context(compiler, compiler->context.exclude, -1);
		output.threshold =
			bind_formula(compiler->binder, metric->def.threshold, compiler->err);
		if (output.threshold < 0)
			return metric_blame(&metric->def, output.threshold, compiler->err);
	}
	vec_add(&compiler->view->outputs, output);
	return 0;
}

static void find_modes(struct compiler *compiler)
{
	unsigned seen = 0;

	vec_each(figure, &compiler->figures->all)
		if (figure->on_core && figure->core == compiler->view->core->type)
			seen |= 1U << figure->exclude;
	for (unsigned i = 0; i <= PRIVILEGE_BITS; i++) {
		/* What the run as a whole asked for comes first; then user mode before kernel mode.
		 */
		static const unsigned order[] = { 0, EXCLUDE_KERNEL, EXCLUDE_USER, PRIVILEGE_BITS };
		unsigned mode = order[i] ^
				(compiler->figures->recording->selection.exclude & PRIVILEGE_BITS);

		if (seen & 1U << mode)
			vec_add(&compiler->modes, mode);
	}
	if (!compiler->modes.nr)
		vec_add(&compiler->modes, 0U);
}

static int bind_basics(struct compiler *compiler)
{
	struct view *view = compiler->view;
	const char *check = model_setting(view->model, "check", "");

	set_context(compiler, compiler->modes.at[0], -1);
	view->cycles_figure = find_figure(compiler, "cycles", -1);
	view->instructions_figure = find_figure(compiler, "instructions", -1);
	view->duration_figure = find_figure(compiler, "duration_time", -1);
	view->cycles = bind_formula(compiler->binder, "core_cycles", compiler->err);
	view->check = bind_formula(compiler->binder, check ? check : "1", compiler->err);
	return view->cycles < 0 ? view->cycles : view->check < 0 ? view->check : 0;
}

static void schedule(struct view *view)
{
	step_list wanted = { 0 };

	vec_add(&wanted, view->cycles);
	vec_add(&wanted, view->check);
	vec_each(output, &view->outputs) {
		vec_add(&wanted, output->step);
		if (output->threshold >= 0)
			vec_add(&wanted, output->threshold);
	}
	program_schedule(&view->program, &wanted);
	vec_free(&wanted);
}

int view_compile(struct view *view, const struct core *core, struct model *model,
		 struct figures *figures, const struct counts *counts, struct error *err)
{
	const struct recording *recording = figures->recording;
	struct compiler compiler = { .view = view,
				     .figures = figures,
				     .counts = counts,
				     .context = { .core = core, .group = -1 },
				     .err = err };
	const struct input_source source = {
		.find = find,
		.nr_instances = nr_instances,
		.nr_sources = nr_sources,
		.context = &compiler,
		.platform = &recording->platform,
		.system_wide = recording->system_wide,
		.whole_cores = recording->system_wide && recording->selection.mode == MODE_IMPORT,
	};
	enum want *wants = wanted_metrics(model, &recording->selection);
	int rc;

	*view = (struct view){ .core = core, .model = model };
	view->missing =
		recording->selection.mode == MODE_IMPORT || recording->selection.afterwards ?
			STATUS_NOT_COUNTED :
			STATUS_NOT_SUPPORTED;
	compiler.binder = binder_new(model, &source, &view->program);
	find_modes(&compiler);
	vec_each(figure, &figures->all)
		view->has_events |= figure->on_core && figure->core == core->type;
	rc = bind_basics(&compiler);
	for (size_t i = 0; i < model_size(model) && rc == 0; i++) {
		const struct metric *metric = model_metric(model, i);
		/* Without any of the core's events, only level 0 and the user's own can come out.
		 */
		bool hopeless =
			!view->has_events && wants[i] < WANT_COUNTED &&
			metric->origin != ORIGIN_USER &&
			(metric->def.kind == DEFINITION_NODE || metric_in_group(metric, "rates") ||
			 metric_in_group(metric, "ports"));

		if (wants[i] != WANT_NOT && !hopeless)
			rc = add_output(&compiler, metric, wants[i]);
	}
	if (rc == 0)
		schedule(view);
	binder_free(compiler.binder);
	strmap_free(&compiler.inputs);
	vec_free(&compiler.modes);
	free(wants);
	return rc;
}

void view_free(struct view *view)
{
	program_free(&view->program);
	vec_free(&view->sources);
	vec_free(&view->outputs);
	vec_free(&view->tree_figures);
	vec_free(&view->omissions);
}
