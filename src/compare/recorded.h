/* SPDX-License-Identifier: GPL-2.0-only */
/* A side from a recording, or from any other file that `report` reads. */
#ifndef CPUPERF_COMPARE_RECORDED_H
#define CPUPERF_COMPARE_RECORDED_H

#include "compare/side.h"
#include "import/import.h"

/* Whether an operand names such a file, and not a command. */
bool recorded_is_file(const char *operand);

/* Adds each run in the file that the side's label names. Intervals are added up. */
int recorded_read(struct side *side, const struct import_options *options, struct error *err);

#endif
