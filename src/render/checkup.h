/* SPDX-License-Identifier: GPL-2.0-only */
/* What `cpuperf doctor` found: one screen for people, and JSON for a bug report. */
#ifndef CPUPERF_RENDER_CHECKUP_H
#define CPUPERF_RENDER_CHECKUP_H

#include "checkup/checkup.h"
#include "render/text.h"

void checkup_text(struct text *text, const struct checkup *checkup);
void checkup_json(FILE *out, const struct checkup *checkup);

#endif
