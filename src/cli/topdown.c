/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/measure.h"

#define AT(field) offsetof(struct selection, field)

static const struct cli_option topdown_options[] = {
	{ "level", 'l', "N", option_level, AT(level),
	  "down to this level, or all; the default is 2" },
	{ "node", 0, "NAME", option_text, AT(node), "only this node and what is below it" },
	{ "event", 'e', "EVENTS", option_joined, AT(events), "count these events too" },
	{ NULL, 'M', "METRICS", option_joined, AT(metrics), "and these metrics or metric groups" },
	{ 0 },
};

static const struct cli_option profile_option[] = {
	{ "profile", 0, NULL, option_flag, 0, "then run it again, to find the bottleneck's code" },
	{ 0 },
};

static const struct option_set topdown_sets[] = {
	MEASURE_SET("What to count", topdown_options, selection),
	MEASURE_SET("", profile_option, then_profile),
	MEASURE_SETS,
	{ 0 },
};

static int run_topdown(void *values, int argc, char **argv, struct error *err)
{
	struct measure_options *options = values;

	options->selection.mode = MODE_TOPDOWN;
	return measure_run(options, argv, err);
}

const struct command command_topdown = {
	.name = "topdown",
	.summary = "Show what holds a command back, as a tree of causes",
	.usage = "[OPTIONS] [--] [COMMAND...]",
	.epilogue = "Examples:\n"
		    "  cpuperf topdown ./program\n"
		    "  cpuperf topdown -l 3 --core=pcore ./program\n"
		    "  cpuperf topdown -p 412 -I 500\n",
	.sets = topdown_sets,
	.options_size = sizeof(struct measure_options),
	.runs_command = true,
	.run = run_topdown,
};
