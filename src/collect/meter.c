/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/meter.h"

#include <errno.h>
#include <time.h>

#include "collect/affinity.h"
#include "collect/gaps.h"
#include "collect/watch.h"
#include "machine/sysfs.h"

/* What is counted on one core type under --core=each; else all that is counted. */
struct lane {
	const struct core *only;
	struct target *target;
	struct lineup lineup;
	tool_list tools;
	bool settled;
};

/* One run of the command, among those of a measurement. */
struct cursor {
	struct lane *lane;
	unsigned pass; /* of that lane */
	unsigned nr_done;
};

struct meter {
	const struct cpu *cpu;
	struct runner *runner;
	struct meter_options options;
	struct recording *recording;
	struct coverage coverage;
	struct control control;
	struct lane lanes[MAX_CORES];
	unsigned nr_lanes;
	unsigned nr_runs;

	/* The last run's stay open: the kernel patches its own code at an event's first open. */
	struct bank bank;
	struct regions *regions; /* during a pass that has them */
};

struct recording *meter_new_recording(const struct cpu *cpu, const struct selection *selection,
				      char *const *argv)
{
	struct recording *recording = recording_new();
	char started[sizeof("2000-01-01T00:00:00Z")];
	time_t now = time(NULL);
	struct tm utc;

	recording->platform = *machine_platform(cpu->machine);
	recording->platform.cpu = cpu->name;
	recording->selection = *selection;
	recording->selection.definitions = (definition_list){ 0 };
	vec_each(definition, &selection->definitions)
		vec_add(&recording->selection.definitions, *definition);
	for (char *const *word = argv; word && *word; word++)
		vec_add(&recording->command, *word);
	strftime(started, sizeof(started), "%FT%TZ", gmtime_r(&now, &utc));
	recording->started = arena_strdup(&recording->arena, started);
	return recording;
}

static int add_lane(struct meter *meter, const struct core *only, struct error *err)
{
	struct lane *lane = &meter->lanes[meter->nr_lanes++];
	struct selection selection = meter->recording->selection;
	int rc = target_new(&lane->target, &meter->options.target, meter->cpu, only,
			    meter->options.launch.argv, err);

	lane->only = only;
	if (selection.each_core)
		selection.core = only->type;
	return rc < 0 ? rc : lineup_init(&lane->lineup, meter->cpu, &selection, lane->target, err);
}

static int add_lanes(struct meter *meter, struct error *err)
{
	struct selection *selection = &meter->recording->selection;
	const struct cpu *cpu = meter->cpu;
	const struct core *only =
		selection->core == CORE_ANY ? NULL : cpu_core(cpu, selection->core);
	int rc = 0;

	if (selection->core != CORE_ANY && !only)
		return error_set(err, -ENODEV, "--core: this CPU has no %s; leave the option out",
				 core_type_names[selection->core]);
	selection->each_core &= cpu->nr_cores > 1;
	if (!selection->each_core)
		return add_lane(meter, only, err);
	for (unsigned i = 0; rc == 0 && i < cpu->nr_cores; i++)
		rc = add_lane(meter, &cpu->cores[i], err);
	return rc;
}

int meter_new(struct meter **out, const struct cpu *cpu, struct runner *runner,
	      const struct meter_options *options, struct error *err)
{
	struct meter *meter = mem_alloc(1, sizeof(*meter));
	const struct target *target;
	int rc;

	meter->cpu = cpu;
	meter->runner = runner;
	meter->options = *options;
	meter->recording = meter_new_recording(cpu, options->selection, options->launch.argv);
	meter->recording->interval_s = (double)options->timing.interval_ns / NS_PER_S;
	rc = control_open(&meter->control, options->timing.control, err);
	if (rc == 0)
		rc = add_lanes(meter, err);
	if (rc < 0) {
		meter_free(meter);
		return rc;
	}
	target = meter_target(meter);
	meter->recording->target = target->words;
	meter->recording->system_wide = target->kind == TARGET_CPUS;
	*out = meter;
	return 0;
}

void meter_free(struct meter *meter)
{
	if (!meter)
		return;
	bank_abandon(&meter->bank);
	for (unsigned i = 0; i < meter->nr_lanes; i++) {
		vec_free(&meter->lanes[i].tools);
		lineup_free(&meter->lanes[i].lineup);
		target_free(meter->lanes[i].target);
	}
	control_close(&meter->control);
	recording_free(meter->recording);
	free(meter);
}

static void describe_lane(struct meter *meter, struct lane *lane)
{
	struct recording *recording = meter->recording;
	size_t first = recording->counters.nr;

	recording->selection.exclude = lane->lineup.selection.exclude;
	plan_describe(lane->lineup.plan, lane->lineup.demand, recording);
	tools_describe(&lane->tools, lane->lineup.plan, lane->target, recording);
	for (size_t i = first; recording->selection.each_core && i < recording->counters.nr; i++)
		recording->counters.at[i].core = lane->only->type;
}

