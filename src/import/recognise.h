/* SPDX-License-Identifier: GPL-2.0-only */
/* Which reader a file is for. */
#ifndef CPUPERF_IMPORT_RECOGNISE_H
#define CPUPERF_IMPORT_RECOGNISE_H

#include "import/reader.h"

extern const struct reader recording_reader;

/* Skips a title or a workload's output, so that the next line is the first for that reader. */
int recognise(struct input *input, const struct reader **reader, struct error *err);

#endif
