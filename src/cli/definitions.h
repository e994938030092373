/* SPDX-License-Identifier: GPL-2.0-only */
/* The options with which users define metrics of their own. */
#ifndef CPUPERF_CLI_DEFINITIONS_H
#define CPUPERF_CLI_DEFINITIONS_H

#include "base/arena.h"
#include "cli/options.h"
#include "counts/definition.h"

struct definition_options {
	struct text_list files; /* --metrics */
	const char *section;
	struct text_list formulas; /* --metric */
};

/* The table for an option_set over struct definition_options. */
extern const struct cli_option definition_option_table[];

/*
 * Appends the files' definitions and then the inline ones, usually to a selection's. Strings go to
 * the arena. It does nothing if none of the options was given.
 */
int definitions_load(const struct definition_options *options, struct arena *arena,
		     definition_list *definitions, struct error *err);

#endif
