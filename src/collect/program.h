/* SPDX-License-Identifier: GPL-2.0-only */
/* The file that a command's first word names. */
#ifndef CPUPERF_COLLECT_PROGRAM_H
#define CPUPERF_COLLECT_PROGRAM_H

#include "collect/runner.h"

/* Writes the path at which execvp() should succeed, or "" if there is none or it is too long. */
void program_find(char *path, size_t size, const char *name);

/*
 * Whether the kernel takes all counters off a task that execs it (begin_new_exec): it gains
 * privileges, or we may not read it.
 */
bool program_is_guarded(const char *path);

/* Says why the exec failed, and sets the status that a shell would give. Returns an errno. */
int program_explain(const char *name, struct outcome *outcome, struct error *err);

#endif
