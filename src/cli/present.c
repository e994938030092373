/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/present.h"

#include <errno.h>
#include <sys/stat.h>

#include "analyze/analysis.h"
#include "analyze/repeat.h"
#include "cli/destination.h"
#include "render/rows.h"

/* What belongs to the recording in hand. */
struct current {
	const struct recording *recording;
	struct analysis *analysis;
	struct repeat *repeat; /* NULL before the first run of -r */
	struct counts total; /* of a file's intervals */
	bool is_at_hand; /* in a plain file, so nobody waits for each interval */
	bool is_live, had_intervals, had_whole;
	size_t nr_notes; /* printed so far */
};

struct presenter {
	destination_list destinations;
	struct current current;
	struct strmap said;
};

int presenter_new(struct presenter **out, const struct output_options *options, bool runs_workload,
		  struct error *err)
{
	struct presenter *presenter = mem_alloc(1, sizeof(*presenter));
	int rc = destinations_open(&presenter->destinations, options, runs_workload, err);

	if (rc < 0) {
		presenter_free(presenter);
		return rc;
	}
	presenter->said.exact = true;
	*out = presenter;
	return 0;
}

/*
 * Messages overtake the output that is still in its buffer, so on standard error they come before
 * it. Once some has left, the rest follows first, so that no message lands within a line.
 */
static void say(struct presenter *presenter, const char *message)
{
	struct destination *main = presenter->destinations.at;

	if (strmap_find(&presenter->said, message) >= 0)
		return;
	strmap_put(&presenter->said, message, 0);
	if (main->format->remark && main->canvas.state && output_is_stderr(main->output)) {
		main->format->remark(&main->canvas, message);
		return;
	}
	if (output_has_begun(main->output))
		fflush(output_file(main->output));
	cli_complain("%s", message);
}

static void say_notes(struct presenter *presenter, const struct recording *recording)
{
	while (presenter->current.nr_notes < recording->notes.nr)
		say(presenter, recording->notes.at[presenter->current.nr_notes++]);
}

enum occasion { INTERVAL, RUN, WHOLE, SUM_OF_INTERVALS };

static bool is_wanted(const struct format *format, enum occasion occasion,
		      const struct current *current)
{
	if (occasion == RUN)
		return format->shows_runs;
	if (format->snapshots && !current->is_live)
		return occasion != INTERVAL;
	if (occasion == SUM_OF_INTERVALS)
		return format->wants_total;
	return occasion == INTERVAL || !format->intervals_only || !current->had_intervals;
}

static int show(struct presenter *presenter, const struct results *results, enum occasion occasion,
		struct error *err)
{
	int rc = 0;

	for (size_t i = 0; i < results->nr_warnings; i++)
		say(presenter, results->warnings[i]);
	vec_each(to, &presenter->destinations) {
		if (!is_wanted(to->format, occasion, &presenter->current))
			continue;
		if (to->format->snapshots && to->canvas.begun && occasion != INTERVAL)
			return error_set(
				err, -EINVAL,
				"--format=%s holds one measurement, and this input has several; use csv or json",
				to->format->name);
		to->format->show(&to->canvas, results);
		to->canvas.begun = true;
		if (occasion == INTERVAL && to->format->snapshots)
			rc = rc ?: output_commit(to->output, err);
		else if (occasion == INTERVAL && to->format->streams &&
			 !presenter->current.is_at_hand)
			rc = rc ?: output_flush(to->output, err);
		else
			rc = rc ?: output_check(to->output, err);
	}
	return rc;
}

static void forget_recording(struct presenter *presenter)
{
	struct current *current = &presenter->current;

	vec_each(to, &presenter->destinations) {
		if (to->canvas.state && to->format->release)
			to->format->release(to->canvas.state);
		free(to->canvas.state);
		to->canvas.state = NULL;
	}
	repeat_free(current->repeat);
	analysis_free(current->analysis);
	counts_free(&current->total);
	*current = (struct current){ 0 };
}

