/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts that --format=text is made of. */
#ifndef CPUPERF_RENDER_TEXT_PARTS_H
#define CPUPERF_RENDER_TEXT_PARTS_H

#include "render/format.h"
#include <stdint.h>

#include "render/grid.h"
#include "render/kernels.h"
#include "render/tree.h"
#include "render/wording.h"

extern const enum ink hue_inks[NR_HUES];

/* One line, or more if it must be, with the first phrase in `lead`. Nothing if there are none. */
void text_phrases(struct text *text, const struct phrases *phrases, enum ink lead, enum ink rest);

/* An indented line that matters less than its neighbours. */
void text_aside(struct text *text, const char *note);

/* One line of a list: the value first, as perf has it, then the unit and the name. */
void text_figure(struct text *text, const char *value, const char *unit, unsigned unit_width,
		 const char *name);

/* Counts, metrics, ports and trees: what all core types share, then each type's own. */
void text_section(struct canvas *canvas, const struct results *results,
		  const struct section *section, struct arena *arena);

/* Returns how many nodes it folded away. */
size_t text_tree(struct canvas *canvas, const struct section *section,
		 const struct core_result *core, struct arena *arena);

/* Returns whether there were any. */
bool text_ports(struct text *text, const struct results *results, const struct section *section,
		enum core_type core);

/* What the last lines of a stream stood under, so that headings are repeated only on a change. */
struct text_headings {
	uint64_t table, stacks; /* digests; 0 before the first */
};

/* These start each line with `time`, if it is not NULL. */
void text_table(struct text *text, const struct grid *grid, const char *time,
		struct text_headings *headings, struct arena *arena);
void text_stacks(struct text *text, const struct grid *grid, const char *time,
		 struct text_headings *headings, struct arena *arena);

/* The columns that the time and the scopes' labels take. */
unsigned text_label_width(const struct text *text, const struct grid *grid, const char *time);
void text_label(struct text *text, const struct grid *grid, const struct grid_line *line,
		const char *time, unsigned width);

uint64_t text_digest(uint64_t digest, const char *word);

void text_kernels(struct canvas *canvas, struct kernels *kernels,
		  const struct recording *recording);

#endif
