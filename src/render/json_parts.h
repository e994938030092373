/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of a JSON recording. None holds a line end but between the items of a list. */
#ifndef CPUPERF_RENDER_JSON_PARTS_H
#define CPUPERF_RENDER_JSON_PARTS_H

#include <stdio.h>

#include "analyze/results.h"

/* A list that is being written. `gap` goes between items: "," or ",\n". */
struct json_list {
	FILE *file;
	const char *gap;
	size_t nr;
};

/* Starts the next item, and returns the file. */
FILE *json_item(struct json_list *list);

/* The members that come before all counts, from "format" to "selection". */
void json_header(FILE *out, const struct recording *recording, const char *gap);

/* Each of these from the index `first` on. */
void json_counters(struct json_list *list, const struct recording *recording, size_t first);
void json_notes(struct json_list *list, const struct recording *recording, size_t first);

/* The members "time", "run" and "scopes". */
void json_counts(FILE *out, const struct counts *counts, const char *gap);

void json_rows(struct json_list *list, const struct results *results);
void json_verdicts(struct json_list *list, const struct results *results);

#endif
