/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libFuzzer's way into each parser; FUZZ_TARGET names one. The input goes through a whole command,
 * so that whatever a parser accepts must also survive the analysis and every output format.
 * It works in the current directory, which tests/fuzz/run prepares.
 */
#include <err.h>
#include <stdint.h>

#include "base/file.h"
#include "base/input.h"
#include "catalog/names.h"
#include "cli/options.h"

#define INPUT_FILE "input"
#define MAX_WORDS 8

extern const struct command command_list, command_plan, command_report;

/* In `words`, these stand for the input as an argument, and for an option that its size picks. */
static const char text[] = "TEXT", any_cpu[] = "CPU", any_format[] = "FORMAT";

static const struct target {
	const char *name;
	const struct command *command;
	const char *words[MAX_WORDS];
} targets[] = {
	{ "events", &command_plan, { any_cpu, "-e", text } },
	{ "formula", &command_report, { "--cpu=zen4", "--metric", text, "table.csv" } },
	{ "metrics", &command_report, { "--cpu=zen4", "--metrics", INPUT_FILE, "table.csv" } },
	{ "rocprof-xml", &command_report, { "--metrics", INPUT_FILE, "dispatches.csv" } },
	{ "perf", &command_report, { any_format, INPUT_FILE } },
	{ "table", &command_report, { any_format, any_cpu, INPUT_FILE } },
	{ "rocprof", &command_report, { any_format, INPUT_FILE } },
	{ "recording", &command_report, { any_format, INPUT_FILE } },
	{ "hpm-table", &command_list, { "--cpu=power9", "--hpm-catalog", INPUT_FILE } },
	{ "hpm-catalog", &command_list, { "--cpu=power9", "--hpm-catalog", INPUT_FILE } },
};

static const struct target *target;

/* The linker sends the readers here, so that no include line leads out of this directory. */
static int confine(const char *path, struct error *err)
{
	if (*path == '/' || strstr(path, "..") || strcmp(path, "-") == 0)
		return error_set(err, -ENOENT, "%s is out of bounds", path);
	return 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): --wrap chooses these names. */
__typeof__(file_read) __real_file_read, __wrap_file_read;
__typeof__(input_open) __real_input_open, __wrap_input_open;

int __wrap_file_read(const char *path, size_t limit, char **bytes, size_t *size, struct error *err)
{
	return confine(path, err) ?: __real_file_read(path, limit, bytes, size, err);
}

int __wrap_input_open(struct input *input, const char *path, struct error *err)
{
	return confine(path, err) ?: __real_input_open(input, path, err);
}

/* Most tries have an unknown name, and seeking the nearest among thousands would take all the time.
 */
__typeof__(names_each) __wrap_names_each;

void __wrap_names_each(const struct cpu *cpu, unsigned extras, name_visitor *visit, void *context)
{
	visit(context, &(struct event_name){ .name = "cycles", .brief = "", .description = "" });
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const char *fill_in(const char *word, const char *input, size_t size)
{
	static const char *const cpus[] = { "--cpu=raptorlake", "--cpu=zen4", "--cpu=power9",
					    "--cpu=skylakex" };
	static const char *const formats[] = { "--format=text", "--format=csv", "--format=json",
					       "--format=html", "--format=openmetrics" };

	if (word == any_cpu)
		return cpus[size % ARRAY_SIZE(cpus)];
	if (word == any_format)
		return formats[size % ARRAY_SIZE(formats)];
	return word == text ? input : word;
}

static void run_command(const struct command *command, int argc, char **argv)
{
	void *values = mem_alloc(1, command->options_size);
	struct error error = { "" };
	int operands;
	int rc = options_parse(command, values, argc, argv, &operands, &error);

	if (rc != 0)
		errx(1, "bad target: %s", error.text);
	rc = command->run(values, argc - operands, argv + operands, &error);
	if (rc < 0 && !*error.text)
		abort(); /* every refusal must say why */
	free(values);
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *name = getenv("FUZZ_TARGET");

	for (size_t i = 0; name && i < ARRAY_SIZE(targets); i++)
		if (strcmp(targets[i].name, name) == 0)
			target = &targets[i];
	if (!target)
		errx(1, "FUZZ_TARGET names no target; use tests/fuzz/run");
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const char *argv[MAX_WORDS + 2] = { target->command->name };
	char *input = mem_printf("%.*s", (int)size, size ? (const char *)bytes : "");
	FILE *file = fopen(INPUT_FILE, "we");
	int argc = 1;

	if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
		err(1, INPUT_FILE);
	for (const char *const *word = target->words; *word; word++)
		argv[argc++] = fill_in(*word, input, size);
	run_command(target->command, argc, (char **)argv);
	free(input);
	return 0;
}
