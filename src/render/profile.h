/* SPDX-License-Identifier: GPL-2.0-only */
/* The views of a profile: results in MODE_PROFILE. */
#ifndef CPUPERF_RENDER_PROFILE_H
#define CPUPERF_RENDER_PROFILE_H

#include <stdio.h>

#include "analyze/results.h"
#include "render/text.h"

/* What follows the heading: the hottest functions and lines, or `all`, and the call paths. */
void profile_text(struct text *text, const struct results *results, bool all);

/* The same as <section>s, with a flame graph if there are stacks. */
void profile_html(FILE *out, const struct results *results);

/* A line "outer;inner WEIGHT" for each stack, or for each function if there are no stacks. */
void profile_folded(FILE *out, const struct results *results);

#endif
