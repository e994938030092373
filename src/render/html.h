/* SPDX-License-Identifier: GPL-2.0-only */
/* A self-contained page: no script, no network, light and dark, readable on a phone. */
#ifndef CPUPERF_RENDER_HTML_H
#define CPUPERF_RENDER_HTML_H

#include <stdio.h>

/*
 * Writes the format as markup and each %s as text, which is safe in an element and in a quoted
 * attribute; NULL is empty. It knows only %s, %d, %u, %zu, %.Nf and %%.
 */
void html_printf(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/*
 * Starts the page, up to and with its heading. `style` is further CSS, or NULL. All pages have:
 *   colours   var(--text), --dim, --line, --card, --good, --bad, --warn, and --c0 to --c5 for
 * charts classes   dim, good, bad, warn; c0 to c5, which set var(--c); num, a right-aligned cell;
 * name, a cell that may break anywhere; scroll, around a wide table elements  section, a card; h2,
 * h3, table, code, details
 */
void html_begin(FILE *out, const char *title, const char *style);
void html_end(FILE *out);

/* A bar that fills that fraction of its cell, in var(--c). */
void html_bar(FILE *out, double fraction);

#endif
