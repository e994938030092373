/* SPDX-License-Identifier: GPL-2.0-only */
/* perf stat's -x and -j, field for field as its util/stat-display.c writes them, but escaped. */
#include <strings.h>

#include "render/escape.h"
#include "render/format.h"
#include "render/number.h"
#include "render/rows.h"

#define TIME_WIDTH 16

/* Strings are NULL for a field that this mode lacks. */
struct line {
	const char *time;
	const char *id_key, *id;
	bool has_cpus;
	unsigned nr_cpus;
	const char *cgroup;
	bool has_variance;
	double clock_ms; /* that rates are of; NAN if there is none */

	const char *event; /* NULL on a line that holds only a metric */
	const char *missing; /* in place of the value */
	long double value;
	const char *unit;
	int decimals;
	bool is_plain; /* neither the event nor the unit needs quoting */
	double variance, running_ns, running;

	double metric; /* NAN for none */
	const char *metric_unit;
};

/* What perf prints beside these counts is one of our metrics; beside others, their rate. */
static const struct companion {
	const char *event, *metric, *unit;
} companions[] = {
	{ "task-clock", "busy_cpus", "CPUs utilized" },
	{ "cpu-clock", "busy_cpus", "CPUs utilized" },
	{ "cycles", "frequency", "GHz" },
	{ "instructions", "ipc", "insn per cycle" },
	{ "branch-misses", "branch_miss_rate", "of all branches" },
	{ "cache-misses", "cache_miss_rate", "of all cache refs" },
	{ "L1-dcache-load-misses", "l1d_miss_rate", "of all L1-dcache accesses" },
	{ "LLC-load-misses", "llc_miss_rate", "of all LL-cache accesses" },
};

/* What follows from a count's name, worked out once for all intervals and scopes. */
struct spelling {
	const char *event; /* NULL until then */
	const struct companion *companion;
	int decimals;
	bool is_plain, is_clock;
};

struct layout_state {
	struct roster roster;
	VEC(struct spelling) spellings; /* by roster entry */
	VEC(struct line) starts; /* by section */
	struct arena arena;
};

typedef void line_writer(struct canvas *canvas, const struct line *line);

static void put_plain(struct canvas *canvas, const char *text)
{
	put_short(canvas->text.file, text);
	put_short(canvas->text.file, canvas->separator);
}

static void put_field(struct canvas *canvas, const char *text)
{
	csv_field(canvas->text.file, text, canvas->separator);
	put_short(canvas->text.file, canvas->separator);
}

/* No separator holds a digit or a dot, so only a sign can need quoting. */
static void put_fixed(struct canvas *canvas, long double value, int decimals)
{
	struct number number = decimals || value < 1e15 ? number_fixed((double)value, decimals) :
							  number_plain(value);

	(*number.text == '-' ? put_field : put_plain)(canvas, number.text);
}

static void put_variance(struct canvas *canvas, double percent)
{
	char text[NUMBER_SIZE + 1] = "";

	if (isfinite(percent))
		snprintf(text, sizeof(text), "%s%%", number_fixed(percent, 2).text);
	put_field(canvas, text);
}

static void put_csv(struct canvas *canvas, const struct line *line)
{
	void (*put_name)(struct canvas *, const char *) =
		line->event && line->is_plain ? put_plain : put_field;
	bool counted = line->event && !line->missing;

	if (line->time) {
		for (size_t i = strlen(line->time); i < TIME_WIDTH && *canvas->separator != ' ';
		     i++)
			putc_unlocked(' ', canvas->text.file);
		put_plain(canvas, line->time);
	}
	if (line->id)
		put_field(canvas, line->id);
	if (line->has_cpus)
		put_fixed(canvas, line->nr_cpus, 0);
	if (counted)
		put_fixed(canvas, line->value, line->decimals);
	else
		put_field(canvas, line->missing);
	put_name(canvas, line->unit);
	put_name(canvas, line->event);
	if (line->cgroup)
		put_field(canvas, line->cgroup);
	if (line->has_variance)
		put_variance(canvas, line->event ? line->variance : NAN);
	put_fixed(canvas, line->event ? line->running_ns : NAN, 0);
	put_fixed(canvas, line->event ? line->running : NAN, 2);
	put_fixed(canvas, line->metric, 3);
	csv_field(canvas->text.file, line->metric_unit, canvas->separator);
	putc_unlocked('\n', canvas->text.file);
}

