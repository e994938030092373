/* SPDX-License-Identifier: GPL-2.0-only */
#include <errno.h>

#include "checkup/loop.h"
#include "cli/options.h"
#include "render/checkup.h"
#include "render/output.h"

struct options {
	const char *format, *path;
	bool loop;
};

static const struct cli_option option_table[] = {
	{ "format", 0, "FORMAT", option_text, offsetof(struct options, format),
	  "text (the default), or json for a bug report" },
	{ "output", 'o', "FILE", option_text, offsetof(struct options, path), "write to FILE" },
	/* How the checks get a command to measure on any machine. */
	{ "loop", 0, NULL, option_flag, offsetof(struct options, loop), NULL },
	{ 0 },
};

static int examine(struct machine *machine, struct runner *runner, struct output *output, bool json,
		   struct error *err)
{
	static char *const busy[] = { "/proc/self/exe", "doctor", "--loop", NULL };
	struct text text = output_text(output);
	struct checkup checkup;
	struct cpu cpu;
	int signal;

	cpu_detect(&cpu, machine);
	checkup_run(&checkup, &cpu, runner, busy);
	/* It may have cut a check short, whose finding would then be false. */
	signal = runner_interrupted(runner);
	if (!signal && json)
		checkup_json(text.file, &checkup);
	else if (!signal)
		checkup_text(&text, &checkup);
	checkup_free(&checkup);
	return signal ? 128 + signal : output_commit(output, err);
}

static int run(void *values, int argc, char **argv, struct error *err)
{
	const struct options *options = values;
	const char *format = options->format ?: "text";
	bool json = strcasecmp(format, "json") == 0;
	struct machine *machine = NULL;
	struct runner *runner = NULL;
	struct output *output = NULL;
	int rc;

	if (argc)
		return error_set(err, -EINVAL, "doctor takes no operand, but got '%s'", argv[0]);
	if (!json && strcasecmp(format, "text") != 0)
		return error_set(err, -EINVAL, "doctor has no format '%s'; use text or json",
				 format);
	if (options->loop) {
		loop_run();
		return 0;
	}
	rc = output_open(&output, options->path ?: "-", false, err);
	rc = rc ?: machine_new(&machine, err);
	rc = rc ?: runner_new(&runner, err);
	rc = rc ?: examine(machine, runner, output, json, err);
	runner_free(runner);
	machine_free(machine);
	output_close(output);
	return rc;
}

const struct command command_doctor = {
	.name = "doctor",
	.summary = "Say what this machine can measure, and how to fix what it cannot",
	.usage = "[OPTIONS]",
	.sets = (const struct option_set[]){ { "Options", option_table, 0 }, { 0 } },
	.options_size = sizeof(struct options),
	.run = run,
};
