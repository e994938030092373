/* SPDX-License-Identifier: GPL-2.0-only */
#include <errno.h>
#include <unistd.h>

#include "cli/measure.h"

#define AT(field) offsetof(struct measure_options, field)

static const struct cli_option profile_options[] = {
	{ "node", 0, "NAME", option_text, AT(selection.node),
	  "the event that locates this top-down node" },
	{ "event", 'e', "EVENT", option_joined, AT(selection.events),
	  "this event; the default is cycles, or cpu-clock with no PMU" },
	{ "freq", 'F', "HZ", option_positive, AT(sampling.hz),
	  "samples a second; the default is 2999" },
	{ "count", 'c', "N", option_positive, AT(sampling.period), "or one for every N events" },
	{ "stacks", 'g', NULL, option_flag, AT(sampling.stacks),
	  "call stacks too, by frame pointer; see --format=html and --format=folded" },
	{ "lines", 0, NULL, option_flag, AT(sampling.lines), "source lines too" },
	{ "debug-dir", 0, "DIR", option_text, AT(sampling.debug_dir),
	  "separate debug information is there, not in /usr/lib/debug" },
	{ "core", 0, "TYPE", set_core, AT(selection),
	  "keep the command on pcore or ecore; each runs it once on each" },
	{ "all-user", 0, NULL, set_all_user, AT(selection.exclude), "in user mode only" },
	{ "all-kernel", 0, NULL, set_all_kernel, AT(selection.exclude), "in kernel mode only" },
	{ "duration", 0, "SECONDS", option_seconds, AT(time.duration_s),
	  "stop after so many seconds" },
	{ "timeout", 0, "MS", set_milliseconds, AT(time.timeout_ns),
	  "end the command after MS milliseconds, and exit with 124" },
	{ 0 },
};

static const struct option_set profile_sets[] = {
	{ "What to sample", profile_options, 0 },
	MEASURE_SET("What to profile, instead of the command", target_option_table, target),
	MEASURE_SET("Output", output_option_table, output),
	{ 0 },
};

static int run_profile(void *values, int argc, char **argv, struct error *err)
{
	struct measure_options *options = values;
	const struct target_options *target = &options->target;

	if (options->selection.node && options->selection.events)
		return error_set(err, -EINVAL, "give only one of --node and -e");
	if (options->sampling.hz && options->sampling.period)
		return error_set(err, -EINVAL, "give only one of -F and -c");
	if (!argc && !target->pids && !target->tids && !target->all_cpus && !target->cpus &&
	    !target->cgroups)
		return error_set(err, -EINVAL,
				 "give a command to profile, or -p PID, or -a for everything");
	if (!argc && !options->time.duration_s && !options->time.timeout_ns &&
	    isatty(STDERR_FILENO))
		cli_complain("sampling until Ctrl-C");
	options->selection.mode = MODE_PROFILE;
	return measure_run(options, argv, err);
}

const struct command command_profile = {
	.name = "profile",
	.summary = "Find the functions and lines behind a bottleneck",
	.usage = "[--node NAME | -e EVENT] [OPTIONS] [--] [COMMAND...]",
	.epilogue = "Examples:\n"
		    "  cpuperf profile --lines ./program\n"
		    "  cpuperf profile --node dram_bound ./program\n"
		    "  cpuperf profile -g --format=html -o flames.html -p 412 --duration 10\n",
	.sets = profile_sets,
	.options_size = sizeof(struct measure_options),
	.runs_command = true,
	.run = run_profile,
};
