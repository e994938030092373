/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libpfm4 itself, loaded on first use: linking it would double the start-up time of every run.
 * Each call takes the name of one of its PMUs, whatever CPU is running, and never uses another.
 */
#ifndef CPUPERF_CATALOG_PFM_H
#define CPUPERF_CATALOG_PFM_H

#include <stdbool.h>

#include "counts/encoding.h"

/* Sets the configs, and EXCLUDE_HOST for :mg. False if the library, the PMU or the name is missing.
 */
bool pfm_encode(const char *pmu, const char *name, struct encoding *encoding);

/* Visits each EVENT that has no unit masks and each EVENT:UMASK. The strings do not last. */
typedef void pfm_visitor(void *context, const char *name, const char *brief);
void pfm_each(const char *pmu, pfm_visitor *visit, void *context);

#endif
