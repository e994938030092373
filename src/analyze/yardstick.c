/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/yardstick.h"

#include <fnmatch.h>
#include <math.h>

#include "model/bind.h"

static int figure_named(struct yardsticks *yardsticks, const char *name)
{
	yardsticks->query.name = name;
	return figures_find(yardsticks->figures, &yardsticks->query);
}

/* An event that one group alone holds says nothing of how that group differs from the others. */
static int find(void *context, const char *name, int instance)
{
	struct yardsticks *yardsticks = context;
	int figure = figure_named(yardsticks, name);

	if (figure >= 0 && figure != yardsticks->cycles &&
	    yardsticks->figures->all.at[figure].counters.nr == 1)
		return INPUT_ABSENT;
	return figure;
}

static bool matches(const char *patterns, const char *name)
{
	char pattern[64], event[128];

	*stpncpy(event, name, sizeof(event) - 1) = '\0';
	event[strcspn(event, ":")] = '\0';
	for (const char *at = patterns; *at; at += strspn(at, ", ")) {
		size_t length = strcspn(at, ", ");

		*stpncpy(pattern, at, length < sizeof(pattern) ? length : 0) = '\0';
		if (fnmatch(pattern, event, FNM_CASEFOLD) == 0)
			return true;
		at += length;
	}
	return false;
}

static const char *setting_for(const struct model *model, const char *keyword, const char *event)
{
	const setting_list *settings = model_settings(model);

	for (size_t i = settings->nr; i-- > 0;)
		if (strcmp(settings->at[i].keyword, keyword) == 0 &&
		    matches(settings->at[i].name, event))
			return settings->at[i].value;
	return "1";
}

static size_t add_yardstick(struct yardsticks *yardsticks, struct binder *binder,
			    const char *formula)
{
	struct yardstick added = { .formula = formula };
	struct error ignored;

	vec_each(yardstick, &yardsticks->all)
		if (strcmp(yardstick->formula, formula) == 0)
			return (size_t)(yardstick - yardsticks->all.at);
	added.step = bind_formula(binder, formula, &ignored);
	if (added.step < 0 || program_is_absent(&yardsticks->program, added.step))
		added.step = program_constant(&yardsticks->program, yardsticks->all.nr ? NAN : 1);
	program_inputs(&yardsticks->program, added.step, &yardsticks->inputs);

	vec_each(yardstick, &yardsticks->all)
		if (yardstick->step == added.step)
			return (size_t)(yardstick - yardsticks->all.at);
	vec_add(&yardsticks->all, added);
	return yardsticks->all.nr - 1;
}

static size_t add_group(struct yardsticks *yardsticks, size_t counter)
{
	int number = yardsticks->figures->recording->counters.at[counter].group;

	vec_each(group, &yardsticks->groups)
		if (*group == number)
			return (size_t)(group - yardsticks->groups.at);
	vec_add(&yardsticks->groups, number);
	return yardsticks->groups.nr - 1;
}

static bool is_subject(const struct figure *figure, const struct core *core)
{
	return figure->on_core && figure->core == core->type && !figure->first->is_clock;
}

static void add_subjects(struct yardsticks *yardsticks, struct binder *binder,
			 const struct model *model)
{
	const struct figures *figures = yardsticks->figures;
	long paced[] = { yardsticks->cycles, figure_named(yardsticks, "ref-cycles"),
			 yardsticks->slots };

	vec_each(figure, &figures->all) {
		struct subject subject = { .figure = (size_t)(figure - figures->all.at) };

		if (!is_subject(figure, yardsticks->query.core) ||
		    figure->exclude != yardsticks->query.exclude)
			continue;
		for (size_t i = figure->counters.nr; i-- > 0;)
			subject.group = add_group(yardsticks, figure->counters.at[i]);
		for (size_t i = 0; i < ARRAY_SIZE(paced); i++)
			subject.paced |= paced[i] == (long)subject.figure;
		if (figure->counters.nr == 1 && !subject.paced)
			subject.yardstick =
				add_yardstick(yardsticks, binder,
					      setting_for(model, "yardstick", figure->first->name));
		subject.looseness = strtod(setting_for(model, "loose", figure->first->name), NULL);
		vec_add(&yardsticks->subjects, subject);
	}
}

/* Yardsticks are sums, so a fraction's weight is their value when it is 1 and all else is 0. */
static void count_roundings(struct yardsticks *yardsticks)
{
	vec_each(subject, &yardsticks->subjects) {
		double *input = &yardsticks->input_values[subject->figure].lanes[0];

		if (!yardsticks->figures->all.at[subject->figure].is_fraction)
			continue;
		*input = 1;
		program_run(&yardsticks->program, yardsticks->input_values, yardsticks->values,
			    false);
		*input = 0;
		vec_each(yardstick, &yardsticks->all)
			yardstick->roundings +=
				pow(yardsticks->values[yardstick->step].lanes[0], 2);
	}
}

struct yardsticks *yardsticks_new(struct figures *figures, const struct core *core,
				  const struct model *model)
{
	struct input_source source = { .find = find, .platform = &figures->recording->platform };
	const struct figure *carried = NULL;
	struct yardsticks *yardsticks;
	struct binder *binder;
	step_list wanted = { 0 };

	vec_each(figure, &figures->all)
		if (!carried && is_subject(figure, core) && figure->counters.nr > 1)
			carried = figure;
	if (!carried || figures->recording->prescaled)
		return NULL;
	source.context = yardsticks = mem_alloc(1, sizeof(*yardsticks));
	yardsticks->figures = figures;
	yardsticks->query =
		(struct figure_query){ .core = core, .exclude = carried->exclude, .group = -1 };
	yardsticks->steady = !figures->recording->system_wide && !(carried->exclude & EXCLUDE_USER);
	yardsticks->kernel_time =
		carried->exclude == EXCLUDE_KERNEL ? figure_named(yardsticks, "system_time") : -1;
	yardsticks->cycles = figure_named(yardsticks, "cycles");
	yardsticks->slots = figure_named(yardsticks, "slots");
	binder = binder_new(model, &source, &yardsticks->program);
	add_yardstick(yardsticks, binder, setting_for(model, "yardstick", ""));
	add_subjects(yardsticks, binder, model);
	binder_free(binder);

	vec_each(yardstick, &yardsticks->all)
		vec_add(&wanted, yardstick->step);
	program_schedule(&yardsticks->program, &wanted);
	vec_free(&wanted);
	yardsticks->input_values = mem_alloc(figures->all.nr, sizeof(struct value));
	yardsticks->values = mem_alloc(yardsticks->program.steps.nr, sizeof(struct value));
	yardsticks->seen =
		mem_alloc((yardsticks->groups.nr + 1) * yardsticks->all.nr, sizeof(double));
	count_roundings(yardsticks);
	return yardsticks;
}

void yardsticks_free(struct yardsticks *yardsticks)
{
	if (!yardsticks)
		return;
	program_free(&yardsticks->program);
	vec_free(&yardsticks->all);
	vec_free(&yardsticks->subjects);
	vec_free(&yardsticks->groups);
	vec_free(&yardsticks->inputs);
	free(yardsticks->input_values);
	free(yardsticks->values);
	free(yardsticks->seen);
	free(yardsticks);
}
