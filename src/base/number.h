/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts as programs print them in any locale: 1,234.5, 1.234,5, 1 234,5, 12,34,567, 1e9, 0x1f. */
#ifndef CPUPERF_BASE_NUMBER_H
#define CPUPERF_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

/* What is known about a file's numbers. It settles 1.234 and 1,234; all zero knows nothing. */
struct number_style {
	char decimal; /* '.' or ',' */
	bool ungrouped; /* a long number had no separators */
	bool whole; /* no fraction has just three digits */
};

/* How many bytes at the start of `text` could be a number, separators included. */
size_t number_span(const char *text);

/*
 * Returns -EINVAL unless all of the text is a number, -ERANGE if it is beyond 64 bits and -EDOM if
 * the style leaves two readings.
 */
int number_parse(const char *text, const struct number_style *style, long double *value);

/* Whether a cell says that it has no number: empty, "-", N/A, NaN, null. */
bool number_is_missing(const char *text);

/* What number_parse()'s failure means, to follow the quoted text in a message. */
const char *number_fault(int rc);

/* Adds whatever this spelling proves to the style. Other text changes nothing. */
void number_learn(struct number_style *style, const char *text);

#endif
