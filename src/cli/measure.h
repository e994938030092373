/* SPDX-License-Identifier: GPL-2.0-only */
/* What `stat`, `topdown` and `profile` share: their options, the runs, and the exit status. */
#ifndef CPUPERF_CLI_MEASURE_H
#define CPUPERF_CLI_MEASURE_H

#include "cli/definitions.h"
#include "cli/present.h"
#include "cli/targets.h"
#include "collect/meter.h"
#include "profile/profiler.h"

struct time_options {
	struct timing timing;
	int64_t timeout_ns;
	double duration_s;
	unsigned nr_runs, nr_warmups;
	bool repeat_forever;
	const char *pre, *post;
	bool sync;
};

struct measure_options {
	struct selection selection;
	struct definition_options definitions;
	struct target_options target;
	struct time_options time;
	struct output_options output;
	struct sampling sampling;
	bool then_profile; /* the bottleneck */
};

/* Setters that `profile` uses too: of a struct selection, its `exclude`, and an int64_t of ns. */
option_setter set_core, set_all_user, set_all_kernel, set_milliseconds;

/* Tables over struct selection, struct time_options, and nothing. */
extern const struct cli_option counting_option_table[];
extern const struct cli_option time_option_table[];
extern const struct cli_option perf_only_option_table[];

#define MEASURE_SET(title, table, field) \
	{ \
		title, table, offsetof(struct measure_options, field) \
	}

/* The option sets that follow a command's own. */
#define MEASURE_SETS \
	MEASURE_SET("", counting_option_table, selection), \
		MEASURE_SET("Your own metrics", definition_option_table, definitions), \
		MEASURE_SET("What to measure, instead of the command", target_option_table, \
			    target), \
		MEASURE_SET("", split_option_table, target), \
		MEASURE_SET("When and how often", time_option_table, time), \
		MEASURE_SET("Output", output_option_table, output), \
		MEASURE_SET("", perf_output_option_table, output), \
		MEASURE_SET("", perf_only_option_table, selection)

/* Refuses options that do not go together. */
int measure_check(const struct measure_options *options, bool has_command, struct error *err);

/* As a command's run(). `argv` is the command to measure, and may be empty. */
int measure_run(struct measure_options *options, char **argv, struct error *err);

#endif
