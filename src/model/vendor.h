/* SPDX-License-Identifier: GPL-2.0-only */
/* Linux's metrics as definitions. Its tables spell out the tree only in their group names. */
#ifndef CPUPERF_MODEL_VENDOR_H
#define CPUPERF_MODEL_VENDOR_H

#include "base/arena.h"
#include "catalog/metrics.h"
#include "counts/definition.h"

/* Names keep their "tma_". A node's `parent` is named as in its groups, and may not exist. */
struct definition vendor_definition(const struct catalog_metric *metric, struct arena *arena);

/* The events after "Sample with:" in a description, separated by ';'; NULL if there are none. */
const char *vendor_sample_hints(const char *description, struct arena *arena);

#endif
