/* SPDX-License-Identifier: GPL-2.0-only */
/* A command that was given as one argument, as a program and its arguments. */
#ifndef CPUPERF_COMPARE_ARGV_H
#define CPUPERF_COMPARE_ARGV_H

#include <stdbool.h>

#include "base/arena.h"

/* Whether it is more than words, quotes and patterns: a pipe, a variable, a builtin. */
bool argv_needs_shell(const char *command);

/* Ends in NULL. */
char **argv_of(const char *command, bool with_shell, struct arena *arena);

#endif
