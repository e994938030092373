/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/side.h"

#include <math.h>
#include <unistd.h>

/* Linux folds each CPU's count of resident pages into the total in batches of 32 or more. */
#define RESIDENT_STEP_BYTES (32.0 * getpagesize())
/* It splits CPU time into user and kernel by sampling at the tick, usually 250 times a second. */
#define TICK_S 0.004
/* Arithmetic on equal counts need not give quite equal results. */
#define RELATIVE_STEP 1e-8
/* And a node may be what is left of 100%, which keeps the rounding of all the others. */
#define NODE_STEP 1e-4

void side_free(struct side *side)
{
	vec_each(series, &side->series)
		vec_free(&series->values);
	vec_free(&side->series);
	vec_free(&side->runs);
	vec_free(&side->notes);
	strmap_free(&side->index);
	arena_free(&side->arena);
}

static enum topic topic_of(const struct row *row)
{
	if (row->kind != ROW_METRIC)
		return row->kind == ROW_COUNT ? TOPIC_COUNTS : TOPIC_NODES;
	return metric_in_group(row->metric, GROUP_LEVEL0) ? TOPIC_TIME : TOPIC_METRICS;
}

struct key {
	char text[1024];
};

static struct key key_of(enum topic topic, enum core_type core, const char *name)
{
	struct key key;

	key.text[0] = (char)('0' + topic);
	key.text[1] = (char)('0' + core);
	*(char *)mempcpy(key.text + 2, name, strnlen(name, sizeof(key.text) - 3)) = '\0';
	return key;
}

/* A file may have the counts for a node but not for its parent. */
static const struct series *nearest_ancestor(const struct side *side, const struct row *node,
					     enum topic topic)
{
	for (const struct metric *above = node->metric->parent; above && above->level;
	     above = above->parent) {
		long place =
			strmap_find(&side->index, key_of(topic, node->core, above->def.name).text);

		if (place >= 0)
			return &side->series.at[place];
	}
	return NULL;
}

static struct series *series_for(struct side *side, const struct row *row, enum topic topic)
{
	struct key key = key_of(topic, row->core, row->name);
	long place = strmap_find(&side->index, key.text);
	struct series series = { .kind = row->kind, .topic = topic, .core = row->core };

	if (place >= 0)
		return &side->series.at[place];
	series.name = arena_printf(&side->arena, "%s%s", row->name,
				   topic == TOPIC_CYCLES ? CYCLES_SUFFIX : "");
	series.unit = arena_strdup(&side->arena, topic == TOPIC_CYCLES ? "cycles" : row->unit);
	if (topic == TOPIC_CYCLES)
		series.kind = ROW_METRIC;
	if (row->kind == ROW_NODE) {
		const struct series *parent = nearest_ancestor(side, row, topic);

		series.parent = parent ? parent->name : NULL;
		series.level = parent ? parent->level + 1 : row->metric->level;
	}
	strmap_put(&side->index, key.text, (long)side->series.nr);
	vec_add(&side->series, series);
	return vec_last(&side->series);
}

/* Fills in the runs that had no such row. A core type that did not run spent no cycles. */
static void catch_up(const struct side *side, struct series *series, size_t nr_runs)
{
	while (series->values.nr < nr_runs) {
		bool ran = side->runs.at[series->values.nr] >> series->core & 1;

		vec_add(&series->values, series->topic == TOPIC_CYCLES && !ran ? 0 : NAN);
	}
}

static void add_value(struct side *side, const struct row *row, enum topic topic, double value,
		      double error)
{
	struct series *series = series_for(side, row, topic);
	bool known = row->status < STATUS_NOT_COUNTED && isfinite(value);

	/* An event that was named twice. */
	if (series->values.nr == side->runs.nr)
		return;
	catch_up(side, series, side->runs.nr - 1);
	vec_add(&series->values, known ? value : NAN);
	series->nr_with[known || row->status > STATUS_NOT_COUNTED ? row->status :
								    STATUS_NOT_COUNTED]++;
	if (known)
		moments_add(&series->error, isnan(error) ? 0 : error);
	if (!isnan(row->running))
		moments_add(&series->running, row->running);
}

