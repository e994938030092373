/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses to source lines, through libdw, which must have been loaded. */
#ifndef CPUPERF_PROFILE_LINES_H
#define CPUPERF_PROFILE_LINES_H

#include "profile/object.h"

struct source_line {
	const char *file; /* NULL if unknown; it lasts as long as the table */
	int number;
};

struct lines;

/* It borrows the object. One with no debug information gives an empty table. */
struct lines *lines_new(const struct object *object);
void lines_free(struct lines *lines);

struct source_line lines_find(const struct lines *lines, uint64_t address);

#endif
