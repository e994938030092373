/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/trial.h"

#include <errno.h>

#include "analyze/analysis.h"
#include "compare/argv.h"

#define SIGNALLED 128
/* Below this, finding the time spent waiting and blocked would cost a noticeable part of a run. */
#define BRIEF_NS (5 * NS_PER_MS)

struct contender {
	struct side *side;
	struct selection selection;
	struct meter_options options;
	struct meter *meter;
	struct analysis *analysis;
};

struct trial {
	const struct trial_options *options;
	struct runner *runner;
	struct launch pre;
	struct contender *contenders;
	size_t *order, nr;
	unsigned short random[3];
	struct counts counts;
	struct arena arena;
};

int trial_new(struct trial **out, const struct cpu *cpu, struct runner *runner, struct side *sides,
	      size_t nr_sides, const struct trial_options *options, struct error *err)
{
	struct trial *trial = mem_alloc(1, sizeof(*trial));
	int64_t seed = monotonic_ns();
	bool with_shell = false;
	int rc = 0;

	*trial = (struct trial){ .options = options, .runner = runner, .nr = nr_sides };
	memcpy(trial->random, &seed, sizeof(trial->random));
	counts_init(&trial->counts);
	trial->contenders = arena_alloc(&trial->arena, nr_sides, sizeof(*trial->contenders));
	trial->order = arena_alloc(&trial->arena, nr_sides, sizeof(*trial->order));
	if (options->pre)
		trial->pre = (struct launch){ .argv = argv_of(options->pre, true, &trial->arena),
					      .discard_output = !options->show_output };
	/* A shell for one side only would count against it. */
	for (size_t i = 0; i < nr_sides; i++)
		with_shell |= argv_needs_shell(sides[i].label);
	for (size_t i = 0; rc == 0 && i < nr_sides; i++) {
		struct contender *contender = &trial->contenders[i];

		contender->side = &sides[i];
		contender->selection = options->selection;
		contender->selection.core = sides[i].only;
		contender->options = (struct meter_options){
			.selection = &contender->selection,
			.launch = { .argv = argv_of(sides[i].label, with_shell, &trial->arena),
				    .discard_output = !options->show_output,
				    .scheduler_times = true,
				    .repeated = true },
		};
		rc = meter_new(&contender->meter, cpu, runner, &contender->options, err);
	}
	if (rc < 0) {
		trial_free(trial);
		return rc;
	}
	*out = trial;
	return 0;
}

void trial_free(struct trial *trial)
{
	if (!trial)
		return;
	for (size_t i = 0; i < trial->nr; i++) {
		analysis_free(trial->contenders[i].analysis);
		meter_free(trial->contenders[i].meter);
	}
	counts_free(&trial->counts);
	arena_free(&trial->arena);
	free(trial);
}

static int interruption(struct trial *trial, struct error *err)
{
	int signal = runner_interrupted(trial->runner);

	return signal ? error_set(err, SIGNALLED + signal, "interrupted by SIG%s",
				  sigabbrev_np(signal)) :
			0;
}

/* The exit status that the last command calls for, given what starting it returned. */
static int check_ending(struct trial *trial, int rc, bool may_fail, struct error *err)
{
	const struct outcome *outcome = runner_outcome(trial->runner);

	if (rc < 0)
		return outcome->exec_errno ? outcome->status : rc;
	if (outcome->signal)
		return error_set(err, outcome->status, "it died of signal %d (%s)", outcome->signal,
				 strsignal(outcome->signal));
	if (!outcome->status || may_fail)
		return 0;
	return error_set(err, outcome->status, "it exited with status %d%s", outcome->status,
			 trial->options->show_output ? "" : " (--show-output shows what it wrote)");
}

static int measure(struct trial *trial, struct contender *contender, bool warm_up,
		   struct error *err)
{
	const struct side *side = contender->side;
	int rc = 0;

	if (trial->pre.argv) {
		rc = check_ending(trial, runner_run(trial->runner, &trial->pre, err), false, err);
		if (rc)
			error_prepend(err, "--pre '%s' failed: ", trial->options->pre);
	}
	if (rc == 0 && !runner_interrupted(trial->runner)) {
		rc = check_ending(trial, meter_run(contender->meter, &trial->counts, err),
				  trial->options->ignore_failure, err);
		if (rc > 0 && warm_up)
			error_prepend(err, "a warm-up run of '%s' failed: ", side->label);
		else if (rc > 0)
			error_prepend(err, "run %zu of '%s' failed: ", side->runs.nr + 1,
				      side->label);
	}
	/* A run that a signal reached is not whole, however it ended. */
	return interruption(trial, err) ?: rc;
}

/* Times and memory are still worth comparing, unless the user named the events. */
static int check_coverage(const struct contender *contender, struct error *err)
{
	const struct coverage *coverage = meter_coverage(contender->meter);

	if (coverage->any)
		return 0;
	if (contender->selection.events)
		return error_set(err, -ENOTSUP, "%s", coverage->why_none.text);
	recording_note(meter_recording(contender->meter), "%s", coverage->why_none.text);
	return 0;
}

static int run_once(struct trial *trial, struct contender *contender, bool warm_up,
		    struct error *err)
{
	int rc = measure(trial, contender, warm_up, err);
	struct results *results;

	if (rc || warm_up)
		return rc;
	if (!contender->analysis)
		rc = check_coverage(contender, err) ?:
			     analysis_new(&contender->analysis, meter_recording(contender->meter),
					  err);
	if (rc == 0)
		rc = analysis_run(contender->analysis, &trial->counts, &results, err);
	if (rc == 0)
		side_add(contender->side, results);
	return rc;
}

static void shuffle(struct trial *trial)
{
	for (size_t i = 0; i < trial->nr; i++) {
		size_t other = (size_t)(erand48(trial->random) * (double)(i + 1));

		trial->order[i] = trial->order[other];
		trial->order[other] = i;
	}
}

int trial_round(struct trial *trial, bool warm_up, struct error *err)
{
	const struct outcome *outcome = runner_outcome(trial->runner);
	size_t nr_finished = trial->contenders[0].side->runs.nr;
	bool brief = warm_up;
	int rc = 0;

	shuffle(trial);
	for (size_t i = 0; rc == 0 && i < trial->nr; i++) {
		rc = run_once(trial, &trial->contenders[warm_up ? i : trial->order[i]], warm_up,
			      err);
		brief &= outcome->end_ns - outcome->start_ns < BRIEF_NS;
	}
	for (size_t i = 0; brief && i < trial->nr; i++)
		meter_launch(trial->contenders[i].meter)->scheduler_times = false;
	for (size_t i = 0; rc && i < trial->nr; i++)
		side_truncate(trial->contenders[i].side, nr_finished);
	return rc;
}
