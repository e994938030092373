/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/listing.h"

#include <fnmatch.h>
#include <string.h>

#include "render/escape.h"

bool listing_matches(const char *pattern, const char *text)
{
	if (!pattern)
		return true;
	if (strpbrk(pattern, "*?["))
		return fnmatch(pattern, text, FNM_CASEFOLD) == 0;
	return strcasestr(text, pattern);
}

static void csv_row(const struct listing *listing, const char *const *values)
{
	for (size_t i = 0; i < listing->nr_columns; i++) {
		csv_field(listing->out, values[i], ",");
		putc(i + 1 < listing->nr_columns ? ',' : '\n', listing->out);
	}
}

static void json_row(const struct listing *listing, const char *const *values)
{
	const char *joint = "";

	fputs(listing->nr_rows ? ",\n{" : "\n{", listing->out);
	for (size_t i = 0; i < listing->nr_columns; i++) {
		if (!values[i] || !*values[i])
			continue;
		fprintf(listing->out, "%s\"%s\":", joint, listing->columns[i]);
		json_quote(listing->out, values[i]);
		joint = ",";
	}
	putc('}', listing->out);
}

void listing_begin(struct listing *listing)
{
	if (listing->format == LISTING_CSV)
		csv_row(listing, listing->columns);
	else
		putc('[', listing->out);
}

void listing_row(struct listing *listing, const char *const *values)
{
	if (listing->format == LISTING_CSV)
		csv_row(listing, values);
	else
		json_row(listing, values);
	listing->nr_rows++;
}

void listing_end(struct listing *listing)
{
	if (listing->format == LISTING_JSON)
		fputs("\n]\n", listing->out);
}
