/* SPDX-License-Identifier: GPL-2.0-only */
#include "machine/field.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool field_parse(struct field *field, const char *text)
{
	struct field parsed = { 0 };
	char *end;

	if (strncmp(text, "config", 6) != 0)
		return false;
	parsed.word = (unsigned)strtoul(text + 6, &end, 10);
	if (parsed.word > 2 || *end != ':')
		return false;
	do {
		unsigned long first = strtoul(end + 1, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

		if (last > 63 || first > last)
			return false;
		parsed.mask |= (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first);
	} while (*end == ',');
	*field = parsed;
	return !*end;
}

int field_store(const struct field *field, uint64_t value, struct encoding *encoding)
{
	uint64_t *words[] = { &encoding->config, &encoding->config1, &encoding->config2 };
	uint64_t bits = 0;

	for (uint64_t left = field->mask; left; left &= left - 1, value >>= 1)
		if (value & 1)
			bits |= left & -left;
	if (value)
		return -ERANGE;
	*words[field->word] = (*words[field->word] & ~field->mask) | bits;
	return 0;
}
