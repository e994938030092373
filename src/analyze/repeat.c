/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/repeat.h"

#include <math.h>

#include "analyze/statistics.h"
#include "analyze/verdict.h"

#define TAILS 0.05

/* One scope's values over the runs, by row id. */
struct history {
	VEC(struct moments) rows;
	VEC(unsigned) nr_present; /* by counter: the runs that had a reading */
	unsigned nr_runs; /* that had the scope */
};

struct repeat {
	unsigned nr_runs;
	struct counts sum, mean;
	const struct recording *recording;
	VEC(struct history) histories; /* by the scope's place in `sum` */
};

struct repeat *repeat_new(void)
{
	struct repeat *repeat = mem_alloc(1, sizeof(*repeat));

	counts_init(&repeat->sum);
	counts_init(&repeat->mean);
	return repeat;
}

void repeat_free(struct repeat *repeat)
{
	if (!repeat)
		return;
	vec_each(history, &repeat->histories) {
		vec_free(&history->rows);
		vec_free(&history->nr_present);
	}
	vec_free(&repeat->histories);
	counts_free(&repeat->sum);
	counts_free(&repeat->mean);
	free(repeat);
}

static struct history *history_of(struct repeat *repeat, const struct scope *scope)
{
	const struct scope *summed = counts_scope(&repeat->sum, scope->name, scope->label);
	size_t place = (size_t)(summed - repeat->sum.scopes.at);

	while (repeat->histories.nr <= place)
		vec_add(&repeat->histories, (struct history){ 0 });
	return &repeat->histories.at[place];
}

static struct moments *moments_of(struct history *history, const struct row *row)
{
	while (history->rows.nr <= row->id)
		vec_add(&history->rows, (struct moments){ 0 });
	return &history->rows.at[row->id];
}

/* Peaks are summed like the rest, which counts_add() alone would not do: their mean is wanted. */
static void add_counts(struct repeat *repeat, const struct results *run)
{
	vec_each(from, &run->counts->scopes) {
		struct history *history = history_of(repeat, from);
		struct scope *to = &repeat->sum.scopes.at[history - repeat->histories.at];

		history->nr_runs++;
		to->nr_cpus = from->nr_cpus;
		for (size_t i = 0; i < from->readings.nr; i++) {
			const struct reading *part = &from->readings.at[i];
			struct reading *sum = scope_reading(to, i);

			if (!part->present)
				continue;
			while (history->nr_present.nr <= i)
				vec_add(&history->nr_present, 0);
			history->nr_present.at[i]++;
			sum->present = true;
			sum->count += part->count;
			sum->enabled_ns += part->enabled_ns;
			sum->running_ns += part->running_ns;
			if (sum->status < part->status)
				sum->status = part->status;
		}
	}
}

void repeat_add(struct repeat *repeat, const struct results *run)
{
	repeat->nr_runs++;
	repeat->recording = run->recording;
	add_counts(repeat, run);
	for (size_t i = 0; i < run->nr_sections; i++) {
		const struct section *section = &run->sections[i];
		struct history *history = history_of(repeat, section->scope);

		for (const struct row *row = section->rows; row < section->rows + section->nr_rows;
		     row++)
			if (!isnan(row->value))
				moments_add(moments_of(history, row), row->value);
	}
}

static void find_mean_counts(struct repeat *repeat)
{
	counts_clear(&repeat->mean);
	counts_add(&repeat->mean, &repeat->sum, repeat->recording);
	vec_each(scope, &repeat->mean.scopes) {
		const struct history *history = history_of(repeat, scope);

		for (size_t i = 0; i < scope->readings.nr; i++) {
			struct reading *reading = &scope->readings.at[i];
			const char *pmu = repeat->recording->counters.at[i].pmu;

			/* A time or a peak that some runs could not take is not 0 in those. */
			if (reading->present && pmu && strcmp(pmu, TOOL_PMU) == 0 &&
			    history->nr_present.at[i] < history->nr_runs)
				*reading = (struct reading){ 0 };
			reading->count /= repeat->nr_runs;
			reading->enabled_ns /= repeat->nr_runs;
			reading->running_ns /= repeat->nr_runs;
		}
	}
}

/* Nearly all rows were known in every run, so one critical value serves most of them. */
struct critical {
	size_t nr;
	double t;
};

static void add_interval(struct row *row, const struct moments *moments, struct critical *critical)
{
	if (isnan(row->value) || moments->nr < 2)
		return;
	if (critical->nr != moments->nr)
		*critical = (struct critical){ moments->nr,
					       student_critical(TAILS, (double)moments->nr - 1) };
	row->spread = sqrt(moments_variance(moments));
	/* Multiplexing can err the same way in every run, which no spread shows. */
	row->error = fmax(row->error, critical->t * row->spread / sqrt((double)moments->nr));
}

/* Two nodes that the runs cannot tell apart are a tie. */
static void judge_again(const struct section *section, struct core_result *core)
{
	struct row *first = NULL;
	size_t nr = 0;

	for (struct row *row = section->rows; row < section->rows + section->nr_rows; row++) {
		if (row->kind == ROW_NODE && row->core == core->core->type) {
			first = first ?: row;
			nr++;
		}
	}
	core->bottleneck = core->rival = NULL;
	verdict_judge(core, first, nr, false);
}

int repeat_results(struct repeat *repeat, struct analysis *analysis, struct results **results,
		   struct error *err)
{
	struct critical critical = { 0 };
	int rc;

	find_mean_counts(repeat);
	rc = analysis_run(analysis, &repeat->mean, results, err);
	if (rc < 0)
		return rc;
	(*results)->nr_runs = repeat->nr_runs;
	for (size_t i = 0; i < (*results)->nr_sections; i++) {
		struct section *section = &(*results)->sections[i];
		struct history *history = history_of(repeat, section->scope);

		for (struct row *row = section->rows; row < section->rows + section->nr_rows; row++)
			add_interval(row, moments_of(history, row), &critical);
		for (unsigned core = 0; core < section->nr_cores; core++)
			if (section->cores[core].verdict >= VERDICT_BOTTLENECK)
				judge_again(section, &section->cores[core]);
	}
	return 0;
}
