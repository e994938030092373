/* SPDX-License-Identifier: GPL-2.0-only */
/* What `topdown --profile` samples in its second run. */
#ifndef CPUPERF_CLI_BOTTLENECK_H
#define CPUPERF_CLI_BOTTLENECK_H

#include "counts/counts.h"

/*
 * Sets the node of the profile's selection to the bottleneck of the core type that had the most
 * time in the tree's counts. If there is none, it notes that the profile is of time instead.
 */
int bottleneck_select(struct recording *profile, const struct recording *tree,
		      const struct counts *counts, struct error *err);

#endif
