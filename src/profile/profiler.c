/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/profiler.h"

#include <errno.h>

#include "collect/affinity.h"
#include "profile/sampler.h"
#include "profile/summary.h"

/* With fewer samples, a share of one half is uncertain by more than ten points. */
#define FEW_SAMPLES 100
#define ENOUGH_NS (100 * NS_PER_MS)
#define ENOUGH_SAMPLED 0.75

struct profiler {
	const struct cpu *cpu;
	struct runner *runner;
	const struct profiler_options *options;
	struct recording *recording;
	struct target *target;
	struct choices choices;
	struct tally tally;
	struct summary_options summary;
	int64_t elapsed_ns, cpu_ns;
	bool exhaustive; /* every event was a sample */
	bool samples_all_time; /* the one event is a clock, which leaves nothing out */
	enum ending ending;
};

static void watch(struct profiler *profiler, struct sampler *sampler)
{
	const struct profiler_options *options = profiler->options;
	int64_t start_ns = monotonic_ns();
	int64_t end_ns = options->limit_ns ? start_ns + options->limit_ns : NEVER;

	for (;;) {
		int64_t tick_ns = monotonic_ns() + TARGET_POLL_MS * NS_PER_MS;
		enum wake wake =
			runner_wait(profiler->runner, sampler->rings.fds.at, sampler->rings.fds.nr,
				    tick_ns < end_ns ? tick_ns : end_ns);
		int unused;

		if (wake == WAKE_ENDED || wake == WAKE_SIGNAL ||
		    (!options->launch.argv && !target_alive(profiler->target, &unused)))
			break;
		if (monotonic_ns() >= end_ns) {
			profiler->ending = ENDED_LIMIT;
			if (!options->launch.argv)
				break;
			runner_terminate(profiler->runner);
			end_ns = NEVER;
		}
		sampler_drain(sampler);
	}
	profiler->elapsed_ns += monotonic_ns() - start_ns;
	sampler_stop(sampler);
}

static void take_outcome(struct profiler *profiler)
{
	const struct outcome *outcome = runner_outcome(profiler->runner);

	if (profiler->target->kind != TARGET_COMMAND)
		return;
	profiler->cpu_ns += outcome->user_ns + outcome->system_ns;
	if (outcome->nr_survivors)
		recording_note(profiler->recording,
			       "The command left %u process%s running, whose later work is not in "
			       "this profile.",
			       outcome->nr_survivors, outcome->nr_survivors == 1 ? "" : "es");
}

/* `pinned` is the core type to keep the command on, or NULL. */
static int sample_once(struct profiler *profiler, const struct core *pinned, struct error *err)
{
	struct sampler sampler = { .cpu = profiler->cpu,
				   .target = profiler->target,
				   .sampling = profiler->options->sampling,
				   .recording = profiler->recording,
				   .tally = &profiler->tally };
	struct launch launch = profiler->options->launch;
	struct cpu_list cpus = profiler->target->cpus;
	pid_t command = 0;
	int rc;

	launch.cpus = affinity_of_core(profiler->cpu, pinned);
	if (launch.cpus.nr)
		cpus = cpu_list_common(&cpus, &launch.cpus, &profiler->recording->arena);
	if (launch.argv && (command = runner_fork(profiler->runner, &launch, err)) < 0)
		return command;
	if (launch.argv && profiler->target->kind == TARGET_COMMAND &&
	    runner_outcome(profiler->runner)->guarded)
		rc = error_set(
			err, -EACCES,
			"cannot sample %s: it gains privileges or may not be read, so the "
			"kernel takes all events off it. Run cpuperf as its owner, or use -a.",
			launch.argv[0]);
	else
		rc = sampler_open(&sampler, &profiler->choices, &cpus, command, err);
	if (rc == 0 && command)
		rc = runner_release(profiler->runner, err);
	else if (command)
		runner_cancel(profiler->runner);
	if (rc == 0) {
		watch(profiler, &sampler);
		take_outcome(profiler);
	}
	for (size_t i = 0; i < MAX_CORES; i++) {
		const struct source *source = &sampler.sources[i];

		if (!source->event)
			continue;
		profiler->summary.events[i] = source->event;
		profiler->samples_all_time = event_is_clock(source->event) &&
					     source->event->core == CORE_ANY &&
					     source->attr.inherit && !source->attr.exclude_kernel &&
					     !source->attr.exclude_user;
		profiler->exhaustive = !source->attr.freq && source->attr.sample_period == 1;
	}
	sampler_close(&sampler);
	return rc;
}

