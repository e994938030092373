/* SPDX-License-Identifier: GPL-2.0-only */
/* What the forms of `cpuperf list` share: its patterns, and its rows as CSV or JSON. */
#ifndef CPUPERF_CLI_LISTING_H
#define CPUPERF_CLI_LISTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum listing_format { LISTING_TEXT, LISTING_CSV, LISTING_JSON };

/* In any case: a glob must match the whole text, other patterns any part. NULL matches all. */
bool listing_matches(const char *pattern, const char *text);

/* Set the first four, then call listing_begin(), listing_row() for each row, and listing_end(). */
struct listing {
	FILE *out;
	enum listing_format format; /* not LISTING_TEXT */
	const char *const *columns;
	size_t nr_columns;
	size_t nr_rows;
};

void listing_begin(struct listing *listing);

/* A text for each column. JSON leaves out those that are NULL or "". */
void listing_row(struct listing *listing, const char *const *values);
void listing_end(struct listing *listing);

#endif
