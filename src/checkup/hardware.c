/* SPDX-License-Identifier: GPL-2.0-only */
#include "checkup/hardware.h"

#include <math.h>

#include "analyze/analysis.h"
#include "checkup/loop.h"
#include "checkup/probe.h"
#include "collect/meter.h"

#define LOOP_TOLERANCE_PERCENT 1
#define SUM_TOLERANCE_PERCENT 5
#define REPORT_FIX "Do not trust these counters; report it with `cpuperf doctor --format=json`."
#define HELD_FIX \
	"Stop whatever else uses the counters: a profiler, a monitoring agent, a virtual machine."

static void judge_loop(struct checkup *checkup, const struct core *core,
		       const struct loop_count *loop)
{
	double count = loop->count / loop->running;
	double off = 100 * (count / LOOP_INSTRUCTIONS - 1);
	struct check *check = checkup_add(checkup, "counters", core->type,
					  "a loop of %d instructions counts %.0f (%+.2f%%)",
					  LOOP_INSTRUCTIONS, count, off);

	check->measured = count;
	check->expected = LOOP_INSTRUCTIONS;
	if (fabs(off) > LOOP_TOLERANCE_PERCENT && loop->running < 1)
		check_fault(check, HEALTH_LIMITED, "counters_held", HELD_FIX);
	else if (fabs(off) > LOOP_TOLERANCE_PERCENT)
		check_fault(check, HEALTH_LIMITED, "wrong_count", REPORT_FIX);
}

bool hardware_check_loop(struct checkup *checkup, const struct core *core)
{
	const struct cpu *cpu = checkup->cpu;
	struct event event = probe_event(cpu, core, "instructions", &checkup->arena);
	struct loop_count loop = probe_loop(cpu, core, &event, 1);
	struct diagnosis diagnosis;

	if (loop.count > 0) {
		judge_loop(checkup, core, &loop);
		return true;
	}
	if (loop.elsewhere) {
		check_fault(checkup_add(checkup, "counters", core->type,
					"our cpuset has no core of this type"),
			    HEALTH_NO, "cpuset", "Give the container or job one of those CPUs.");
	} else if (!loop.error && loop.running == 0) {
		check_fault(checkup_add(checkup, "counters", core->type,
					"a counter opens but never gets a turn"),
			    HEALTH_NO, "counters_held", HELD_FIX);
	} else {
		diagnosis = loop.error ?
				    diagnose_refusal(cpu, &(struct refusal){ loop.error, &event,
									     false, 0, false }) :
				    diagnose_dead_pmu(cpu);
		checkup_add_refusal(checkup, "counters", core->type, &diagnosis);
	}
	return false;
}

static unsigned nr_general(const struct core *core, const struct event *event)
{
	return (unsigned)__builtin_popcountll(event->counters & core->counters & GENERAL_COUNTERS);
}

void hardware_check_free(struct checkup *checkup, const struct core *core)
{
	const struct cpu *cpu = checkup->cpu;
	/* Neither has a fixed counter, and both may use any other. */
	struct event event = probe_event(
		cpu, core, core->family == FAMILY_POWER ? "L1-icache-loads" : "branches",
		&checkup->arena);
	unsigned nr_all = nr_general(core, &event), nr_free = nr_all;
	/* On Intel the watchdog takes a fixed counter instead. */
	unsigned nr_excused =
		core->family == FAMILY_AMD && machine_platform(cpu->machine)->watchdog;
	struct check *check;

	if (event.status != STATUS_OK || !nr_all)
		return;
	while (nr_free && probe_loop(cpu, core, &event, nr_free).running == 0)
		nr_free--;
	check = checkup_add(checkup, "free_counters", core->type,
			    "%u of the %u general counters can be used at once", nr_free, nr_all);
	check->measured = nr_free;
	check->expected = nr_all;
	if (nr_free + nr_excused >= nr_all)
		return;
	if (probe_loop(cpu, core, &event, nr_free + 1).error)
		check_fault(check, HEALTH_LIMITED, "counters_missing",
			    "Have the hypervisor or the firmware leave all counters to Linux.");
	else
		check_fault(check, HEALTH_LIMITED, "counters_held", HELD_FIX);
}

static void judge_tree(struct checkup *checkup, const struct core *core,
		       const struct section *section)
{
	double sum = NAN;
	bool suspect = false;
	struct check *check;
	size_t nr_nodes = 0;

	for (const struct row *row = section->rows; row < section->rows + section->nr_rows; row++) {
		if (row->kind != ROW_NODE || row->metric->level != 1)
			continue;
		sum = (nr_nodes++ ? sum : 0) +
		      (row->status < STATUS_NOT_COUNTED ? 100 * row->share : NAN);
		suspect |= row->status == STATUS_SUSPECT;
	}
	if (isnan(sum)) {
		check_fault(checkup_add(checkup, "topdown", core->type,
					"the events of level 1 cannot all be counted"),
			    HEALTH_NO, "topdown_events",
			    "See which and why with `cpuperf topdown -l 1 -- true`.");
		return;
	}
	check = checkup_add(checkup, "topdown", core->type, "level 1 sums to %.1f%%%s", sum,
			    suspect ? ", but its nodes are implausible" : "");
	check->measured = sum;
	check->expected = 100;
	if (suspect || fabs(sum - 100) > SUM_TOLERANCE_PERCENT)
		check_fault(check, HEALTH_LIMITED, "wrong_tree", REPORT_FIX);
}

void hardware_check_topdown(struct checkup *checkup, const struct core *core, struct runner *runner,
			    char *const *busy)
{
	const struct selection selection = {
		.mode = MODE_TOPDOWN, .level = 1, .core = core->type, .no_multiplex = true
	};
	const struct meter_options options = { .selection = &selection,
					       .launch = { .argv = busy, .discard_output = true } };
	struct analysis *analysis = NULL;
	struct meter *meter = NULL;
	struct results *results;
	struct counts counts;
	struct error err;

	counts_init(&counts);
	if (meter_new(&meter, checkup->cpu, runner, &options, &err) < 0 ||
	    meter_run(meter, &counts, &err) < 0 ||
	    analysis_new(&analysis, meter_recording(meter), &err) < 0 ||
	    analysis_run(analysis, &counts, &results, &err) < 0)
		check_fault(checkup_add(checkup, "topdown", core->type, "%s", err.text), HEALTH_NO,
			    "other", "Report it with `cpuperf doctor --format=json`.");
	else
		judge_tree(checkup, core, &results->sections[0]);
	analysis_free(analysis);
	meter_free(meter);
	counts_free(&counts);
}