/* Whether the command's rusage will give context switches that the kernel would not count. */
static bool has_stand_in(const struct meter *meter, const struct lane *lane)
{
	const struct timing *timing = &meter->options.timing;

	return lane->lineup.user_only && lane->lineup.selection.mode == MODE_STAT &&
	       lane->target->kind == TARGET_COMMAND && lane->target->inherit && !timing->delay_ns &&
	       !timing->interval_ns && !timing->control && tools_give_switches(&lane->tools);
}

static int settle(struct meter *meter, struct lane *lane, const struct bank_request *request,
		  struct error *err)
{
	struct coverage *coverage = &meter->coverage;
	const struct lineup *lineup = &lane->lineup;
	int rc;

	bank_close(&meter->bank);
	rc = lineup_settle(&lane->lineup, &meter->bank, request, err);
	if (rc < 0)
		return rc;
	lane->settled = true;
	describe_lane(meter, lane);
	coverage->user_only = lineup->user_only;
	if (gaps_leave_any(lineup) || has_stand_in(meter, lane)) {
		coverage->any = true;
		gaps_note(lineup, meter->recording);
		return 0;
	}
	rc = gaps_explain_all(lineup, &coverage->why_none);
	/* Level 0 is worth having, unless the user waits for other figures or may have none. */
	if (lane->target->kind == TARGET_COMMAND ||
	    (lineup->selection.mode == MODE_TOPDOWN && rc != -EACCES))
		return 0;
	*err = coverage->why_none;
	return rc;
}

static int reopen(struct meter *meter, struct lane *lane, unsigned pass,
		  const struct bank_request *request, struct error *err)
{
	struct group_failure failure;
	struct bank last = meter->bank;
	int rc;

	meter->bank = (struct bank){ 0 };
	/* On CPUs and running tasks they would go on taking counters. */
	if (lane->target->kind != TARGET_COMMAND || last.has_uncore)
		bank_close(&last);
	rc = bank_open(&meter->bank, lane->lineup.plan, pass, request, &failure);
	bank_close(&last);
	if (rc == -EMFILE)
		rc = bank_open(&meter->bank, lane->lineup.plan, pass, request, &failure);
	return rc < 0 ? lineup_explain(&lane->lineup, &failure, err) : 0;
}

static int open_counters(struct meter *meter, struct lane *lane, unsigned pass, struct error *err)
{
	struct bank_request request = { .cpu = meter->cpu,
					.target = lane->target,
					.start_at_exec = !meter->options.timing.delay_ns };
	struct launch launch = meter->options.launch;
	int rc = 0;

	if (launch.argv) {
		launch.cpus = affinity_of_core(meter->cpu, lane->only);
		launch.scheduler_times &= lane->target->kind == TARGET_COMMAND;
		if (meter->regions)
			launch.variable = regions_variable(meter->regions);
		rc = request.command = runner_fork(meter->runner, &launch, err);
	}
	if (rc >= 0)
		rc = lane->settled ? reopen(meter, lane, pass, &request, err) :
				     settle(meter, lane, &request, err);
	if (rc == 0 && lane->target->kind == TARGET_TASKS && !meter->bank.layout.sites.nr)
		rc = error_set(err, -ESRCH, "%s ended before it could be measured",
			       lane->target->words);
	if (rc < 0)
		runner_cancel(meter->runner);
	return rc;
}

static bool gained_cpus(const struct meter *meter, const struct target *target)
{
	struct machine *machine = meter->cpu->machine;
	struct cpu_list now;

	if (target->kind < TARGET_CPUS || meter->options.target.cpus)
		return false;
	now = sysfs_cpus(machine, "/sys/devices/system/cpu/online");
	vec_each(cpu, &now)
		if (!cpu_list_has(machine_online(machine), *cpu))
			return true;
	return false;
}

static void note_run(struct meter *meter, const struct lane *lane)
{
	struct recording *recording = meter->recording;

	if (meter->bank.detached && meter->bank.groups.nr) {
		meter->coverage.lost = !meter->bank.has_uncore;
		recording_note(
			recording,
			"The kernel counts nothing in %s, since it gains privileges (set-user-ID, capabilities) or is unreadable. Start cpuperf with those privileges, as in `sudo cpuperf stat COMMAND`.",
			recording->command.at[0]);
	}
	if (gained_cpus(meter, lane->target))
		recording_note(recording, "CPUs came online during the run, and are not counted.");
	if (meter->bank.nr_unsure)
		recording_note(
			recording,
			"Threads kept starting while the counters were attached: a few of those may not be counted.");
	if (lane->target->kind == TARGET_COMMAND && lane->target->inherit &&
	    runner_outcome(meter->runner)->nr_survivors)
		recording_note(
			recording,
			"The command left processes running; what they do after it ended is not counted. Wait for them in the command, or use -p or -a.");
}

static void note_input(struct meter *meter)
{
	struct recording *recording = meter->recording;

	if (++meter->nr_runs == 2 && recording->command.nr && runner_input_is_stream(meter->runner))
		recording_note(
			recording,
			"Standard input is a pipe and cannot be rewound, so only the first run got all of it. Redirect it from a file.");
}

