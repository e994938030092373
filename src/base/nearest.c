/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/nearest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define LONGEST (sizeof(((struct nearest *)0)->best[0].name) - 1)

/* Case and the choice of separator are not worth an edit. */
static int folded(char c)
{
	return c == '-' || c == '.' || c == ':' ? '_' : tolower((unsigned char)c);
}

/* Edit distance, counting a swap of neighbours as one edit. */
static unsigned edits(const char *a, size_t a_length, const char *b, size_t b_length)
{
	unsigned rows[3][LONGEST + 1] = { 0 };

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = (unsigned)j;
	for (size_t i = 1; i <= a_length; i++) {
		unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3];

		row[0] = (unsigned)i;
		for (size_t j = 1; j <= b_length; j++) {
			row[j] = MIN(MIN(above[j], row[j - 1]) + 1,
				     above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
			if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
			    folded(a[i - 2]) == folded(b[j - 1]))
				row[j] = MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
	size_t typed = strlen(nearest->typed), length = strlen(name), place = nearest->nr;
	unsigned limit = (unsigned)typed / 4 + 1, distance = limit + 1;

	if (typed > LONGEST || length > LONGEST)
		return;
	if (length <= typed + limit && typed <= length + limit)
		distance = edits(nearest->typed, typed, name, length);
	if (distance > limit) {
		/* A name that contains what was typed ranks after every real near miss. */
		if (typed < 4 || !strcasestr(name, nearest->typed))
			return;
		distance = limit + (unsigned)(length - typed);
	}
	for (size_t i = 0; i < nearest->nr; i++)
		if (strcasecmp(nearest->best[i].name, name) == 0)
			return;
	for (; place > 0 && nearest->best[place - 1].distance > distance; place--)
		if (place < NEAREST_KEPT)
			nearest->best[place] = nearest->best[place - 1];
	if (place == NEAREST_KEPT)
		return;
	memcpy(nearest->best[place].name, name, length + 1);
	nearest->best[place].distance = distance;
	nearest->nr = MIN(nearest->nr + 1, NEAREST_KEPT);
}

void nearest_suggest(const struct nearest *nearest, struct error *err)
{
	for (size_t i = 0; i < nearest->nr; i++) {
		size_t used = strlen(err->text);
		const char *joint = i + 1 < nearest->nr ? "," : " or";

		snprintf(err->text + used, sizeof(err->text) - used, "%s %s%s",
			 i ? joint : " Did you mean", nearest->best[i].name,
			 i + 1 == nearest->nr ? "?" : "");
	}
}
