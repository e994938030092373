/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/measure.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/bottleneck.h"

struct job {
	const struct measure_options *options;
	char **argv; /* NULL for no command */
	const struct cpu *cpu;
	struct runner *runner;
	struct meter *meter; /* NULL for `profile` */
	struct recording *profile; /* once there is one */
	struct presenter *presenter;
	bool announced;
	int status;
	bool over; /* no further run is to start */
};

static bool repeats(const struct job *job)
{
	return job->options->time.nr_runs || job->options->time.repeat_forever;
}

static void announce(const struct job *job)
{
	const struct time_options *time = &job->options->time;
	const struct target *target = meter_target(job->meter);
	const struct coverage *coverage = meter_coverage(job->meter);
	const struct target_options *named = &job->options->target;

	if (!coverage->any)
		cli_complain("%s", coverage->why_none.text);
	/* Scripts that name a target read figures from standard error, as perf writes them. */
	if (job->argv || (!isatty(STDERR_FILENO) &&
			  (named->all_cpus || named->cpus || target->kind != TARGET_CPUS)))
		return;
	if (time->duration_s)
		cli_complain("counting %s for %g s", target->words, time->duration_s);
	else if (!time->timeout_ns && !time->timing.max_intervals)
		cli_complain("counting %s until Ctrl-C", target->words);
	else
		cli_complain("counting %s", target->words);
}

static void on_pass(void *context, const struct meter *meter, unsigned pass, unsigned nr_passes)
{
	struct job *job = context;

	if (!job->announced)
		announce(job);
	job->announced = true;
	/* Whole lines, since the command writes to the same terminal. */
	if (nr_passes > 1 && isatty(STDERR_FILENO))
		cli_complain("pass %u of %u", pass + 1, nr_passes);
}

/* A command that cannot be started has a status of its own, where other failures have 125. */
static int failed(struct job *job, int rc, struct error *err)
{
	const struct outcome *outcome = runner_outcome(job->runner);

	if (!outcome->exec_errno)
		return rc;
	cli_complain("%s", err->text);
	job->status = outcome->status;
	job->over = true;
	return 0;
}

static void heed_signals(struct job *job)
{
	int signal = runner_interrupted(job->runner);

	if (signal && !job->over) {
		job->status = 128 + signal;
		job->over = true;
	}
}

static int run_hook(struct job *job, const char *option, const char *text, struct error *err)
{
	char *const argv[] = { "/bin/sh", "-c", (char *)text, NULL };
	int rc = text ? runner_run(job->runner, &(struct launch){ .argv = argv }, err) : 0;
	int status = runner_outcome(job->runner)->status;

	if (rc == 0 && text && status && !runner_interrupted(job->runner))
		return error_set(err, -ECANCELED, "the command of %s exited with status %d", option,
				 status);
	return rc;
}

static int before_run(struct job *job, struct error *err)
{
	int rc = run_hook(job, "--pre", job->options->time.pre, err);

	if (job->options->time.sync)
		sync();
	heed_signals(job);
	return rc;
}

static int status_of(const struct job *job, enum ending ending)
{
	int signal = ending == ENDED_SIGNAL ? runner_interrupted(job->runner) : 0;

	/* With no command, Ctrl-C and a time limit are the usual ways to finish. */
	if (!job->argv)
		return signal && signal != SIGINT ? 128 + signal : 0;
	if (ending == ENDED_LIMIT)
		return job->options->time.timeout_ns ? EXIT_TIMEOUT : 0;
	return ending == ENDED_ON_REQUEST ? 0 : runner_outcome(job->runner)->status;
}

static int warm_up(struct job *job, unsigned run, struct error *err)
{
	int rc = before_run(job, err);

	if (rc < 0 || job->over)
		return rc;
	rc = meter_warm_up(job->meter, err);
	if (rc < 0)
		return failed(job, rc, err);
	job->status = status_of(job, rc);
	job->over = job->status != 0;
	if (job->over && rc != ENDED_SIGNAL)
		cli_complain("warm-up run %u exited with status %d", run, job->status);
	return run_hook(job, "--post", job->options->time.post, err);
}

/* A repeated run that failed did other work than the rest, so it stays out of their mean. */
static bool keep_run(struct job *job, unsigned run, enum ending ending)
{
	struct recording *recording = meter_recording(job->meter);
	char why[64] = "was interrupted";

	if (!run || (ending != ENDED_SIGNAL && !job->status))
		return true;
	job->over = true;
	if (ending == ENDED_SIGNAL && !job->status)
		job->status = 128 + runner_interrupted(job->runner);
	if (ending != ENDED_SIGNAL)
		snprintf(why, sizeof(why), "exited with status %d", job->status);
	if (run == 1)
		recording_note(recording, "Run 1 %s, and no more were made.", why);
	else
		recording_note(recording,
			       "Run %u %s and is left out: these figures are of the %u before it.",
			       run, why, run - 1);
	return run == 1;
}

static int measure_once(struct job *job, unsigned run, struct counts *counts, struct error *err)
{
	struct counts_sink sink = presenter_sink(job->presenter);
	int rc = before_run(job, err);

	if (rc < 0 || job->over)
		return rc;
	rc = meter_run(job->meter, counts, err);
	if (rc < 0)
		return failed(job, rc, err);
	job->status = status_of(job, rc);
	job->over = !run;
	counts->run = run;
	rc = keep_run(job, run, rc) ?
		     sink.take(sink.context, meter_recording(job->meter), counts, err) :
		     0;
	return rc < 0 ? rc : run_hook(job, "--post", job->options->time.post, err);
}