static int end_recording(struct presenter *presenter, struct error *err)
{
	struct current *current = &presenter->current;
	struct results *results;
	int rc = 0;

	if (!current->analysis)
		return 0;
	if (current->repeat)
		rc = repeat_results(current->repeat, current->analysis, &results, err) ?:
			     show(presenter, results, WHOLE, err);
	else if (current->total.scopes.nr && !current->had_whole)
		rc = analysis_run(current->analysis, &current->total, &results, err) ?:
			     show(presenter, results, SUM_OF_INTERVALS, err);
	if (rc < 0)
		return rc;
	say_notes(presenter, current->recording);
	vec_each(to, &presenter->destinations)
		if (to->format->end)
			to->format->end(&to->canvas, current->recording);
	forget_recording(presenter);
	return 0;
}

static int begin_recording(struct presenter *presenter, const struct recording *recording,
			   struct error *err)
{
	/* A file's intervals can be read again, so only live ones are worth a half-written file. */
	bool is_live = !recording->source;
	struct stat status;

	vec_each(to, &presenter->destinations) {
		if (to->format == &format_folded && recording->selection.mode != MODE_PROFILE)
			return error_set(err, -EINVAL, "--format=folded is only for a profile");
		if (!is_live && output_is_file(to->output, recording->source))
			return error_set(err, -EINVAL,
					 "%s is the input; write the results to another file",
					 recording->source);
		if (is_live && recording->interval_s != 0 && to->format->streams)
			output_stream(to->output);
		to->canvas.state = mem_alloc(1, to->format->state_size ?: 1);
	}
	presenter->current.recording = recording;
	presenter->current.is_live = is_live;
	presenter->current.is_at_hand =
		!is_live && stat(recording->source, &status) == 0 && S_ISREG(status.st_mode);
	counts_init(&presenter->current.total);
	return analysis_new(&presenter->current.analysis, recording, err);
}

static int take(void *context, const struct recording *recording, const struct counts *counts,
		struct error *err)
{
	struct presenter *presenter = context;
	struct current *current = &presenter->current;
	struct results *results;
	int rc = 0;

	if (recording != current->recording)
		rc = end_recording(presenter, err) ?: begin_recording(presenter, recording, err);
	if (rc < 0)
		return rc;
	say_notes(presenter, recording);
	rc = analysis_run(current->analysis, counts, &results, err);
	if (rc < 0)
		return rc;
	if (results_are_interval(results)) {
		if (recording->source &&
		    is_wanted(presenter->destinations.at->format, SUM_OF_INTERVALS, current))
			counts_add(&current->total, counts, recording);
		rc = show(presenter, results, INTERVAL, err);
		current->had_intervals = true;
		return rc;
	}
	current->had_whole = true;
	if (!counts->run)
		return show(presenter, results, WHOLE, err);
	if (!current->repeat)
		current->repeat = repeat_new();
	repeat_add(current->repeat, results);
	return show(presenter, results, RUN, err);
}

struct counts_sink presenter_sink(struct presenter *presenter)
{
	return (struct counts_sink){ take, presenter };
}

int presenter_finish(struct presenter *presenter, const struct recording *recording,
		     struct error *err)
{
	struct error later;
	int rc = end_recording(presenter, err);

	if (rc < 0)
		return rc;
	say_notes(presenter, recording);
	/* One failed output is no reason to lose the other. */
	vec_each(to, &presenter->destinations) {
		int outcome;

		if (!to->canvas.begun)
			continue;
		if (to->format->close)
			to->format->close(&to->canvas);
		outcome = output_commit(to->output, rc < 0 ? &later : err);
		rc = rc ?: outcome;
	}
	return rc;
}

void presenter_free(struct presenter *presenter)
{
	if (!presenter)
		return;
	forget_recording(presenter);
	vec_each(to, &presenter->destinations)
		output_close(to->output);
	vec_free(&presenter->destinations);
	strmap_free(&presenter->said);
	free(presenter);
}
