/* SPDX-License-Identifier: GPL-2.0-only */
#include "checkup/checkup.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "checkup/hardware.h"
#include "checkup/probe.h"
#include "model/model.h"

struct check *checkup_add(struct checkup *checkup, const char *name, enum core_type core,
			  const char *format, ...)
{
	char finding[sizeof(struct error)];
	va_list args;

	va_start(args, format);
	vsnprintf(finding, sizeof(finding), format, args);
	va_end(args);
	vec_add(&checkup->checks, (struct check){ .name = name,
						  .core = core,
						  .finding = arena_strdup(&checkup->arena, finding),
						  .measured = NAN,
						  .expected = NAN });
	return vec_last(&checkup->checks);
}

void check_fault(struct check *check, enum health health, const char *cause, const char *fix)
{
	check->health = health;
	check->cause = cause;
	check->fix = fix;
}

void checkup_add_refusal(struct checkup *checkup, const char *name, enum core_type core,
			 const struct diagnosis *diagnosis)
{
	check_fault(checkup_add(checkup, name, core, "%s", diagnosis->why), HEALTH_NO,
		    cause_names[diagnosis->cause], arena_strdup(&checkup->arena, diagnosis->fix));
}

static unsigned tree_depth(const struct cpu *cpu, const struct core *core)
{
	struct model *model = NULL;
	struct error ignored; /* only a user's definitions can be faulty */
	unsigned depth = model_new(&model, core, NULL, &ignored) < 0 ? 0 : model_depth(model);

	model_free(model);
	return depth;
}

static void check_model(struct checkup *checkup, const struct core *core, unsigned depth)
{
	const struct cpu *cpu = checkup->cpu;

	if (!cpu->name)
		check_fault(
			checkup_add(
				checkup, "model", core->type,
				"unknown model %s, so only generic and sysfs events, and no top-down tree",
				machine_cpuid(cpu->machine) ?: "of CPU"),
			HEALTH_LIMITED, "unknown_model",
			"Build cpuperf with newer tables (configure --with-pmu-events=DIR).");
	else if (!depth)
		check_fault(checkup_add(checkup, "model", core->type,
					"%s has events, but no top-down tree", core->title),
			    HEALTH_LIMITED, "no_tree",
			    "Write one for --metrics; see cpuperf-metrics(5).");
	else
		checkup_add(checkup, "model", core->type, "%s (%s), with %u top-down level%s",
			    core->title, cpu->name, depth, depth == 1 ? "" : "s");
}

/* Returns whether the kernel allows it. */
static bool check_open(struct checkup *checkup, const char *name, struct refusal request,
		       const char *finding)
{
	struct diagnosis diagnosis;

	probe_open(checkup->cpu->machine, &request);
	if (!request.error) {
		checkup_add(checkup, name, CORE_ANY, "%s", finding);
		return true;
	}
	diagnosis = diagnose_refusal(checkup->cpu, &request);
	checkup_add_refusal(checkup, name, CORE_ANY, &diagnosis);
	return false;
}

static void check_sampling(struct checkup *checkup, bool has_counters)
{
	const struct cpu *cpu = checkup->cpu;
	struct event cycles = probe_event(cpu, cpu->cores, "cycles", &checkup->arena);
	struct event timer = probe_event(cpu, cpu->cores, "cpu-clock", &checkup->arena);
	struct refusal on_cycles = { .error = -ENOENT, .event = &cycles, .sampling = true };

	if (has_counters)
		probe_open(cpu->machine, &on_cycles);
	if (on_cycles.error)
		check_open(checkup, "sampling",
			   (struct refusal){ .event = &timer, .sampling = true },
			   "profiles by time (cpu-clock), but not by hardware event");
	else
		checkup_add(checkup, "sampling", CORE_ANY,
			    "profiles by cycles or by any other event");
}

static void check_tracepoints(struct checkup *checkup)
{
	if (machine_tracing(checkup->cpu->machine))
		checkup_add(checkup, "tracepoints", CORE_ANY, "tracefs can be read");
	else if (errno == ENOENT)
		check_fault(checkup_add(checkup, "tracepoints", CORE_ANY, "tracefs is not mounted"),
			    HEALTH_NO, "no_tracefs",
			    "Run `sudo mount -t tracefs nodev /sys/kernel/tracing`.");
	else
		check_fault(checkup_add(checkup, "tracepoints", CORE_ANY,
					"tracefs is closed to this user"),
			    HEALTH_NO, "tracefs_closed", "Run cpuperf with sudo.");
}

/* With a software event, so that the answers hold whether or not there is a PMU. */
static void check_access(struct checkup *checkup, bool has_counters)
{
	struct event user =
		probe_event(checkup->cpu, checkup->cpu->cores, "page-faults", &checkup->arena);
	struct event all = user;

	all.encoding.exclude = 0;
	check_open(checkup, "software", (struct refusal){ .event = &user },
		   "CPU time, page faults and the kernel's other counts");
	check_open(checkup, "kernel_mode", (struct refusal){ .event = &all },
		   "counts include the kernel's work");
	check_open(checkup, "system_wide", (struct refusal){ .event = &all, .system_wide = true },
		   "whole CPUs and cgroups (-a, -C, -G)");
	check_sampling(checkup, has_counters);
	check_tracepoints(checkup);
}

static void check_sharing(struct checkup *checkup)
{
	const struct platform *platform = machine_platform(checkup->cpu->machine);

	/* POWER's watchdog runs on a timer. */
	if (platform->watchdog && checkup->cpu->cores[0].family != FAMILY_POWER)
		check_fault(
			checkup_add(checkup, "watchdog", CORE_ANY,
				    "the NMI watchdog holds a counter, so events take more turns"),
			HEALTH_LIMITED, "watchdog", "Run `sudo sysctl kernel.nmi_watchdog=0`.");
	else
		checkup_add(checkup, "watchdog", CORE_ANY, "the NMI watchdog holds no counter");
	if (platform->threads_per_core > 1)
		check_fault(
			checkup_add(checkup, "smt", CORE_ANY,
				    "%u threads share a core, so a busy sibling sways the figures",
				    platform->threads_per_core),
			HEALTH_LIMITED, "smt",
			"Run `echo off | sudo tee /sys/devices/system/cpu/smt/control`.");
	else
		checkup_add(checkup, "smt", CORE_ANY, "off, so a thread has its core to itself");
}

void checkup_run(struct checkup *checkup, const struct cpu *cpu, struct runner *runner,
		 char *const *busy)
{
	bool has_counters = false;

	*checkup = (struct checkup){ .cpu = cpu };
	for (const struct core *core = cpu->cores; core < cpu->cores + cpu->nr_cores; core++) {
		unsigned depth = tree_depth(cpu, core);

		check_model(checkup, core, depth);
		if (!hardware_check_loop(checkup, core))
			continue;
		has_counters = true;
		hardware_check_free(checkup, core);
		if (depth)
			hardware_check_topdown(checkup, core, runner, busy);
	}
	check_access(checkup, has_counters);
	if (!cpu->cores[0].absent)
		check_sharing(checkup);
}

void checkup_free(struct checkup *checkup)
{
	vec_free(&checkup->checks);
	arena_free(&checkup->arena);
}
