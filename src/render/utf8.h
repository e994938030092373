/* SPDX-License-Identifier: GPL-2.0-only */
/* Any bytes as characters, read the same way for every format. */
#ifndef CPUPERF_RENDER_UTF8_H
#define CPUPERF_RENDER_UTF8_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Steps over one character. A byte that is not valid UTF-8 is taken as Latin-1. */
uint32_t utf8_next(const char **text);
void utf8_put(FILE *out, uint32_t code);

/* Whether it would move a terminal's cursor or reorder the text around it. */
bool utf8_is_control(uint32_t code);

/* The columns that it takes on a terminal. */
unsigned utf8_width(uint32_t code);

#define UTF8_ESCAPE_SIZE 12

/* Spells it in ASCII, as \x1b, \u202e or \U0001f600. Returns the length. */
unsigned utf8_escape(char out[UTF8_ESCAPE_SIZE], uint32_t code);

#endif
