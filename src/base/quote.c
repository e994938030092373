/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/quote.h"

#include <string.h>

static const char plain[] =
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";

char *quote_words(struct arena *arena, const char *const *words, size_t nr)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; i < nr; i++)
		size += 4 * strlen(words[i]) + 3;
	text = end = arena_alloc(arena, size, 1);
	for (size_t i = 0; i < nr; i++) {
		const char *word = words[i];

		if (i)
			*end++ = ' ';
		if (*word && !word[strspn(word, plain)]) {
			end = stpcpy(end, word);
			continue;
		}
		*end++ = '\'';
		for (; *word; word++) {
			if (*word == '\'')
				end = stpcpy(end, "'\\'");
			*end++ = *word;
		}
		*end++ = '\'';
	}
	return text;
}
