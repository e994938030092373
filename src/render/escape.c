/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/escape.h"

#include <math.h>
#include <stdint.h>
#include <stdio_ext.h>

#include "base/mem.h"
#include "render/number.h"
#include "render/utf8.h"

static bool is_formula(const char *text)
{
	if (*text == '\t' || *text == '\r')
		return true;
	text += strspn(text, " \t\r\n");
	if (*text == '-')
		return text[1 + strspn(text + 1, "0123456789.")];
	return *text == '=' || *text == '+' || *text == '@';
}

static bool needs_quotes(const char *text, const char *separator)
{
	return *text && (strpbrk(text, "\"\r\n") || strstr(text, separator) || *text == ' ' ||
			 text[strlen(text) - 1] == ' ');
}

bool csv_is_plain(const char *text, const char *separator)
{
	bool is_word = *text != '=' && *text != '+' && *text != '-' && *text != '@';

	for (const char *at = text; *at; at++) {
		if (*at < ' ' || *at > '~')
			return false;
		is_word &= *at != ' ' && *at != '"' && *at != *separator;
	}
	return is_word || (!needs_quotes(text, separator) && !is_formula(text));
}

void csv_field(FILE *out, const char *text, const char *separator)
{
	bool quoted;

	if (!text || !*text)
		return;
	if (csv_is_plain(text, separator)) {
		put_short(out, text);
		return;
	}
	quoted = needs_quotes(text, separator);

	if (quoted)
		putc_unlocked('"', out);
	if (is_formula(text))
		putc_unlocked('\'', out);
	while (*text) {
		uint32_t code = utf8_next(&text);
		char escape[UTF8_ESCAPE_SIZE];

		if (code == '"')
			put_short(out, "\"\"");
		else if (utf8_is_control(code) && code != '\t' && code != '\n' && code != '\r')
			fwrite_unlocked(escape, 1, utf8_escape(escape, code), out);
		else
			utf8_put(out, code);
	}
	if (quoted)
		putc_unlocked('"', out);
}

void json_quote(FILE *out, const char *text)
{
	if (!text) {
		put_short(out, "null");
		return;
	}
	putc_unlocked('"', out);
	while (*text) {
		uint32_t code;

		if (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\') {
			putc_unlocked(*text++, out);
			continue;
		}
		code = utf8_next(&text);
		if (code == '"' || code == '\\')
			fprintf(out, "\\%c", code);
		else if (utf8_is_control(code))
			fprintf(out, "\\u%04x", code);
		else
			utf8_put(out, code);
	}
	putc_unlocked('"', out);
}

void json_figure(FILE *out, long double value)
{
	char text[NUMBER_SIZE];
	size_t length = number_write(text, value, NUMBER_DIGITS);

	put_short(out, length ? text : "null");
	/* Parsers such as jansson refuse an integer that does not fit in 63 bits. */
	if (length > 18 && fabsl(value) > INT64_MAX && !strchr(text, 'e'))
		put_short(out, ".0");
}

FILE *memory_file(char **text, size_t *size)
{
	FILE *file = mem_checked(open_memstream(text, size));

	__fsetlocking(file, FSETLOCKING_BYCALLER);
	return file;
}
