/* SPDX-License-Identifier: GPL-2.0-only */
#include <errno.h>

#include "cli/measure.h"

static int set_topdown(void *field, const char *value, struct error *err)
{
	*(enum mode *)field = MODE_TOPDOWN;
	return 0;
}

/* For perf, level 0 is the deepest that the hardware counts directly. */
static int set_perf_level(void *field, const char *value, struct error *err)
{
	return option_level(field, strcmp(value, "0") ? value : "2", err);
}

static int set_null(void *field, const char *value, struct error *err)
{
	return option_joined(field, "duration_time", err);
}

#define AT(field) offsetof(struct selection, field)

static const struct cli_option stat_options[] = {
	{ "event", 'e', "EVENTS", option_joined, AT(events),
	  "count these, such as cycles,instructions:u; see cpuperf list" },
	{ "pfm-events", 0, "EVENTS", option_joined, AT(events), NULL },
	{ NULL, 'M', "METRICS", option_joined, AT(metrics),
	  "measure these metrics or metric groups" },
	{ "preset", 0, "NAME", option_text, AT(preset), "count a ready-made set, such as panel" },
	{ "detailed", 'd', NULL, option_tally, AT(detail), "add cache events; up to three times" },
	{ "null", 'n', NULL, set_null, AT(events), "only time the command" },
	{ "topdown", 0, NULL, set_topdown, AT(mode), "as cpuperf topdown -l 1" },
	{ "td-level", 0, "N", set_perf_level, AT(level), "with --topdown: down to this level" },
	{ 0 },
};

static const struct option_set stat_sets[] = {
	MEASURE_SET("What to count", stat_options, selection),
	MEASURE_SETS,
	{ 0 },
};

static bool names_perf_subcommand(int argc, char **argv)
{
	return argc && strcmp(argv[-1], "--") != 0 &&
	       (strcmp(argv[0], "record") == 0 || strcmp(argv[0], "report") == 0);
}

static int run_stat(void *values, int argc, char **argv, struct error *err)
{
	struct measure_options *options = values;
	struct selection *selection = &options->selection;

	if (names_perf_subcommand(argc, argv))
		return error_set(
			err, -EINVAL,
			"perf's 'stat %s' is not supported: use --save FILE and cpuperf report FILE. To run a program of that name, put -- before it.",
			argv[0]);
	if (selection->level && selection->mode != MODE_TOPDOWN)
		return error_set(err, -EINVAL, "--td-level needs --topdown");
	if (selection->mode == MODE_TOPDOWN && !selection->level)
		selection->level = 1;
	return measure_run(options, argv, err);
}

const struct command command_stat = {
	.name = "stat",
	.summary = "Count events while a command runs",
	.usage = "[OPTIONS] [--] [COMMAND...]",
	.epilogue = "Examples:\n"
		    "  cpuperf stat ./program\n"
		    "  cpuperf stat -e cycles,instructions -r 10 ./program\n"
		    "  cpuperf stat -a -I 1000 --format=csv -o load.csv\n",
	.sets = stat_sets,
	.options_size = sizeof(struct measure_options),
	.runs_command = true,
	.run = run_stat,
};
