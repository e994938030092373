/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/utf8.h"

#include "base/mem.h"

uint32_t utf8_next(const char **text)
{
	static const uint32_t least[] = { 0, 0x80, 0x800, 0x10000 };
	const unsigned char *at = (const unsigned char *)(*text)++;
	unsigned more = (at[0] >= 0xc0) + (at[0] >= 0xe0) + (at[0] >= 0xf0);
	uint32_t code = at[0] & (0x3f >> more);

	if (!more || at[0] >= 0xf8)
		return at[0];
	for (unsigned i = 1; i <= more; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return at[0];
		code = code << 6 | (at[i] & 0x3f);
	}
	if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return at[0];
	*text += more;
	return code;
}

void utf8_put(FILE *out, uint32_t code)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	putc_unlocked(lead[more] | code >> 6 * more, out);
	while (more--)
		putc_unlocked(0x80 | (code >> 6 * more & 0x3f), out);
}

bool utf8_is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

/* wcwidth() would need a locale. These are Unicode's large blocks; an error only skews a column. */
unsigned utf8_width(uint32_t code)
{
	static const struct {
		uint32_t first, last;
		unsigned width;
	} blocks[] = {
		{ 0x0300, 0x036f, 0 },	 { 0x1100, 0x115f, 2 }, { 0x200b, 0x200f, 0 },
		{ 0x2e80, 0xa4cf, 2 },	 { 0xac00, 0xd7a3, 2 }, { 0xf900, 0xfaff, 2 },
		{ 0xfe00, 0xfe0f, 0 },	 { 0xff00, 0xff60, 2 }, { 0x1f300, 0x1faff, 2 },
		{ 0x20000, 0x3fffd, 2 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(blocks) && code >= blocks[i].first; i++)
		if (code <= blocks[i].last)
			return blocks[i].width;
	return 1;
}

unsigned utf8_escape(char out[UTF8_ESCAPE_SIZE], uint32_t code)
{
	if (code < 0x100)
		return snprintf(out, UTF8_ESCAPE_SIZE, "\\x%02x", code);
	return snprintf(out, UTF8_ESCAPE_SIZE, code < 0x10000 ? "\\u%04x" : "\\U%08x", code);
}
