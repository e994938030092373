/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/number.h"

#include <errno.h>
#include <stdint.h>
#include <strings.h>

#include "base/mem.h"

#define DIGITS "0123456789"
#define MAX_RUNS 16
#define MAX_TEXT 128
#define MAX_PLAIN 19 /* digits that always fit 64 bits */

/* The marks of glibc's locales and of spreadsheets, as ' ' (groups), ';' (fraction) or either. */
static const struct {
	const char *text;
	char kind;
} marks[] = {
	{ ",", ',' },	   { ".", '.' },      { " ", ' ' },	 { "'", ' ' },
	{ "_", ' ' },	   { "\u202f", ' ' }, { "\u00a0", ' ' }, { "\u2009", ' ' },
	{ "\u2019", ' ' }, { "\u066c", ' ' }, { "\xa0", ' ' },	 { "\u066b", ';' },
};

/* Runs of digits, each but the first after a mark, and then the rest. */
struct spelling {
	struct {
		const char *digits;
		size_t length;
		char mark;
	} runs[MAX_RUNS];
	size_t nr;
	const char *rest;
};

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* The length of the mark at `text`, if a digit follows it; else 0. */
static size_t mark_at(const char *text, char *kind)
{
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		size_t length = *text == *marks[i].text ? strlen(marks[i].text) : 0;

		if (length && strncmp(text, marks[i].text, length) == 0 && is_digit(text[length])) {
			*kind = marks[i].kind;
			return length;
		}
	}
	return 0;
}

static void scan(const char *text, struct spelling *spelling)
{
	size_t skip = 0;
	char mark = 0;

	spelling->nr = 0;
	do {
		text += skip;
		spelling->runs[spelling->nr].digits = text;
		spelling->runs[spelling->nr].mark = mark;
		text += spelling->runs[spelling->nr++].length = strspn(text, DIGITS);
	} while (spelling->nr < MAX_RUNS && (skip = mark_at(text, &mark)));
	spelling->rest = text;
}

size_t number_span(const char *text)
{
	struct spelling spelling;

	if (!is_digit(*text))
		return 0;
	scan(text, &spelling);
	return (size_t)(spelling.rest - text);
}

/* Whether the first `nr` runs are groups of digits: threes, India's twos or Taiwan's fours. */
static bool is_grouped(const struct spelling *spelling, size_t nr)
{
	size_t size = spelling->runs[nr - 1].length;

	if (size != 3 && !(size == 4 && spelling->runs[1].mark == ','))
		return false;
	for (size_t i = 1; i < nr; i++) {
		size_t length = spelling->runs[i].length;

		if (spelling->runs[i].mark != spelling->runs[1].mark ||
		    spelling->runs[i].mark == ';' || (length != size && (length != 2 || size != 3)))
			return false;
	}
	return spelling->runs[0].length && spelling->runs[0].length <= size &&
	       *spelling->runs[0].digits != '0';
}

/* 1 if the last run is a fraction, 0 if not, or -EDOM. */
static int has_fraction(const struct spelling *spelling, const struct number_style *style)
{
	char mark = spelling->runs[spelling->nr - 1].mark;

	if (mark == 0 || mark == ' ')
		return 0;
	if (*spelling->rest || !is_grouped(spelling, spelling->nr))
		return 1;
	if (spelling->nr > 2 || style->whole)
		return 0;
	if (style->decimal)
		return mark == style->decimal;
	return style->ungrouped || spelling->runs[1].length == 4 ? 1 : -EDOM;
}

/* Rewrites the number as C spells it. */
static int respell(const char *text, const struct number_style *style, char *out)
{
	struct spelling spelling;
	size_t nr_whole;
	int fraction;

	scan(text, &spelling);
	fraction = has_fraction(&spelling, style);
	if (fraction < 0)
		return fraction;
	nr_whole = spelling.nr - (size_t)fraction;
	if (spelling.rest == text || (nr_whole > 1 && !is_grouped(&spelling, nr_whole)) ||
	    (fraction && nr_whole > 1 && spelling.runs[1].mark == spelling.runs[nr_whole].mark))
		return -EINVAL;
	for (size_t i = 0; i < spelling.nr; i++) {
		if (i == nr_whole)
			*out++ = '.';
		out = mempcpy(out, spelling.runs[i].digits, spelling.runs[i].length);
	}
	memcpy(out, spelling.rest, strlen(spelling.rest) + 1);
	return 0;
}

/* Nearly every number of a large file is 123 or 12.34, and strtold() is slow. */
static bool parse_plain(const char *text, long double *value)
{
	const char *point = NULL, *end = text;
	uint64_t digits = 0, divisor = 1;

	for (; is_digit(*end); end++)
		digits = digits * 10 + (uint64_t)(*end - '0');
	if (*end == '.' && end > text)
		for (point = end++; is_digit(*end); end++, divisor *= 10)
			digits = digits * 10 + (uint64_t)(*end - '0');
	if (*end || end == text || end - text > MAX_PLAIN || divisor == 1000)
		return false;
	*value = point ? (long double)digits / (long double)divisor : (long double)digits;
	return true;
}

int number_parse(const char *text, const struct number_style *style, long double *value)
{
	char plain[MAX_TEXT], *end;
	bool negative = *text == '-';
	long double size;
	int rc;

	if (parse_plain(text, value))
		return 0;
	text += negative || *text == '+';
	if (strlen(text) >= MAX_TEXT)
		return text[strspn(text, DIGITS ".,")] ? -EINVAL : -ERANGE;
	rc = respell(text, style, plain);
	if (rc < 0)
		return rc;
	size = strtold(plain, &end);
	if (*end)
		return -EINVAL;
	if (size > (long double)UINT64_MAX)
		return -ERANGE;
	*value = negative ? 0 - size : size;
	return 0;
}

bool number_is_missing(const char *text)
{
	static const char *const words[] = { "",    "-",    "n/a",  "na",  "#n/a",
					     "nan", "-nan", "null", "none" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strcasecmp(text, words[i]) == 0)
			return true;
	return false;
}

const char *number_fault(int rc)
{
	if (rc == -ERANGE)
		return "overflows: no counter has more than 64 bits";
	if (rc == -EDOM)
		return "could be a whole number or a fraction: remove the separator, or add a "
		       "last 0 to the fraction";
	return "is not a number";
}

void number_learn(struct number_style *style, const char *text)
{
	const struct number_style unknown = { 0 };
	struct spelling spelling;
	long double value;
	char mark;

	if (!is_digit(*text) || number_parse(text, &unknown, &value) < 0)
		return;
	scan(text, &spelling);
	mark = spelling.runs[spelling.nr - 1].mark;
	style->ungrouped |= spelling.runs[0].length > 4;
	if (mark != '.' && mark != ',')
		return;
	if (has_fraction(&spelling, &unknown))
		style->decimal = mark;
	else
		style->decimal = mark == '.' ? ',' : '.';
}
