/* SPDX-License-Identifier: GPL-2.0-only */
/* AMD's per-dispatch GPU counters, from one table or from one for each pass. */
#ifndef CPUPERF_IMPORT_ROCPROF_H
#define CPUPERF_IMPORT_ROCPROF_H

#include "import/reader.h"

/*
 * Joins the tables by dispatch, and passes each dispatch to the sink. The next line of each input
 * is its header. Where several have a counter or the times, the first wins.
 */
int rocprof_read(struct input *inputs, size_t nr, struct recording *recording,
		 const struct counts_sink *sink, struct error *err);

#endif
