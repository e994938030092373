/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/health.h"

#include <math.h>

/* A task cannot run this long without a cycle or an instruction. */
#define DEAD_AFTER_NS 1e5
/* Cycles a second that interrupts and timers account for: on each CPU, and at least and at most in
 * all. */
#define IDLE_PER_CPU 5e6
#define IDLE_LEAST 5e7
#define IDLE_MOST 5e8
#define FEW_TURNS 3
#define STARVED_AFTER_NS 1e9
#define MINOR_SHARE 0.05
#define UNLIKE_PASSES 0.02

void warnings_add(struct warnings *warnings, const char *text)
{
	vec_each(warning, &warnings->all)
		if (strcmp(*warning, text) == 0)
			return;
	vec_add(&warnings->all, arena_strdup(&warnings->arena, text));
}

/* A thread may stay in the kernel for long, and most never run a guest. */
static bool stayed_zero(const struct estimates *estimates, int figure)
{
	unsigned exclude;

	if (figure < 0)
		return false;
	exclude = estimates->figures->all.at[figure].first->encoding.exclude;
	if (exclude & (EXCLUDE_USER | EXCLUDE_HOST) ||
	    (exclude & EXCLUDE_KERNEL && *estimates->scope->name))
		return false;
	return estimates->of_figure[figure].value == 0 &&
	       estimates->of_figure[figure].running_ns > DEAD_AFTER_NS;
}

void health_check_dead(const struct view *view, struct estimates *estimates,
		       struct warnings *warnings)
{
	const struct figures *figures = estimates->figures;

	if (figures->recording->system_wide || figures->recording->prescaled ||
	    !(stayed_zero(estimates, view->cycles_figure) ||
	      stayed_zero(estimates, view->instructions_figure)))
		return;
	vec_each(figure, &figures->all) {
		struct estimate *estimate = &estimates->of_figure[figure - figures->all.at];

		if (figure->on_core && figure->core == view->core->type && estimate->value == 0) {
			estimate->value = estimate->input = NAN;
			estimate->status = STATUS_NOT_COUNTED;
		}
	}
	estimates->dead = true;
	warnings_add(
		warnings,
		"the PMU is dead: its counters open but stay 0 while the program runs, as under some hypervisors. Their figures are withheld; cpuperf doctor says more.");
}

bool health_is_idle(const struct view *view, const struct estimates *estimates, double cycles)
{
	const struct recording *recording = estimates->figures->recording;
	double cpu_ns = estimates->core_ns[view->core->type];
	double wall_ns =
		view->duration_figure < 0 ? NAN : estimates->of_figure[view->duration_figure].input;

	if (!recording->system_wide || recording->prescaled)
		return false;
	if (!(wall_ns > 0))
		wall_ns = cpu_ns;
	return cycles / wall_ns * 1e9 <
	       fmin(IDLE_MOST, fmax(IDLE_LEAST, IDLE_PER_CPU * cpu_ns / wall_ns));
}

bool health_slept(const struct estimates *estimates)
{
	const struct figures *figures = estimates->figures;
	bool counted = false;

	vec_each(figure, &figures->all) {
		if (figure->on_core && estimates->ran[figure->core])
			return false;
		counted |= figure->on_core &&
			   estimates->of_figure[figure - figures->all.at].status == STATUS_OK;
	}
	return counted;
}

bool health_tree_is_blank(const struct view *view, const struct estimates *estimates)
{
	size_t first = SIZE_MAX;
	bool several = false;

	vec_each(figure, &view->tree_figures) {
		long double value = estimates->of_figure[*figure].value;

		if (value > 0)
			return false;
		if (value == 0 && first == SIZE_MAX)
			first = *figure;
		several |= value == 0 && *figure != first;
	}
	return several;
}

static void check_turns(const struct estimates *estimates, enum core_type type,
			struct warnings *warnings)
{
	const struct figures *figures = estimates->figures;
	const char *too_short =
		figures->recording->command.nr ?
			"the run was too short for the groups of events to take turns. Add --no-multiplex to run the command once for each group, or give it more work." :
			"too little ran for the groups of events to take turns. Measure for longer, or ask for fewer events or levels.";

	vec_each(figure, &figures->all) {
		const struct estimate *estimate = &estimates->of_figure[figure - figures->all.at];
		bool missed = estimate->status == STATUS_NOT_COUNTED && estimate->running == 0;

		if (!figure->on_core || figure->first->hidden || figure->core != type)
			continue;
		if (missed && estimate->eligible_ns > STARVED_AFTER_NS)
			warnings_add(
				warnings,
				"some events never got a counter, so what needs them is withheld. Another program may hold the counters; cpuperf doctor says more.");
		else if (figures->nr_passes == 1 &&
			 (missed || (estimate->status == STATUS_SCALED &&
				     estimate->turns < FEW_TURNS && estimate->running < 90)))
			warnings_add(warnings, too_short);
	}
}

static void check_passes(const struct view *views, unsigned nr_views,
			 const struct estimates *estimates, struct warnings *warnings)
{
	const struct figures *figures = estimates->figures;
	double *work = mem_alloc(figures->nr_passes, sizeof(double)), least = INFINITY, most = 0;

	for (const struct view *view = views; view < views + nr_views; view++) {
		if (view->instructions_figure < 0)
			continue;
		vec_each(counter, &figures->all.at[view->instructions_figure].counters) {
			const struct reading *reading = estimates_reading(estimates, *counter);

			work[figures->recording->counters.at[*counter].pass] +=
				reading ? (double)reading->count : NAN;
		}
	}
	for (unsigned pass = 0; pass < figures->nr_passes; pass++) {
		least = work[pass] > 0 ? fmin(least, work[pass]) : least;
		most = fmax(most, work[pass]);
	}
	if (most > least * (1 + UNLIKE_PASSES))
		warnings_add(
			warnings,
			arena_printf(
				&warnings->arena,
				"the passes did different work: one ran %.1f%% more instructions than another, so figures from different passes may not agree. Make the runs alike, or leave out --no-multiplex.",
				100 * (most / least - 1)));
	free(work);
}

void health_check_run(const struct view *views, const struct section *section,
		      const struct estimates *estimates, struct warnings *warnings)
{
	const struct recording *recording = estimates->figures->recording;
	unsigned nr_views = section->nr_cores;

	if (recording->prescaled || estimates->dead)
		return;
	for (const struct core_result *core = section->cores; core < section->cores + nr_views;
	     core++)
		if (!(core->time_share < MINOR_SHARE) &&
		    !health_is_idle(&views[core - section->cores], estimates, core->cycles))
			check_turns(estimates, core->core->type, warnings);
	if (estimates->figures->nr_passes > 1 && recording->selection.each_core)
		for (unsigned i = 0; i < nr_views; i++)
			check_passes(&views[i], 1, estimates, warnings);
	else if (estimates->figures->nr_passes > 1)
		check_passes(views, nr_views, estimates, warnings);
}
