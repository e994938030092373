/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/analysis.h"

#include <math.h>

#include "analyze/health.h"
#include "analyze/outputs.h"
#include "analyze/rescale.h"
#include "analyze/verdict.h"

/* One core type at work. */
struct engine {
	struct evaluation evaluation;
	struct yardsticks *yardsticks;
};

/* What a verdict needs once the rows have stopped moving. */
struct pending {
	size_t first_row, first_node[MAX_CORES + 1];
	bool implausible[MAX_CORES];
};

struct analysis {
	const struct recording *recording;
	struct cpu cpu;
	struct model_set models;

	bool compiled;
	size_t nr_counters, nr_scopes; /* that it was compiled for */
	struct figures figures;
	struct estimates estimates;
	struct view views[MAX_CORES];
	struct engine engines[MAX_CORES];
	size_t nr_ids;

	row_list rows;
	VEC(struct section) sections;
	VEC(struct pending) pending;
	struct warnings warnings;
	struct results results;
	long double profile_totals[NR_CORE_TYPES];
};

/* Counts that name no core type, as from old perf, are of a mixture that no model describes. */
static bool is_mixture(const struct recording *recording, const struct cpu *cpu)
{
	if (cpu->nr_cores == 1 || recording->selection.mode != MODE_IMPORT ||
	    recording->selection.core != CORE_ANY)
		return false;
	vec_each(counter, &recording->counters)
		if (counter->core != CORE_ANY)
			return false;
	return recording->counters.nr > 0;
}

/* Software events alone need no core's model, which is much of the cost of starting. */
static bool is_software_only(const struct recording *recording)
{
	vec_each(counter, &recording->counters)
		if (!counter->pmu ||
		    (strcmp(counter->pmu, "software") != 0 && strcmp(counter->pmu, TOOL_PMU) != 0))
			return false;
	return recording->counters.nr && wanted_only_events(&recording->selection);
}

int analysis_new(struct analysis **out, const struct recording *recording, struct error *err)
{
	struct analysis *analysis = mem_alloc(1, sizeof(*analysis));
	int rc;

	analysis->recording = recording;
	cpu_from_platform(&analysis->cpu, &recording->platform);
	if (is_mixture(recording, &analysis->cpu) || is_software_only(recording))
		cpu_from_platform(&analysis->cpu, &(struct platform){ 0 });
	rc = model_set_open(&analysis->models, &analysis->cpu, &recording->selection, err);
	if (rc < 0) {
		analysis_free(analysis);
		return rc;
	}
	*out = analysis;
	return 0;
}

static void discard_compiled(struct analysis *analysis)
{
	for (unsigned i = 0; i < MAX_CORES; i++) {
		evaluation_free(&analysis->engines[i].evaluation);
		yardsticks_free(analysis->engines[i].yardsticks);
		view_free(&analysis->views[i]);
		analysis->engines[i] = (struct engine){ 0 };
	}
	estimates_free(&analysis->estimates);
	figures_free(&analysis->figures);
	analysis->compiled = false;
}

void analysis_free(struct analysis *analysis)
{
	if (!analysis)
		return;
	discard_compiled(analysis);
	model_set_close(&analysis->models);
	vec_free(&analysis->rows);
	vec_free(&analysis->sections);
	vec_free(&analysis->pending);
	vec_free(&analysis->warnings.all);
	arena_free(&analysis->warnings.arena);
	free(analysis);
}

static const struct output *output_named(const struct view *view, const char *name)
{
	vec_each(output, &view->outputs)
		if (strcasecmp(output->metric->def.name, name) == 0 &&
		    !program_is_absent(&view->program, output->step))
			return output;
	return NULL;
}

/* On a hybrid CPU, a metric that only one core type can give needs no explanation. */
static void explain_omissions(struct analysis *analysis, const struct view *view)
{
	vec_each(omission, &view->omissions) {
		bool elsewhere = false;

		for (unsigned i = 0; i < analysis->models.nr; i++)
			elsewhere |= output_named(&analysis->views[i],
						  omission->metric->def.name) != NULL;
		if (!elsewhere)
			warnings_add(&analysis->warnings, omission->why.text);
	}
}

