/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts that --format=html is made of. */
#ifndef CPUPERF_RENDER_HTML_PARTS_H
#define CPUPERF_RENDER_HTML_PARTS_H

#include "render/grid.h"
#include "render/html.h"
#include "render/kernels.h"
#include "render/timeline.h"
#include "render/wording.h"

/* In an element of that tag and class, from `first` on. Nothing if there are none. */
void html_phrases(FILE *out, const char *tag, const char *class, const struct phrases *phrases,
		  size_t first);

/* An icicle chart, and below it a table of all nodes with their advice. */
void html_tree(FILE *out, const struct section *section, const struct core_result *core,
	       struct arena *arena);

/* Level 1 as one stacked bar. */
void html_stack(FILE *out, const struct section *section, const struct core_result *core,
		struct arena *arena);

/* A table of that block's rows, if it has any. */
void html_block(FILE *out, enum block block, enum core_type core, const struct results *results,
		const struct section *section, struct arena *arena);

/* Each of these is a <section>. */
void html_scopes(FILE *out, const struct grid *grid, struct arena *arena);
void html_kernels(FILE *out, struct kernels *kernels, const struct recording *recording);
void html_timeline(FILE *out, const struct timeline *timeline);

#endif
