/* SPDX-License-Identifier: GPL-2.0-only */
/* Any bytes as a CSV field or a JSON string. The output is always valid UTF-8. */
#ifndef CPUPERF_RENDER_ESCAPE_H
#define CPUPERF_RENDER_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

/* For a few bytes that need no escaping, this is several times faster than fputs(). */
static inline void put_short(FILE *out, const char *text)
{
	while (*text)
		putc_unlocked(*text++, out);
}

/* Whether csv_field() would write it unchanged. */
bool csv_is_plain(const char *text, const char *separator);

/*
 * Quoted only if it needs to be. Text that a spreadsheet would run as a formula gets a ' before it,
 * and control characters other than tabs and line ends are spelled out. NULL is empty.
 */
void csv_field(FILE *out, const char *text, const char *separator);

/* With its quotes. NULL is null. */
void json_quote(FILE *out, const char *text);

/* As number_plain(), or null if it is unknown. */
void json_figure(FILE *out, long double value);

/* open_memstream(), for escaping ahead of time. Like mem_alloc(), it does not fail. */
FILE *memory_file(char **text, size_t *size) __attribute__((returns_nonnull));

#endif
