/* SPDX-License-Identifier: GPL-2.0-only */
/* Metrics in the JSON of perf's pmu-events tables. */
#ifndef CPUPERF_IMPORT_METRIC_JSON_H
#define CPUPERF_IMPORT_METRIC_JSON_H

#include "base/arena.h"
#include "base/error.h"
#include "counts/definition.h"

/* `start` is where in `text` the array or a lone object begins. The definitions borrow `path`. */
int metric_json_parse(const char *path, const char *text, const char *start, struct arena *arena,
		      definition_list *definitions, struct error *err);

#endif
