/* SPDX-License-Identifier: GPL-2.0-only */
/* Readings of counts that another tool has scaled, and whose times it gives only as a share. */
#ifndef CPUPERF_IMPORT_PRESCALED_H
#define CPUPERF_IMPORT_PRESCALED_H

#include "counts/counts.h"

/* Sets the times of a reading whose status is set. `run_ns` is 0 if the file does not give it. */
void prescaled_set_share(struct reading *reading, double run_ns, double percent);

/* As scope_add(), but a part that had nothing to count does not make the sum unknown. */
void prescaled_add(struct scope *sum, const struct scope *part);

#endif
