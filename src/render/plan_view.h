/* SPDX-License-Identifier: GPL-2.0-only */
/* A plan, for people, for programs, and as a perf stat command. */
#ifndef CPUPERF_RENDER_PLAN_VIEW_H
#define CPUPERF_RENDER_PLAN_VIEW_H

#include <stdio.h>

#include "plan/plan.h"
#include "render/text.h"

void plan_view_text(struct text *text, const struct plan *plan, const struct cpu *cpu);
void plan_view_csv(FILE *out, const struct plan *plan, const struct cpu *cpu);
void plan_view_json(FILE *out, const struct plan *plan, const struct cpu *cpu);

/* A line for each pass. `workload` is already quoted for a shell. */
void plan_view_perf(FILE *out, const struct plan *plan, const struct demand *demand,
		    const char *workload);

#endif
