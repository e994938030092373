/* SPDX-License-Identifier: GPL-2.0-only */
/* A subcommand: its options, described once for the parser, --help and completion. */
#ifndef CPUPERF_CLI_COMMAND_H
#define CPUPERF_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

#define EXIT_TIMEOUT 124
#define EXIT_OWN_FAILURE 125

/* Stores one occurrence. `value` is NULL for a flag. The caller names the option in the message. */
typedef int option_setter(void *field, const char *value, struct error *err);

struct cli_option {
	const char *name; /* long; NULL if it has only a letter */
	char letter; /* or 0 */
	const char *value; /* its name in the help, in [brackets] if optional; NULL for a flag */
	option_setter *set; /* NULL ends a table */
	size_t offset; /* of the field, within its set's struct */
	const char *help; /* NULL hides the option */
};

/* Options that several commands can share. */
struct option_set {
	const char *title; /* NULL ends a table */
	const struct cli_option *options;
	size_t offset; /* of this set's struct, within the command's */
};

struct command {
	const char *name;
	const char *summary; /* one line */
	const char *usage; /* what follows the name */
	const char *epilogue; /* examples, after the options; or NULL */
	const struct option_set *sets;
	size_t options_size; /* of the struct that run() gets, zeroed before parsing */
	bool runs_command; /* the first operand ends the options */

	/* Returns the exit status, or a negative errno: the message is then printed, and it is 125.
	 */
	int (*run)(void *options, int argc, char **argv, struct error *err);
};

/* Prints "cpuperf: ..." and a newline to standard error. */
void cli_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
