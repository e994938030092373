/* SPDX-License-Identifier: GPL-2.0-only */
/* list --hpm-catalog: the groups of an HPM table, each with its events and formulas. */
#ifndef CPUPERF_CLI_LIST_HPM_H
#define CPUPERF_CLI_LIST_HPM_H

#include "base/error.h"
#include "cli/listing.h"
#include "render/output.h"

/* With no path, the running system's. A group is shown whole if anything in it matches. */
int list_hpm(const char *path, const char *pattern, enum listing_format format,
	     struct output *output, struct error *err);

#endif
