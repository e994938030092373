/* SPDX-License-Identifier: GPL-2.0-only */
/* The reader of our own metric format, described in cpuperf-metrics(5). */
#ifndef CPUPERF_MODEL_FILE_H
#define CPUPERF_MODEL_FILE_H

#include "base/arena.h"
#include "base/error.h"
#include "counts/definition.h"

/* A line that tells the planner or the estimator about a core: `KEYWORD NAME = VALUE`. */
struct setting {
	const char *keyword, *name, *value;
};

typedef VEC(struct setting) setting_list;

/*
 * Appends what `text`, the content of the file at `path`, defines. A user's file has no settings:
 * pass NULL, and its includes are read from beside it. Strings go to the arena.
 */
int model_file_parse(const char *path, const char *text, struct arena *arena,
		     definition_list *definitions, setting_list *settings, struct error *err);

#endif
