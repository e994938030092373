/* SPDX-License-Identifier: GPL-2.0-only */
/* Checked values from the JSON of a recording. A message names the field, but not the file. */
#ifndef CPUPERF_IMPORT_RECORDING_FIELDS_H
#define CPUPERF_IMPORT_RECORDING_FIELDS_H

#include <jansson.h>

#include "counts/counts.h"

/* Fills the recording from its first object: the request and the machine. */
int recording_take_header(struct recording *recording, const json_t *object, struct error *err);

/* Adds the counters and notes that any object may bring. */
int recording_take_additions(struct recording *recording, const json_t *object, struct error *err);

/* Fills empty counts from one measurement. */
int recording_take_counts(const struct recording *recording, const json_t *object,
			  struct counts *counts, struct error *err);

#endif
