/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/sheet.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "import/prescaled.h"

#define MAX_READINGS 4000000
#define MAX_MENTIONED 1000

static void forget_times(struct sheet *sheet)
{
	for (int i = 0; i < NR_TIMES; i++)
		sheet->times_ns[i] = NAN;
}

static void reset_scopes(struct sheet *sheet)
{
	counts_free(&sheet->counts);
	counts_scope(&sheet->counts, "", NULL);
	sheet->parents.nr = 0;
	vec_add(&sheet->parents, -1);
	sheet->nr_cgroups = 0;
}

void sheet_init(struct sheet *sheet, struct input *input, struct recording *recording,
		const struct counts_sink *sink)
{
	*sheet = (struct sheet){ .input = input, .recording = recording, .sink = sink };
	recording->prescaled = true;
	counts_init(&sheet->runs);
	reset_scopes(sheet);
	forget_times(sheet);
}

/* Cgroups can nest, so only a lone one makes a total. */
static void add_totals(struct sheet *sheet)
{
	struct scope *scopes = sheet->counts.scopes.at;

	for (size_t i = 0; i < sheet->parents.nr; i++)
		if (sheet->parents.at[i] < 0)
			scopes[i].nr_cpus = 0;
	for (size_t i = 1; i < sheet->parents.nr; i++)
		if (sheet->parents.at[i] >= 0)
			prescaled_add(&scopes[sheet->parents.at[i]], &scopes[i]);
	if (sheet->nr_cgroups == 1 && !sheet->has_plain_lines)
		prescaled_add(&scopes[0], &scopes[1]);
}

static void add_times(struct sheet *sheet)
{
	for (int i = 0; i < NR_TIMES; i++) {
		struct reading time = { .count = round(sheet->times_ns[i]), .present = true };
		size_t counter;

		if (isnan(sheet->times_ns[i]))
			continue;
		counter = recording_tool_counter(sheet->recording, event_time_names[i], "ns");
		vec_each(scope, &sheet->counts.scopes) {
			bool is_total = !*scope->name;

			if ((is_total || i == TIME_ELAPSED) && scope->readings.nr &&
			    !scope_reading(scope, counter)->present)
				*scope_reading(scope, counter) = time;
		}
	}
	forget_times(sheet);
}

static void complete_stretch(struct sheet *sheet)
{
	add_totals(sheet);
	add_times(sheet);
	sheet->nr_lines_before = sheet->nr_lines;
	sheet->nr_lines = 0;
	sheet->last_reading = NULL;
}

static void conclude(struct sheet *sheet)
{
	struct recording *recording = sheet->recording;

	listing_conclude(&sheet->listing, recording);
	/* Only perf's text has a heading that says what was counted. */
	if (sheet->by_perf && !recording->command.nr && !recording->target)
		recording->system_wide |= listing_is_of_cpus(&sheet->listing, recording);
	recording->inflated =
		sheet->by_perf && recording->platform.hybrid && !recording->system_wide;
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(((const struct scope *)a)->name, ((const struct scope *)b)->name);
}

/* The sink gets the scopes that have counts, in order: perf may list the E-cores first. */
static int pass_on(struct sheet *sheet, const struct counts *counts, struct error *err)
{
	struct counts *view = &sheet->view;

	if (!sheet->nr_taken++)
		conclude(sheet);
	view->time_s = counts->time_s;
	view->scopes.nr = 0;
	vec_each(scope, &counts->scopes)
		if (scope->readings.nr)
			vec_add(&view->scopes, *scope);
	qsort(view->scopes.at, view->scopes.nr, sizeof(struct scope), by_name);
	return sheet->sink->take(sheet->sink->context, sheet->recording, view, err);
}

/* `next_s` is the time of the next interval, if there is one. */
static int end_stretch(struct sheet *sheet, double next_s, struct error *err)
{
	double now_s = sheet->counts.time_s;
	int rc;

	/* An excerpt's first interval began at a time that the file does not give. */
	if (!isnan(now_s) && (sheet->nr_taken || now_s < 1.5 * (next_s - now_s)))
		sheet->times_ns[TIME_ELAPSED] = (now_s - sheet->time_before_s) * 1e9;
	if (!isnan(now_s))
		sheet->recording->interval_s = NAN;
	complete_stretch(sheet);
	rc = pass_on(sheet, &sheet->counts, err);
	sheet->time_before_s = isnan(now_s) ? INFINITY : now_s;
	if (sheet->has_threads)
		reset_scopes(sheet);
	counts_clear(&sheet->counts);
	return rc;
}

