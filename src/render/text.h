/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing for a terminal: columns, colour, bars and wrapping. Users' text stays text. */
#ifndef CPUPERF_RENDER_TEXT_H
#define CPUPERF_RENDER_TEXT_H

#include <stdbool.h>
#include <stdio.h>

#define TEXT_WIDTH 80

enum ink {
	INK_PLAIN,
	INK_BOLD,
	INK_DIM,
	INK_RED,
	INK_GREEN,
	INK_YELLOW,
	INK_BLUE,
	INK_MAGENTA,
	INK_CYAN
};

struct text {
	FILE *file;
	bool colour, utf8;
	unsigned column; /* from 0 */
	enum ink ink; /* private */
	unsigned blanks; /* private: spaces owed, so that no line ends in one */
};

/*
 * Colour if `fd`, where the file leads (or -1), is a terminal and neither NO_COLOR nor TERM=dumb
 * forbids it. UTF-8 if LC_ALL, LC_CTYPE or LANG names it.
 */
struct text text_open(FILE *file, int fd);

/*
 * These spell out control characters, line ends too, and all but ASCII unless `utf8` is set.
 * End lines with text_newline().
 */
void text_put(struct text *text, const char *string);
void text_printf(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_inked(struct text *text, enum ink ink, const char *string);

/* At most `width` columns: a longer string loses its middle. */
void text_fit(struct text *text, const char *string, unsigned width);

/* Ends at `column`, or as soon as it can while keeping a space before it. */
void text_right(struct text *text, const char *string, unsigned column);

/* Goes on from the current column, breaks at spaces, indents further lines, and ends the last. */
void text_wrap(struct text *text, const char *string, unsigned indent);

/* The columns that text_put() would use. */
unsigned text_width(const struct text *text, const char *string);

/* Moves right to `column`, if it is not yet there. */
void text_pad(struct text *text, unsigned column);

/* Applies until the next call or the end of the line. */
void text_ink(struct text *text, enum ink ink);
void text_newline(struct text *text);

/* One or the other, as the terminal allows. */
void text_symbol(struct text *text, const char *utf8, const char *ascii);

/* " · " between the parts of a heading. */
void text_dot(struct text *text);

/* Fills that fraction, from 0 to 1, of `width` columns. It does not pad the rest. */
void text_bar(struct text *text, double fraction, unsigned width);

#endif