static int64_t limit_ns(const struct time_options *time)
{
	return time->duration_s ? (int64_t)ceil(time->duration_s * NS_PER_S) : time->timeout_ns;
}

/* Into job->profile, whose selection says what to sample. */
static int profile_once(struct job *job, struct error *err)
{
	const struct measure_options *options = job->options;
	struct profiler_options wanted = { .target = options->target,
					   .sampling = options->sampling,
					   .launch.argv = job->argv,
					   .limit_ns = limit_ns(&options->time) };
	struct counts_sink sink = presenter_sink(job->presenter);
	struct counts counts;
	int rc;

	counts_init(&counts);
	rc = profiler_run(job->cpu, job->runner, &wanted, job->profile, &counts, err);
	if (rc < 0) {
		rc = failed(job, rc, err);
	} else {
		job->status = status_of(job, rc);
		rc = sink.take(sink.context, job->profile, &counts, err);
	}
	counts_free(&counts);
	return rc;
}

static int profile_bottleneck(struct job *job, const struct counts *counts, struct error *err)
{
	const struct recording *tree = meter_recording(job->meter);
	struct selection selection = { .mode = MODE_PROFILE,
				       .core = tree->selection.core,
				       .each_core = tree->selection.each_core,
				       .exclude = job->options->selection.exclude };
	int rc;

	job->profile = meter_new_recording(job->cpu, &selection, job->argv);
	rc = bottleneck_select(job->profile, tree, counts, err);
	if (job->argv && runner_input_is_stream(job->runner))
		recording_note(job->profile,
			       "Standard input is a pipe, so only the first run got all of it.");
	job->over = false;
	if (rc == 0)
		rc = before_run(job, err);
	if (rc == 0 && !job->over)
		rc = profile_once(job, err);
	return rc < 0 ? rc : run_hook(job, "--post", job->options->time.post, err);
}

static int measure_all(struct job *job, struct error *err)
{
	const struct time_options *time = &job->options->time;
	struct counts counts;
	int rc = 0;

	meter_recording(job->meter)->nr_runs = time->nr_runs;
	counts_init(&counts);
	for (unsigned run = 1; rc == 0 && !job->over && run <= time->nr_warmups; run++)
		rc = warm_up(job, run, err);
	for (unsigned run = 1; rc == 0 && !job->over && (!time->nr_runs || run <= time->nr_runs);
	     run++)
		rc = measure_once(job, repeats(job) ? run : 0, &counts, err);
	if (rc == 0 && job->options->then_profile && !job->status &&
	    !runner_interrupted(job->runner))
		rc = profile_bottleneck(job, &counts, err);
	counts_free(&counts);
	return rc;
}

/* What was measured is written even if something failed afterwards. */
static int measure_and_present(struct job *job, struct error *err)
{
	int rc = job->meter ? measure_all(job, err) : profile_once(job, err);
	struct error later;
	int written = presenter_finish(job->presenter,
				       job->profile ? job->profile : meter_recording(job->meter),
				       rc < 0 ? &later : err);

	if (rc < 0 || written < 0)
		return rc < 0 ? rc : written;
	if (job->announced && !runner_outcome(job->runner)->exec_errno &&
	    (!meter_coverage(job->meter)->any || meter_coverage(job->meter)->lost))
		return EXIT_OWN_FAILURE;
	return job->status;
}

static struct meter_options meter_options_of(struct job *job)
{
	const struct measure_options *options = job->options;
	struct meter_options made = {
		.selection = &options->selection,
		.target = options->target,
		.timing = options->time.timing,
		.launch = { .argv = job->argv, .scheduler_times = true, .repeated = repeats(job) },
		.intervals = presenter_sink(job->presenter),
		.on_pass = on_pass,
		.context = job
	};

	made.timing.limit_ns = limit_ns(&options->time);
	return made;
}

int measure_run(struct measure_options *options, char **argv, struct error *err)
{
	struct job job = { .options = options, .argv = *argv ? argv : NULL };
	struct machine *machine = NULL;
	struct meter_options wanted;
	struct arena arena = { 0 };
	struct cpu cpu;
	int rc = measure_check(options, job.argv, err);

	if (rc == 0)
		rc = definitions_load(&options->definitions, &arena,
				      &options->selection.definitions, err);
	if (rc == 0)
		rc = machine_new(&machine, err);
	if (rc == 0)
		rc = presenter_new(&job.presenter, &options->output, true, err);
	if (rc == 0)
		rc = runner_new(&job.runner, err);
	if (rc == 0) {
		cpu_detect(&cpu, machine);
		wanted = meter_options_of(&job);
		job.cpu = &cpu;
		if (options->selection.mode == MODE_PROFILE)
			job.profile = meter_new_recording(&cpu, &options->selection, job.argv);
		else
			rc = meter_new(&job.meter, &cpu, job.runner, &wanted, err);
	}
	if (rc == 0)
		rc = measure_and_present(&job, err);
	presenter_free(job.presenter);
	meter_free(job.meter);
	recording_free(job.profile);
	runner_free(job.runner);
	machine_free(machine);
	vec_free(&options->selection.definitions);
	arena_free(&arena);
	return rc;
}
