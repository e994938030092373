/* SPDX-License-Identifier: GPL-2.0-only */
/* `cpuperf --complete WORD...`, which the scripts in completion/ call. */
#ifndef CPUPERF_CLI_COMPLETE_H
#define CPUPERF_CLI_COMPLETE_H

#include "cli/command.h"

/*
 * The words are those after "cpuperf", up to the cursor; the last may be empty. It prints one of:
 *   "words", then a line for each word that the last could become
 *   "files"
 *   "command N": the N-th word, from 1, starts the workload's own command line
 */
void complete(const struct command *const *commands, size_t nr_commands, int nr_words,
	      char **words);

#endif