static int compile(struct analysis *analysis, const struct counts *counts, struct error *err)
{
	const struct model_set *set = &analysis->models;

	discard_compiled(analysis);
	figures_init(&analysis->figures, analysis->recording, &analysis->cpu);
	estimates_init(&analysis->estimates, &analysis->figures);
	analysis->nr_ids = tally_nr_ids(&analysis->figures);
	for (unsigned i = 0; i < set->nr; i++) {
		struct view *view = &analysis->views[i];
		struct engine *engine = &analysis->engines[i];
		int rc = view_compile(view, set->cores[i], set->models[i], &analysis->figures,
				      counts, err);

		if (rc < 0)
			return rc;
		evaluation_init(&engine->evaluation, view);
		engine->yardsticks =
			yardsticks_new(&analysis->figures, set->cores[i], set->models[i]);
		view->first_id = analysis->nr_ids;
		analysis->nr_ids += view->outputs.nr;
		/* The first core type gives the metrics that belong to none. */
		vec_each(output, &view->outputs)
			if (i > 0 && output->shared &&
			    output_named(&analysis->views[0], output->metric->def.name))
				output->want = WANT_NOT;
	}
	for (unsigned i = 0; i < set->nr; i++)
		explain_omissions(analysis, &analysis->views[i]);
	analysis->compiled = true;
	analysis->nr_counters = analysis->recording->counters.nr;
	analysis->nr_scopes = counts->scopes.nr;
	return 0;
}

static bool uses_cpus(const struct analysis *analysis)
{
	bool any = false;

	for (unsigned i = 0; i < analysis->models.nr; i++)
		any |= analysis->views[i].uses_cpus;
	return any;
}

static void estimate_scope(struct analysis *analysis, const struct scope *scope)
{
	estimates_take(&analysis->estimates, scope);
	for (unsigned i = 0; i < analysis->models.nr; i++) {
		rescale(analysis->engines[i].yardsticks, &analysis->estimates);
		health_check_dead(&analysis->views[i], &analysis->estimates, &analysis->warnings);
	}
}

/* Formulas over CPUs have a value for the total only. */
static void load_cpus(struct analysis *analysis, const struct counts *counts, bool is_total)
{
	for (unsigned i = 0; i < analysis->models.nr; i++)
		evaluation_load_cpu(&analysis->engines[i].evaluation, NULL, 0);
	for (size_t scope = 0; is_total && scope < counts->scopes.nr; scope++) {
		estimate_scope(analysis, &counts->scopes.at[scope]);
		for (unsigned i = 0; i < analysis->models.nr; i++)
			evaluation_load_cpu(&analysis->engines[i].evaluation, &analysis->estimates,
					    scope);
	}
}

/* Of the total's samples on each core type, which the first count gives. */
static void add_profile_shares(struct analysis *analysis, const struct scope *scope,
			       size_t first_row)
{
	size_t end = analysis->rows.nr;
	bool seen[NR_CORE_TYPES] = { false };

	for (size_t i = first_row; i < end; i++) {
		struct row row = analysis->rows.at[i];

		if (seen[row.core])
			continue;
		seen[row.core] = true;
		if (!*scope->name)
			analysis->profile_totals[row.core] = row.value;
		if (!(analysis->profile_totals[row.core] > 0))
			continue;
		row.value *= 100 / analysis->profile_totals[row.core];
		row.error = NAN;
		row.name = "share";
		row.unit = "%";
		row.kind = ROW_METRIC;
		row.is_total = false;
		row.id = analysis->nr_ids + row.core;
		vec_add(&analysis->rows, row);
	}
}

static struct core_result start_core(struct analysis *analysis, unsigned index,
				     const double *shares)
{
	const struct view *view = &analysis->views[index];
	struct evaluation *evaluation = &analysis->engines[index].evaluation;
	const struct estimates *estimates = &analysis->estimates;
	struct core_result core = {
		.core = view->core,
		.model = view->model,
		.ran = estimates->ran[view->core->type],
		.time_share = shares[view->core->type],
		.ipc = NAN,
	};

	evaluation_run(evaluation, estimates);
	core.cycles = evaluation->values[view->cycles].lanes[0];
	/* A user's tree may need none of the core's own events. */
	core.ran |= !view->has_events && index == 0 && model_depth(view->model) &&
		    model_metric(view->model, 0)->origin == ORIGIN_USER;
	return core;
}

