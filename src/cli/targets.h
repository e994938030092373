/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that say what to measure, for every command that measures. */
#ifndef CPUPERF_CLI_TARGETS_H
#define CPUPERF_CLI_TARGETS_H

#include "cli/command.h"

/* Tables over struct target_options: -p, -t, -a, -C, -G, --no-inherit; and -A, --per-core, ... */
extern const struct cli_option target_option_table[];
extern const struct cli_option split_option_table[];

#endif
