/* SPDX-License-Identifier: GPL-2.0-only */
/* Parsing a command's options, and setters for the usual kinds of field. */
#ifndef CPUPERF_CLI_OPTIONS_H
#define CPUPERF_CLI_OPTIONS_H

#include <stdio.h>

#include "cli/command.h"

#define OPTIONS_HELP 1

/* Returns 0 and the index of the first operand, or OPTIONS_HELP if --help was given. */
int options_parse(const struct command *command, void *values, int argc, char **argv, int *operands,
		  struct error *err);
void options_help(const struct command *command, FILE *out);

struct text_list {
	const char **at;
	size_t nr;
};

/* What a setter allocates lasts as long as the process. */
option_setter option_flag; /* bool */
option_setter option_tally; /* unsigned: how often it was given */
option_setter option_text; /* const char *: the last wins */
option_setter option_joined; /* const char *: all, joined by commas */
option_setter option_texts; /* struct text_list */
option_setter option_unsigned; /* unsigned */
option_setter option_positive; /* unsigned, at least 1 */
option_setter option_seconds; /* double, above 0 */
option_setter option_level; /* unsigned: a top-down level, or "all" */
option_setter option_core; /* enum core_type */

#endif