static void add_section(struct analysis *analysis, const struct counts *counts,
			const struct scope *scope)
{
	struct section section = { .scope = scope, .nr_cores = analysis->models.nr };
	struct pending pending = { .first_row = analysis->rows.nr };
	const struct estimates *estimates = &analysis->estimates;
	double shares[NR_CORE_TYPES];

	if (uses_cpus(analysis))
		load_cpus(analysis, counts, !*scope->name);
	estimate_scope(analysis, scope);
	tally_counts(estimates, &analysis->rows);
	tally_time_shares(estimates, shares);
	if (analysis->recording->selection.mode == MODE_PROFILE)
		add_profile_shares(analysis, scope, pending.first_row);
	for (unsigned i = 0; i < section.nr_cores; i++) {
		section.cores[i] = start_core(analysis, i, shares);
		pending.implausible[i] = outputs_metrics(
			&analysis->rows, &analysis->engines[i].evaluation, &section.cores[i]);
	}
	for (unsigned i = 0; i < section.nr_cores; i++) {
		const struct view *view = &analysis->views[i];
		struct core_result *core = &section.cores[i];

		pending.first_node[i] = analysis->rows.nr;
		pending.implausible[i] |=
			analysis->engines[i].evaluation.values[view->check].lanes[0] == 0 ||
			health_tree_is_blank(view, estimates);
		if (core->ran)
			outputs_nodes(&analysis->rows, &analysis->engines[i].evaluation);
		if (analysis->rows.nr > pending.first_node[i] &&
		    health_is_idle(view, estimates, core->cycles)) {
			analysis->rows.nr = pending.first_node[i];
			core->verdict = VERDICT_IDLE;
		}
	}
	pending.first_node[section.nr_cores] = analysis->rows.nr;
	if (analysis->recording->selection.mode == MODE_TOPDOWN && health_slept(estimates))
		section.cores[0].verdict = VERDICT_IDLE;
	section.nr_rows = analysis->rows.nr - pending.first_row;
	if (!*scope->name && isnan(counts->time_s))
		health_check_run(analysis->views, &section, estimates, &analysis->warnings);
	vec_add(&analysis->sections, section);
	vec_add(&analysis->pending, pending);
}

int analysis_run(struct analysis *analysis, const struct counts *counts, struct results **results,
		 struct error *err)
{
	if (!analysis->compiled || analysis->nr_counters != analysis->recording->counters.nr ||
	    (uses_cpus(analysis) && analysis->nr_scopes != counts->scopes.nr)) {
		int rc = compile(analysis, counts, err);

		if (rc < 0)
			return rc;
	}
	analysis->rows.nr = analysis->sections.nr = analysis->pending.nr = 0;
	vec_reserve(&analysis->rows, 1);
	vec_each(scope, &counts->scopes)
		add_section(analysis, counts, scope);
	for (size_t i = 0; i < analysis->sections.nr; i++) {
		struct section *section = &analysis->sections.at[i];
		const struct pending *pending = &analysis->pending.at[i];

		section->rows = &analysis->rows.at[pending->first_row];
		for (unsigned core = 0; core < section->nr_cores; core++)
			verdict_judge(&section->cores[core],
				      &analysis->rows.at[pending->first_node[core]],
				      pending->first_node[core + 1] - pending->first_node[core],
				      pending->implausible[core]);
	}
	analysis->results = (struct results){
		.recording = analysis->recording,
		.counts = counts,
		.cpu = &analysis->cpu,
		.sections = analysis->sections.at,
		.nr_sections = analysis->sections.nr,
		.warnings = analysis->warnings.all.at,
		.nr_warnings = analysis->warnings.all.nr,
	};
	*results = &analysis->results;
	return 0;
}

const struct estimates *analysis_estimates(const struct analysis *analysis)
{
	return &analysis->estimates;
}
