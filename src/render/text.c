/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/text.h"

#include <math.h>
#include <stdarg.h>
#include <unistd.h>

#include "base/mem.h"
#include "render/utf8.h"

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

struct text text_open(FILE *file, int fd)
{
	const char *locale = setting("LC_ALL") ?: setting("LC_CTYPE") ?: setting("LANG") ?: "";

	return (struct text){
		.file = file,
		.colour = !setting("NO_COLOR") && strcmp(setting("TERM") ?: "", "dumb") != 0 &&
			  isatty(fd),
		.utf8 = strcasestr(locale, "utf-8") || strcasestr(locale, "utf8"),
	};
}

static bool is_escaped(const struct text *text, uint32_t code)
{
	return utf8_is_control(code) || (code > '~' && !text->utf8);
}

static unsigned code_width(const struct text *text, uint32_t code)
{
	char escape[UTF8_ESCAPE_SIZE];

	return is_escaped(text, code) ? utf8_escape(escape, code) : utf8_width(code);
}

static unsigned span_width(const struct text *text, const char *from, const char *to)
{
	unsigned width = 0;

	while (from < to) {
		if (*from >= ' ' && *from <= '~') {
			from++;
			width++;
		} else {
			width += code_width(text, utf8_next(&from));
		}
	}
	return width;
}

unsigned text_width(const struct text *text, const char *string)
{
	return span_width(text, string, string + strlen(string));
}

static void pay_blanks(struct text *text)
{
	for (unsigned owed = text->blanks; owed; owed--)
		putc_unlocked(' ', text->file);
	text->blanks = 0;
}

static void put_code(struct text *text, uint32_t code)
{
	char escape[UTF8_ESCAPE_SIZE];

	text->column += code_width(text, code);
	if (code == ' ') {
		text->blanks++;
		return;
	}
	pay_blanks(text);
	if (is_escaped(text, code))
		fwrite_unlocked(escape, 1, utf8_escape(escape, code), text->file);
	else
		utf8_put(text->file, code);
}

void text_put(struct text *text, const char *string)
{
	while (*string) {
		const char *word = string;

		if (*string <= ' ' || *string > '~') {
			put_code(text, *string == ' ' ? (uint32_t)*string++ : utf8_next(&string));
			continue;
		}
		pay_blanks(text);
		for (FILE *file = text->file; *string > ' ' && *string <= '~'; string++)
			putc_unlocked(*string, file);
		text->column += string - word;
	}
}

void text_printf(struct text *text, const char *format, ...)
{
	char *string;
	va_list args;

	va_start(args, format);
	if (vasprintf(&string, format, args) >= 0) {
		text_put(text, string);
		free(string);
	}
	va_end(args);
}

void text_inked(struct text *text, enum ink ink, const char *string)
{
	text_ink(text, ink);
	text_put(text, string);
	text_ink(text, INK_PLAIN);
}

void text_fit(struct text *text, const char *string, unsigned width)
{
	unsigned left = text_width(text, string), end = text->column + width;
	unsigned head = text->column + width * 2 / 3;

	if (left > width) {
		for (;;) {
			uint32_t code = utf8_next(&string);

			left -= code_width(text, code);
			if (text->column + code_width(text, code) > head)
				break;
			put_code(text, code);
		}
		text_symbol(text, "…", "~");
		while (*string && text->column + left > end)
			left -= code_width(text, utf8_next(&string));
	}
	text_put(text, string);
}

void text_pad(struct text *text, unsigned column)
{
	if (text->column < column) {
		text->blanks += column - text->column;
		text->column = column;
	}
}

void text_right(struct text *text, const char *string, unsigned column)
{
	unsigned width = text_width(text, string);

	if (text->column && !text->blanks)
		put_code(text, ' ');
	text_pad(text, column > width ? column - width : 0);
	text_put(text, string);
}

void text_wrap(struct text *text, const char *string, unsigned indent)
{
	while (*string) {
		const char *end = string + strcspn(string, " \n");

		if (text->column > indent &&
		    text->column + span_width(text, string, end) > TEXT_WIDTH) {
			putc_unlocked('\n', text->file);
			text->column = text->blanks = indent;
		}
		while (string < end)
			put_code(text, utf8_next(&string));
		if (*string) {
			put_code(text, ' ');
			string += strspn(string, " \n");
		}
	}
	text_newline(text);
}

void text_ink(struct text *text, enum ink ink)
{
	static const char *const codes[] = { "", "1", "2", "31", "32", "33", "34", "35", "36" };

	if (text->colour && text->ink != ink)
		fprintf(text->file, "\033[0%s%sm", ink == INK_PLAIN ? "" : ";", codes[ink]);
	text->ink = ink;
}

void text_newline(struct text *text)
{
	text_ink(text, INK_PLAIN);
	putc_unlocked('\n', text->file);
	text->column = text->blanks = 0;
}

void text_symbol(struct text *text, const char *utf8, const char *ascii)
{
	text_put(text, text->utf8 ? utf8 : ascii);
}

void text_dot(struct text *text)
{
	text_symbol(text, " · ", " | ");
}

void text_bar(struct text *text, double fraction, unsigned width)
{
	static const char *const parts[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	long eighths = fraction > 0 ? lrint(fmin(fraction, 1) * width * 8) : 0;

	for (; eighths >= 8; eighths -= 8)
		text_symbol(text, "█", "#");
	text_symbol(text, parts[eighths], eighths >= 4 ? "#" : "");
}