static void put_member(FILE *out, const char *key, const char *text)
{
	json_quote(out, key);
	put_short(out, " : ");
	json_quote(out, text);
	put_short(out, ", ");
}

static void put_json_count(FILE *out, const struct line *line)
{
	struct number value = number_fixed((double)line->value, 6);

	/* A double would round a large count. */
	if (fabsl(line->value) > 1e15 && fabsl(line->value) < 1e20)
		snprintf(value.text, NUMBER_SIZE, "%Lf", line->value);
	put_member(out, "counter-value", line->missing ?: value.text);
	put_member(out, "unit", line->unit);
	put_member(out, "event", line->event);
	if (line->cgroup)
		put_member(out, "cgroup", line->cgroup);
	if (line->has_variance && isfinite(line->variance))
		fprintf(out, "\"variance\" : %.2f, ", line->variance);
	fprintf(out, "\"event-runtime\" : %s, \"pcnt-running\" : %s, ",
		number_fixed(line->running_ns, 0).text, number_fixed(line->running, 2).text);
}

static void put_json(struct canvas *canvas, const struct line *line)
{
	FILE *out = canvas->text.file;
	bool is_cpu = line->id && strcmp(line->id_key, "cpu") == 0;

	putc('{', out);
	if (line->time)
		fprintf(out, "\"interval\" : %s, ", line->time);
	if (line->id)
		put_member(out, line->id_key, line->id + (is_cpu ? strlen("CPU") : 0));
	if (line->has_cpus)
		fprintf(out, "\"aggregate-number\" : %u, ", line->nr_cpus);
	if (line->event)
		put_json_count(out, line);
	else if (line->cgroup)
		put_member(out, "cgroup", line->cgroup);
	if (isfinite(line->metric))
		fprintf(out, "\"metric-value\" : %s, \"metric-unit\" : ",
			number_fixed(line->metric, 6).text);
	else
		fputs("\"metric-value\" : null, \"metric-unit\" : ", out);
	json_quote(out, line->metric_unit ?: "");
	fputs("}\n", out);
}

static void name_scope(struct line *line, const struct scope *scope, struct arena *arena)
{
	static const char *const groupings[] = { "core", "die", "socket", "node" };
	const char *id;

	line->nr_cpus = scope->nr_cpus;
	for (size_t i = 0; i < ARRAY_SIZE(groupings); i++) {
		if ((id = scope_id(scope, groupings[i]))) {
			line->id_key = groupings[i];
			line->id = id;
			line->has_cpus = true;
			return;
		}
	}
	if ((id = scope_id(scope, "cpu"))) {
		line->id_key = "cpu";
		line->id = arena_printf(arena, "CPU%s", id);
	} else if ((id = scope_id(scope, "thread")) && !strchr(id, '/')) {
		line->id_key = "thread";
		line->id = arena_printf(arena, "%s-%s", scope->label ?: "", id);
	} else if (!(line->cgroup = scope_id(scope, "cgroup"))) {
		line->id_key = "scope";
		line->id = *scope->name ? scope->name : "total";
	}
}

static struct spelling spell(const struct canvas *canvas, const struct row *row,
			     struct arena *arena)
{
	const char *pmu = core_type_pmus[row->core];
	struct spelling spelling = {
		.event = *pmu && !strchr(row->name, '/') ?
				 arena_printf(arena, "%s/%s/", pmu, row->name) :
				 arena_strdup(arena, row->name),
		.decimals = *row->unit && strcmp(row->unit, "ns") != 0 ? 2 : 0,
		.is_clock = strncasecmp(row->name, "task-clock", 10) == 0 ||
			    strncasecmp(row->name, "cpu-clock", 9) == 0,
	};

