/* SPDX-License-Identifier: GPL-2.0-only */
/* The user's metric files: our own format, perf's JSON or rocprof's XML, told apart by content. */
#ifndef CPUPERF_IMPORT_METRIC_FILE_H
#define CPUPERF_IMPORT_METRIC_FILE_H

#include "base/arena.h"
#include "base/error.h"
#include "counts/definition.h"

/*
 * Appends what the files define, in order. `section`, or NULL, chooses among the sections of
 * rocprof's XML. Strings go to the arena.
 */
int metric_files_load(const char *const *paths, size_t nr, const char *section, struct arena *arena,
		      definition_list *definitions, struct error *err);

#endif