static void add_cycles(struct side *side, const struct section *section, const struct row *node)
{
	for (const struct core_result *core = section->cores;
	     core < section->cores + section->nr_cores; core++) {
		double cycles = node->share * core->cycles;

		if (core->core->type == node->core && !isnan(core->cycles))
			add_value(side, node, TOPIC_CYCLES, cycles,
				  fabs(cycles * node->error / (double)node->value));
	}
}

static bool is_wanted(const struct side *side, enum core_type core)
{
	return side->only == CORE_ANY || core == CORE_ANY || core == side->only;
}

static void add_note(struct side *side, const char *note)
{
	vec_each(old, &side->notes)
		if (strcmp(*old, note) == 0)
			return;
	vec_add(&side->notes, arena_strdup(&side->arena, note));
}

void side_add(struct side *side, const struct results *run)
{
	const struct section *section = &run->sections[0];
	unsigned ran = 0;

	for (unsigned i = 0; i < section->nr_cores; i++) {
		const struct core *core = section->cores[i].core;

		if (!section->cores[i].ran || !is_wanted(side, core->type))
			continue;
		ran |= 1U << core->type;
		if (!side->cores[core->type])
			side->cores[core->type] =
				arena_strdup(&side->arena, run->cpu->name ? core->title : "");
	}
	vec_add(&side->runs, ran);
	for (const struct row *row = section->rows; row < section->rows + section->nr_rows; row++) {
		if (!is_wanted(side, row->core) || (row->is_total && side->only != CORE_ANY))
			continue;
		add_value(side, row, topic_of(row), (double)row->value, row->error);
		if (row->kind == ROW_NODE && row->metric->level > 0)
			add_cycles(side, section, row);
	}
	vec_each(series, &side->series)
		catch_up(side, series, side->runs.nr);

	vec_each(note, &run->recording->notes)
		add_note(side, *note);
	/* These quote the run's own figures, so each run would add its own. */
	for (size_t i = 0; side->runs.nr == 1 && i < run->nr_warnings; i++)
		add_note(side, run->warnings[i]);
}

void side_truncate(struct side *side, size_t nr_runs)
{
	if (side->runs.nr <= nr_runs)
		return;
	side->runs.nr = nr_runs;
	vec_each(series, &side->series)
		series->values.nr = nr_runs;
}

bool side_used_several_cores(const struct side *side)
{
	unsigned nr = 0;

	for (int type = 0; type < NR_CORE_TYPES; type++)
		nr += side->cores[type] != NULL;
	return nr > 1;
}

enum core_type side_core(const struct side *side)
{
	for (int type = 0; type < NR_CORE_TYPES && !side_used_several_cores(side); type++)
		if (side->cores[type])
			return (enum core_type)type;
	return CORE_ANY;
}

const struct series *side_elapsed(const struct side *side)
{
	vec_each(series, &side->series)
		if (series->topic == TOPIC_TIME && strcmp(series->name, "elapsed") == 0)
			return series;
	return NULL;
}

/* The smallest step that the figure can take. */
static double step_of(const struct series *series)
{
	if (series->topic == TOPIC_COUNTS && !*series->unit)
		return 1;
	if (series->topic != TOPIC_TIME)
		return series->topic == TOPIC_NODES ? NODE_STEP : 0;
	if (strcmp(series->name, "user") == 0 || strcmp(series->name, "kernel") == 0)
		return TICK_S;
	return strcmp(series->unit, "bytes") == 0 ? RESIDENT_STEP_BYTES : 0;
}

struct sample series_sample(const struct series *series)
{
	double step = step_of(series);

	vec_each(value, &series->values)
		step = fmax(step, RELATIVE_STEP * fabs(*value));
	/* Rounding spreads evenly over one step, and a stated error is two standard deviations. */
	return (struct sample){ series->values.at, series->values.nr,
				fmax(step / sqrt(12), (double)series->error.mean / 2) };
}

enum status series_status(const struct series *series)
{
	size_t nr_known = series->error.nr;

	for (int status = NR_STATUSES - 1; status > STATUS_OK; status--) {
		/* A rare implausible run is like any other outlier. */
		size_t tolerated = status == STATUS_SUSPECT ? nr_known / TRIM_FROM : 0;

		if ((status >= STATUS_NOT_COUNTED) == (nr_known == 0) &&
		    series->nr_with[status] > tolerated)
			return (enum status)status;
	}
	return STATUS_OK;
}