/* Measurements in one file may be of different programs, so they are never added or averaged. */
static void keep_run(struct sheet *sheet)
{
	sheet->nr_runs++;
	complete_stretch(sheet);
	vec_each(from, &sheet->counts.scopes) {
		char *name = mem_printf("run:%u%s%s", sheet->nr_runs, *from->name ? "/" : "",
					from->name);

		if (from->readings.nr) {
			struct scope *to = counts_scope(
				&sheet->runs, name, *from->name ? from->label : sheet->run_label);

			to->nr_cpus = 0;
			prescaled_add(to, from);
		}
		free(name);
	}
	reset_scopes(sheet);
}

int sheet_begin_run(struct sheet *sheet, const char *label, struct error *err)
{
	int rc = 0;

	if (sheet->nr_lines && !isnan(sheet->counts.time_s))
		rc = end_stretch(sheet, NAN, err);
	else if (sheet->nr_lines)
		keep_run(sheet);
	free(sheet->run_label);
	sheet->run_label = label ? mem_strdup(label) : NULL;
	return rc;
}

static int move_to_time(struct sheet *sheet, double time_s, struct error *err)
{
	double now_s = sheet->counts.time_s;
	bool in_interval = sheet->nr_lines && !isnan(now_s);

	if (sheet->nr_lines && isnan(time_s) && isnan(now_s))
		return 0;
	if (!isnan(time_s) && ((sheet->nr_lines && !in_interval) || sheet->nr_runs))
		return input_error(
			sheet->input, err,
			"intervals follow another measurement; put each in a file of its own");
	if (time_s < (in_interval ? now_s : sheet->time_before_s))
		return input_error(
			sheet->input, err,
			"the time goes back to %g s; put each measurement in a file of its own",
			time_s);
	if (in_interval) {
		int rc = end_stretch(sheet, time_s, err);

		if (rc < 0)
			return rc;
	}
	sheet->counts.time_s = time_s;
	return 0;
}

static long find_scope(struct sheet *sheet, const char *name, const char *label, long parent)
{
	long index = counts_scope(&sheet->counts, name, label) - sheet->counts.scopes.at;

	if ((size_t)index == sheet->parents.nr) {
		vec_add(&sheet->parents, parent);
		sheet->nr_cgroups += parent < 0;
	}
	return index;
}

static struct scope *scope_of(struct sheet *sheet, const struct count_line *line)
{
	bool is_thread = line->place && line->label;
	const char *place = line->place;
	char name[4200];
	long index = 0;

	if (line->cgroup) {
		int length = snprintf(name, sizeof(name), "cgroup:%.4096s", line->cgroup);

		index = find_scope(sheet, name, NULL, -1);
		if (place) {
			snprintf(name + length, sizeof(name) - (size_t)length, "/%s", place);
			place = name;
		}
	}
	if (place) {
		index = find_scope(sheet, place, line->label, index);
		sheet->counts.scopes.at[index].nr_cpus = line->nr_cpus;
	}
	sheet->has_threads |= is_thread;
	sheet->has_plain_lines |= !line->cgroup;
	sheet->recording->system_wide |= line->cgroup || (place && !is_thread);
	return &sheet->counts.scopes.at[index];
}

/* Without headings, a measurement ends where the clock that began it comes again. */
static bool starts_again(struct sheet *sheet, const struct count_line *line, struct scope *scope)
{
	const struct listed_event *first = sheet->listing.events.at;

	return first && first->is_clock && isnan(line->time_s) &&
	       strcmp(first->printed, line->event) == 0 && scope->readings.nr > first->counter &&
	       scope->readings.at[first->counter].present && sheet->listing.last > 0 &&
	       !sheet->run_label;
}

/* Old versions of perf print a clock with no unit in msec, with decimals; some new ones in ns. */
static bool is_in_ns(const struct sheet *sheet, const struct count_line *line)
{
	if (line->unit && *line->unit)
		return strcasecmp(line->unit, "ns") == 0;
	return sheet->by_perf && line->value == floorl(line->value);
}

static int store(struct sheet *sheet, const struct count_line *line, struct scope *scope,
		 struct error *err)
{
	const struct listed_event *event =
		listing_find(&sheet->listing, line, scope, sheet->recording, err);
	struct reading *reading;

	if (!event)
		return error_prefix(err, -E2BIG, "%s:%u: ", sheet->input->name, sheet->input->line);
	reading = sheet->last_reading = scope_reading(scope, event->counter);
	*reading =
		(struct reading){ .count = line->value, .status = line->status, .present = true };
	prescaled_set_share(reading, line->run_ns, line->percent);
	if (event->is_clock && is_in_ns(sheet, line))
		reading->count /= 1000000;
	if (event->time >= 0 && line->status == STATUS_OK)
		sheet->times_ns[event->time] = (double)line->value;
	sheet->nr_lines++;
	return 0;
}

