/* SPDX-License-Identifier: GPL-2.0-only */
/* The metrics of Linux's tables and the files of topdown/, as the catalog holds them. */
#ifndef CPUPERF_CATALOG_METRICS_H
#define CPUPERF_CATALOG_METRICS_H

#include <stddef.h>

#include "catalog/cpu.h"

/* The fields of Linux's JSON, unchanged. Strings are constant, and "" where absent. */
struct catalog_metric {
	const char *name;
	const char *formula;
	const char *threshold;
	const char *groups;
	const char *scale_unit;
	const char *brief;
	const char *description;
};

/* Those of this core's PMU and of no core PMU, each name once, in the order of their files. */
size_t catalog_nr_metrics(const struct core *core);
struct catalog_metric catalog_metric(const struct core *core, size_t index);

#endif
