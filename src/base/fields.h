/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of one row of CSV, whatever its separator. */
#ifndef CPUPERF_BASE_FIELDS_H
#define CPUPERF_BASE_FIELDS_H

#include <csv.h>

#include "base/input.h"

#define FIELDS_MAX 65536

/* Set `separator` and leave the rest zero. */
struct fields {
	char separator;

	/* Unquoted, and without blanks around them. They last as long as the input's line. */
	char **at;
	size_t nr;

	/* Private. */
	size_t room;
	struct csv_parser parser;
	bool has_parser, row_ended;
	VEC(char) unquoted;
};

/* Of tab, ';', '|' and ',' the one that occurs most outside quotes; ',' if none does. */
char fields_guess_separator(const char *line);

/*
 * Splits the input's current line, which it changes. While a quoted field is open it reads more
 * lines. Fails if the quote is never closed, or there are over FIELDS_MAX fields.
 */
int fields_split(struct fields *fields, struct input *input, struct error *err);

/* The same for a line that need not be CSV at all: a quote ends with it. False if too wide. */
bool fields_split_line(struct fields *fields, char *line);

/* Reads and splits the next row that has a field that is not empty. Returns as input_next(). */
int fields_next(struct fields *fields, struct input *input, struct error *err);

void fields_free(struct fields *fields);

#endif
