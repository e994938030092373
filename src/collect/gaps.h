/* SPDX-License-Identifier: GPL-2.0-only */
/* What a settled lineup leaves uncounted, in words. */
#ifndef CPUPERF_COLLECT_GAPS_H
#define CPUPERF_COLLECT_GAPS_H

#include "collect/lineup.h"

/* Whether something that the user asked for is counted. */
bool gaps_leave_any(const struct lineup *lineup);

/* If so: notes what is missing and why. */
void gaps_note(const struct lineup *lineup, struct recording *recording);

/* If not: the cause and the fix. Returns -EACCES if permission is lacking, else -ENOTSUP. */
int gaps_explain_all(const struct lineup *lineup, struct error *err);

#endif
