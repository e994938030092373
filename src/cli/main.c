/* SPDX-License-Identifier: GPL-2.0-only */
/* Picks the subcommand, and turns its outcome into the exit status. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/mem.h"
#include "base/nearest.h"
#include "cli/complete.h"
#include "cli/options.h"

extern const struct command command_stat, command_topdown, command_report, command_compare,
	command_profile, command_list, command_plan, command_doctor;

static const struct command *const commands[] = {
	&command_stat,	  &command_topdown, &command_report, &command_compare,
	&command_profile, &command_list,    &command_plan,   &command_doctor,
};

static void print_usage(FILE *out)
{
	fputs("Usage: cpuperf COMMAND [OPTIONS] ...\n"
	      "Says why code is slow, from the CPU's counters.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\nStart with: cpuperf topdown ./program\n"
	      "Each command has --help. The full reference is cpuperf(1).\n",
	      out);
}

static int run_command(const struct command *command, int argc, char **argv, struct error *err)
{
	void *values = mem_alloc(1, command->options_size);
	int operands;
	int rc = options_parse(command, values, argc, argv, &operands, err);

	if (rc == OPTIONS_HELP) {
		options_help(command, stdout);
		rc = 0;
	} else if (rc == 0) {
		rc = command->run(values, argc - operands, argv + operands, err);
	}
	free(values);
	return rc;
}

static int dispatch(int argc, char **argv, struct error *err)
{
	struct nearest nearest = { .typed = argv[0] };

	if (strcmp(argv[0], "--complete") == 0) {
		complete(commands, ARRAY_SIZE(commands), argc - 1, argv + 1);
		return 0;
	}
	if (strcmp(argv[0], "--version") == 0) {
		puts(PACKAGE_STRING);
		return 0;
	}
	if (strcmp(argv[0], "help") == 0 && argc > 1 && strcmp(argv[1], "help") != 0)
		return dispatch(2, (char *[]){ argv[1], "--help", NULL }, err);
	if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 ||
	    strcmp(argv[0], "help") == 0) {
		print_usage(stdout);
		return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (strcmp(commands[i]->name, argv[0]) == 0)
			return run_command(commands[i], argc, argv, err);
	if (strcmp(argv[0], "record") == 0)
		return error_set(
			err, -EINVAL,
			"there is no command 'record'; cpuperf profile samples and reports in one step");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		nearest_offer(&nearest, commands[i]->name);
	error_write(err, "there is no command '%s'; see cpuperf --help.", argv[0]);
	nearest_suggest(&nearest, err);
	return -EINVAL;
}

int main(int argc, char **argv)
{
	struct error err = { "" };
	int status;

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_OWN_FAILURE;
	}
	status = dispatch(argc - 1, argv + 1, &err);
	if (status >= 0 && (fflush(stdout) != 0 || ferror(stdout)))
		status = error_set(&err, -EIO, "cannot write to standard output: %m");
	if (status < 0) {
		cli_complain("%s", err.text);
		return EXIT_OWN_FAILURE;
	}
#ifndef __SANITIZE_ADDRESS__
	/* All is written, and the libraries' exit handlers would cost a short run 4% more. */
	_exit(status);
#endif
	return status;
}
