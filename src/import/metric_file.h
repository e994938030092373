/* SPDX-License-Identifier: GPL-2.0-only */
/* The user's metric files: our own format, perf's JSON or rocprof's XML, told apart by content. */
#ifndef CPUPERF_IMPORT_METRIC_FILE_H
#define CPUPERF_IMPORT_METRIC_FILE_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/error.h"
#include "counts/definition.h"

/*
 * Appends what the files define, in order. `section`, or NULL, chooses among the sections of
 * rocprof's XML. Strings go to the arena.
 */
int metric_files_load(const char *const *paths, size_t nr, const char *section, struct arena *arena,
		      definition_list *definitions, struct error *err);

/* The same for one file's content. Sets *has_sections if it is XML. */
int metric_file_parse(const char *path, const char *text, const char *section, bool *has_sections,
		      struct arena *arena, definition_list *definitions, struct error *err);

#endif