static int sample_on_each(struct profiler *profiler, struct error *err)
{
	int rc = 0;

	for (size_t i = 0; i < profiler->choices.nr; i++) {
		struct choice *choice = &profiler->choices.at[i];

		vec_each(event, &choice->events)
			event->core = choice->core->type;
		if (choice->events.nr)
			rc = sample_once(profiler, choice->core, err);
		if (rc < 0 || runner_interrupted(profiler->runner) ||
		    (choice->events.nr && runner_outcome(profiler->runner)->status))
			break;
	}
	return rc;
}

static void note_scarcity(struct profiler *profiler, uint64_t samples)
{
	const struct event *event = profiler->summary.events[0];
	struct recording *recording = profiler->recording;
	bool by_default = !recording->selection.events && !recording->selection.node;

	if (!samples && by_default && event && event->kind == EVENT_CORE &&
	    !profiler->options->sampling.period && profiler->cpu_ns > ENOUGH_NS) {
		recording_note(
			recording,
			"The program ran, but the PMU gave no samples, as happens in some virtual machines. Try -e cpu-clock.");
	} else if (!samples) {
		recording_note(recording,
			       "There are no samples: the event did not occur often enough, as "
			       "when a program only waits or ends at once.");
	} else if (samples < FEW_SAMPLES && !profiler->exhaustive) {
		recording_note(recording,
			       "With so few samples (%u) the shares are rough. Run for longer, or "
			       "sample more often: -F or -c.",
			       (unsigned)samples);
	}
}

/* Each new thread's timer starts afresh, so what it runs after its last sample is never seen. */
static void note_shortfall(struct profiler *profiler, const struct scope *total)
{
	double sampled = (double)total->readings.at->count / (double)profiler->cpu_ns;

	if (profiler->samples_all_time && !profiler->tally.lost && profiler->cpu_ns > ENOUGH_NS &&
	    sampled < ENOUGH_SAMPLED)
		recording_note(
			profiler->recording,
			"The samples account for only %.0f%% of the CPU time: threads and "
			"processes that live for only a few sampling periods are partly missed. Sample more often: -F.",
			100 * sampled);
}

static void summarize(struct profiler *profiler, struct counts *counts)
{
	struct recording *recording = profiler->recording;
	const struct target *target = profiler->target;

	profiler->summary.lines = profiler->options->sampling.lines;
	profiler->summary.stacks = profiler->options->sampling.stacks;
	note_scarcity(profiler,
		      summary_write(&profiler->tally, &profiler->summary, recording, counts));
	note_shortfall(profiler, counts->scopes.at);
	*scope_reading(&counts->scopes.at[0],
		       recording_tool_counter(recording, "duration_time", "ns")) =
		(struct reading){ .count = profiler->elapsed_ns, .present = true };
	recording->target = arena_strdup(&recording->arena, target->words);
	recording->system_wide = target->kind == TARGET_CPUS;
}

static int prepare(struct profiler *profiler, const struct core **only, struct error *err)
{
	const struct profiler_options *options = profiler->options;
	struct selection *selection = &profiler->recording->selection;
	int rc = elfutils_load_elf(err);

	if (rc == 0 && options->sampling.lines)
		rc = elfutils_load_dwarf(err);
	if (rc < 0)
		return rc;
	selection->each_core &= profiler->cpu->nr_cores > 1;
	*only = selection->core == CORE_ANY ? NULL : cpu_core(profiler->cpu, selection->core);
	if (selection->core != CORE_ANY && !*only)
		return error_set(err, -ENODEV, "this CPU has no %s: leave out --core",
				 core_type_names[selection->core]);
	rc = target_new(&profiler->target, &options->target, profiler->cpu, *only,
			options->launch.argv, err);
	if (rc < 0)
		return rc;
	if (selection->each_core && profiler->target->kind != TARGET_COMMAND)
		return error_set(err, -EINVAL, "--core=each needs a command, and no other target");
	return choices_find(&profiler->choices, profiler->cpu, *only, profiler->recording, err);
}

int profiler_run(const struct cpu *cpu, struct runner *runner,
		 const struct profiler_options *options, struct recording *recording,
		 struct counts *counts, struct error *err)
{
	struct profiler profiler = {
		.cpu = cpu, .runner = runner, .options = options, .recording = recording
	};
	const struct core *only = NULL;
	int rc = prepare(&profiler, &only, err);

	profiler.tally.modules.debug_dir =
		options->sampling.debug_dir ? options->sampling.debug_dir : "/usr/lib/debug";
	if (rc == 0)
		rc = recording->selection.each_core ? sample_on_each(&profiler, err) :
						      sample_once(&profiler, only, err);
	if (rc == 0)
		summarize(&profiler, counts);
	tally_free(&profiler.tally);
	choices_free(&profiler.choices);
	target_free(profiler.target);
	if (rc < 0)
		return rc;
	return runner_interrupted(runner) ? ENDED_SIGNAL : (int)profiler.ending;
}