	spelling.is_plain = canvas->separator && csv_is_plain(spelling.event, canvas->separator) &&
			    csv_is_plain(row->unit, canvas->separator);
	for (size_t i = 0; i < ARRAY_SIZE(companions); i++)
		if (strcmp(row->name, companions[i].event) == 0)
			spelling.companion = &companions[i];
	return spelling;
}

static const struct spelling *spelling_of(struct canvas *canvas, const struct row *row)
{
	struct layout_state *state = canvas->state;
	struct spelling *spelling = vec_slot(&state->spellings, roster_index(&state->roster, row));

	if (!spelling->event)
		*spelling = spell(canvas, row, &state->arena);
	return spelling;
}

static bool add_companion(struct line *line, const struct section *section, const struct row *row,
			  const struct companion *companion)
{
	const struct row *metric =
		companion ? section_find(section, ROW_METRIC, row->core, companion->metric) : NULL;

	if (!metric || !row_is_known(metric))
		return false;
	line->metric = (double)metric->value;
	line->metric_unit = companion->unit;
	return true;
}

/* For perf, whole CPUs are utilized whether or not they are busy. */
static bool add_cpus(struct line *line, const struct results *results,
		     const struct section *section)
{
	double cpus = (double)line->value * 1e6 /
		      scope_tool_count(section->scope, results->recording, "duration_time");

	if (!isfinite(cpus))
		return false;
	line->metric = cpus;
	line->metric_unit = companions->unit;
	return true;
}

static void add_rate(struct line *line)
{
	static const char *const rates[] = { "/sec", "K/sec", "M/sec", "G/sec" };
	size_t step = 0;

	line->metric = (double)line->value / line->clock_ms * 1e3;
	for (; step + 1 < ARRAY_SIZE(rates) && line->metric >= 1e3; step++)
		line->metric /= 1e3;
	line->metric_unit = rates[step];
}

static void describe_count(struct line *line, const struct results *results,
			   const struct section *section, const struct row *row,
			   const struct spelling *spelling)
{
	line->event = spelling->event;
	line->decimals = spelling->decimals;
	line->is_plain = spelling->is_plain;
	line->unit = row->unit;
	line->value = row->value;
	line->running_ns = isfinite(row->running_ns) ? row->running_ns : 0;
	line->running = isfinite(row->running) ? row->running : 100;
	/* perf's "variance" is the standard error of the mean, in percent of it. */
	if (line->has_variance && row->spread != 0)
		line->variance =
			100 * row->spread / sqrt(results->nr_runs) / fabs((double)row->value);
	if (!row_is_known(row)) {
		line->missing =
			row->status > STATUS_NOT_COUNTED ? "<not supported>" : "<not counted>";
		return;
	}
	/* Only a time that no PMU gives has a value and no time of its own. */
	if (!line->running_ns && strcmp(row->unit, "ns") == 0)
		line->running_ns = (double)row->value;
	if (spelling->is_clock && results->recording->system_wide &&
	    add_cpus(line, results, section))
		return;
	if (!add_companion(line, section, row, spelling->companion) && line->clock_ms > 0 &&
	    !spelling->is_clock && row->core == CORE_ANY)
		add_rate(line);
}

static void describe_metric(struct line *line, const struct row *row, struct arena *arena)
{
	const char *pmu = core_type_pmus[row->core];
	bool prefixed = row->kind == ROW_NODE && row->metric->origin != ORIGIN_USER &&
			strcmp(row->unit, "%") == 0;

	line->metric = row->status == STATUS_SUSPECT ? NAN : (double)row_value(row);
	line->metric_unit = arena_printf(arena, "%s%s%s%s%s%s", row->unit, *row->unit ? "  " : "",
					 prefixed ? "tma_" : "", row->name, *pmu ? " " : "", pmu);
}