/* perf prints its tool events for the first CPU, or the same for each. */
static int store_time_once(struct sheet *sheet, const struct count_line *line, struct error *err)
{
	if (line->status != STATUS_OK || !isnan(sheet->times_ns[event_name_time(line->event)]))
		return 0;
	return store(sheet, line, sheet->counts.scopes.at, err);
}

int sheet_add(struct sheet *sheet, const struct count_line *line, struct error *err)
{
	struct scope *scope;
	int rc = sheet->nr_lines && line->time_s == sheet->counts.time_s ?
			 0 :
			 move_to_time(sheet, line->time_s, err);

	if (rc < 0)
		return rc;
	if (line->value < 0)
		return input_error(sheet->input, err, "the count of %s is negative", line->event);
	if ((line->place || line->cgroup) && event_name_time(line->event) >= 0)
		return store_time_once(sheet, line, err);
	scope = scope_of(sheet, line);
	if (starts_again(sheet, line, scope)) {
		keep_run(sheet);
		scope = scope_of(sheet, line);
	}
	if ((sheet->counts.scopes.nr + sheet->runs.scopes.nr) * sheet->recording->counters.nr >
	    MAX_READINGS)
		return input_error(sheet->input, err,
				   "over the limit of %d for events times CPUs, threads or runs",
				   MAX_READINGS);
	return store(sheet, line, scope, err);
}

void sheet_set_percent(struct sheet *sheet, double percent)
{
	struct listed_event *event;

	if (!sheet->last_reading)
		return;
	prescaled_set_share(sheet->last_reading, 0, percent);
	event = &sheet->listing.events.at[sheet->listing.last];
	if (event->percent == 100)
		event->percent = percent;
}

void sheet_mention(struct sheet *sheet, const char *metric)
{
	struct selection *selection = &sheet->recording->selection;

	if (sheet->nr_taken)
		return;
	if (sheet->last_reading)
		sheet->listing.events.at[sheet->listing.last].has_metric = true;
	if (sheet->mentioned.nr >= MAX_MENTIONED || strmap_find(&sheet->mentioned, metric) >= 0)
		return;
	strmap_put(&sheet->mentioned, metric, 0);
	selection->mentioned = arena_printf(&sheet->recording->arena, "%s%s%s",
					    selection->mentioned ? selection->mentioned : "",
					    selection->mentioned ? "," : "", metric);
}

static int pass_on_the_rest(struct sheet *sheet, struct error *err)
{
	struct input *input = sheet->input;
	bool is_short =
		sheet->has_threads ? sheet->cut_off : sheet->nr_lines < sheet->nr_lines_before;

	if (sheet->cut_off && !sheet->nr_taken)
		return input_error(input, err,
				   "the file is cut off within this line; remove the line, or add "
				   "a line end if it is whole");
	if (!sheet->nr_lines && !sheet->nr_runs && !sheet->nr_taken)
		return error_set(
			err, -EINVAL,
			"%s has no counts. perf's --metric-only and its old --topdown print "
			"only ratios: run it without them.",
			input->name);
	if (sheet->nr_taken && ((is_short && sheet->nr_lines) || sheet->cut_off))
		recording_note(sheet->recording,
			       "%s:%u: the file is cut off; only its whole intervals are shown",
			       input->name, input->line);
	/* With no earlier interval to go by, nothing tells whether rows are missing. */
	if (sheet->by_perf && input->unfinished && !sheet->nr_taken &&
	    isnan(sheet->times_ns[TIME_ELAPSED]))
		recording_note(sheet->recording,
			       "%s:%u: the line has no end, so the file may be cut off",
			       input->name, input->line);
	if (sheet->nr_runs) {
		if (sheet->nr_lines)
			keep_run(sheet);
		recording_note(sheet->recording,
			       "%s holds %u measurements; each is shown on its own, as run:N",
			       input->name, sheet->nr_runs);
		return pass_on(sheet, &sheet->runs, err);
	}
	return sheet->nr_lines && !is_short ? end_stretch(sheet, NAN, err) : 0;
}

int sheet_finish(struct sheet *sheet, int rc, struct error *err)
{
	if (rc == 0)
		rc = pass_on_the_rest(sheet, err);
	listing_free(&sheet->listing);
	counts_free(&sheet->counts);
	counts_free(&sheet->runs);
	strmap_free(&sheet->mentioned);
	vec_free(&sheet->view.scopes);
	vec_free(&sheet->parents);
	free(sheet->run_label);
	return rc;
}