static unsigned count_passes(const struct meter *meter)
{
	unsigned nr = 0;

	for (unsigned i = 0; i < meter->nr_lanes; i++)
		nr += meter->lanes[i].lineup.plan->nr_passes;
	return nr;
}

static bool advance(const struct meter *meter, struct cursor *at)
{
	at->nr_done++;
	if (++at->pass < at->lane->lineup.plan->nr_passes)
		return true;
	at->pass = 0;
	return ++at->lane < meter->lanes + meter->nr_lanes;
}

static int watch_pass(struct meter *meter, struct cursor at, struct counts *counts,
		      struct error *err)
{
	const struct meter_options *options = &meter->options;
	const struct watch_request request = { .options = options,
					       .runner = meter->runner,
					       .target = at.lane->target,
					       .control = &meter->control,
					       .recording = meter->recording,
					       .bank = &meter->bank,
					       .tools = &at.lane->tools,
					       .pass = at.pass,
					       .regions = meter->regions };
	int rc = open_counters(meter, at.lane, at.pass, err);

	if (rc < 0)
		return rc;
	if (options->on_pass)
		options->on_pass(options->context, meter, at.nr_done, count_passes(meter));
	note_input(meter);
	rc = watch_run(&request, counts, err);
	if (rc >= 0)
		note_run(meter, at.lane);
	return rc;
}

static int run_pass(struct meter *meter, struct cursor at, struct counts *counts, struct error *err)
{
	int rc =
		at.lane->target->regions ? regions_open(&meter->regions, meter->recording, err) : 0;

	if (rc == 0)
		rc = watch_pass(meter, at, counts, err);
	regions_close(meter->regions);
	meter->regions = NULL;
	return rc;
}

/* The passes that did not run, or ran otherwise than the first, say that they are not counted. */
static void withhold(struct meter *meter, struct counts *counts, struct cursor from)
{
	const struct recording *recording = meter->recording;

	for (size_t i = 0; i < recording->counters.nr; i++) {
		const struct counter *counter = &recording->counters.at[i];
		int order = recording->selection.each_core ?
				    (int)counter->core - (int)from.lane->only->type :
				    0;
		bool repeated = counter->pmu && (strcmp(counter->pmu, TOOL_PMU) == 0 ||
						 strcmp(counter->pmu, "software") == 0);

		if (order < 0 || (order == 0 && counter->pass < (int)from.pass))
			continue;
		vec_each(scope, &counts->scopes)
			*scope_reading(scope, i) =
				(struct reading){ .status = STATUS_NOT_COUNTED,
						  .present = !(repeated && from.pass) };
	}
}

static void leave_out(struct meter *meter, struct counts *counts, struct cursor at, const char *why)
{
	recording_note(meter->recording, "Passes from %u of %u on are left out: %s.",
		       at.nr_done + 1, count_passes(meter), why);
	withhold(meter, counts, at);
}

int meter_run(struct meter *meter, struct counts *counts, struct error *err)
{
	const struct outcome *outcome = runner_outcome(meter->runner);
	struct cursor at = { .lane = meter->lanes };
	int ending, first_status;

	counts_clear(counts);
	ending = run_pass(meter, at, counts, err);
	first_status = outcome->status;
	while (ending >= 0 && advance(meter, &at)) {
		if (ending != ENDED_SIGNAL)
			ending = run_pass(meter, at, counts, err);
		if (ending == ENDED_SIGNAL || (ending >= 0 && outcome->status != first_status)) {
			leave_out(meter, counts, at,
				  ending == ENDED_SIGNAL ?
					  "the measurement was interrupted" :
					  "the command exited with another status than at first");
			break;
		}
	}
	return ending;
}

int meter_warm_up(struct meter *meter, struct error *err)
{
	const struct timing *timing = &meter->options.timing;
	struct launch launch = meter->options.launch;
	int64_t limit_ns = timing->limit_ns ? monotonic_ns() + timing->limit_ns : NEVER;
	bool late;
	int rc;

	launch.cpus = affinity_of_core(meter->cpu, meter->lanes[0].only);
	note_input(meter);
	rc = runner_fork(meter->runner, &launch, err);
	if (rc < 0 || (rc = runner_release(meter->runner, err)) < 0)
		return rc;
	late = runner_wait(meter->runner, NULL, 0, limit_ns) == WAKE_DEADLINE;
	runner_cancel(meter->runner);
	if (runner_interrupted(meter->runner))
		return ENDED_SIGNAL;
	return late ? ENDED_LIMIT : ENDED_ITSELF;
}

struct recording *meter_recording(const struct meter *meter)
{
	return meter->recording;
}

struct launch *meter_launch(struct meter *meter)
{
	return &meter->options.launch;
}

const struct coverage *meter_coverage(const struct meter *meter)
{
	return &meter->coverage;
}

const struct target *meter_target(const struct meter *meter)
{
	return meter->lanes[0].target;
}