static void put_row(struct canvas *canvas, const struct results *results,
		    const struct section *section, size_t index, struct line line,
		    line_writer *write, struct arena *arena)
{
	const struct row *row = &section->rows[index];

	if (row->is_total || (row->kind == ROW_METRIC && !row->asked))
		return;
	if (row->kind == ROW_COUNT)
		describe_count(&line, results, section, row, spelling_of(canvas, row));
	else
		describe_metric(&line, row, arena);
	write(canvas, &line);
}

static double clock_ms(const struct section *section)
{
	const struct row *clock = section_find(section, ROW_COUNT, CORE_ANY, "task-clock") ?:
					  section_find(section, ROW_COUNT, CORE_ANY, "cpu-clock");

	return clock ? (double)row_value(clock) : NAN;
}

static void show(struct canvas *canvas, const struct results *results, line_writer *write)
{
	struct layout_state *state = canvas->state;
	struct arena arena = { 0 };
	size_t nr = results->nr_sections, first = 0, most = 0;
	struct number seconds = number_fixed(results->counts->time_s, 9);
	const char *time = results_are_interval(results) ? seconds.text : NULL;
	bool by_event = false;
	struct line *starts;

	vec_reserve(&state->starts, nr);
	starts = state->starts.at;
	for (size_t i = 0; i < nr; i++) {
		const struct section *section = &results->sections[i];

		starts[i] = (struct line){ .time = time,
					   .has_variance = results->nr_runs > 1,
					   .clock_ms = clock_ms(section),
					   .metric = NAN };
		if (nr > 1 || *section->scope->name)
			name_scope(&starts[i], section->scope, &arena);
		if (most < section->nr_rows)
			most = section->nr_rows;
	}
	/* perf gives no total beside the splits that it knows, and takes CPUs and threads event by
	 * event. */
	if (nr > 1 && (starts[1].cgroup || strcmp(starts[1].id_key, "scope") != 0)) {
		first = !*results->sections->scope->name;
		by_event = !starts[1].cgroup && !starts[1].has_cpus;
	}
	for (size_t step = 0; step < (nr - first) * most; step++) {
		size_t i = first + (by_event ? step % (nr - first) : step / most);
		size_t index = by_event ? step / (nr - first) : step % most;

		if (index < results->sections[i].nr_rows)
			put_row(canvas, results, &results->sections[i], index, starts[i], write,
				&arena);
	}
	arena_free(&arena);
}

static void show_csv(struct canvas *canvas, const struct results *results)
{
	show(canvas, results, put_csv);
}

static void show_json(struct canvas *canvas, const struct results *results)
{
	show(canvas, results, put_json);
}

static void release(void *context)
{
	struct layout_state *state = context;

	roster_free(&state->roster);
	vec_free(&state->spellings);
	vec_free(&state->starts);
	arena_free(&state->arena);
}

static void remark_csv(struct canvas *canvas, const char *message)
{
	text_printf(&canvas->text, "# cpuperf: %s", message);
	text_newline(&canvas->text);
}

static void remark_json(struct canvas *canvas, const char *message)
{
	fputs("{\"note\" : ", canvas->text.file);
	json_quote(canvas->text.file, message);
	fputs("}\n", canvas->text.file);
}

const struct format format_perf_csv = {
	.name = "-x",
	.state_size = sizeof(struct layout_state),
	.intervals_only = true,
	.streams = true,
	.show = show_csv,
	.release = release,
	.remark = remark_csv,
};
const struct format format_perf_json = {
	.name = "-j",
	.state_size = sizeof(struct layout_state),
	.intervals_only = true,
	.streams = true,
	.show = show_json,
	.release = release,
	.remark = remark_json,
};
