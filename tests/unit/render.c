/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers, escaping and terminal text. */
#include <jansson.h>
#include <math.h>
#include <stdint.h>

#include "render/escape.h"
#include "render/html.h"
#include "render/number.h"
#include "render/text.h"
#include "unit.h"

/* What the statements write to `out`, or through `text`. It lasts until the next use. */
#define written(utf8_allowed, ...) \
	__extension__({ \
		static char *result; \
		size_t size; \
		FILE *out = (free(result), memory_file(&result, &size)); \
		struct text text = { .file = out, .utf8 = utf8_allowed }; \
		(void)text; \
		__VA_ARGS__; \
		fclose(out); \
		result; \
	})

static const struct {
	long double value;
	const char *text;
} plain_cases[] = {
	{ 0, "0" },
	{ -0.0, "0" },
	{ -17, "-17" },
	{ 0.1, "0.1" },
	{ 2.0 / 3, "0.6666666667" },
	{ 56.5, "56.5" },
	{ 99.99999999999, "100" },
	{ 0.000012345678912, "0.00001234567891" },
	{ 1234567.125, "1234567.125" },
	{ 123456789012.5, "123456789012.5" },
	{ 9007199254740993.0L, "9007199254740993" },
	{ UINT64_MAX, "18446744073709551615" },
	{ 1e30L, "1e+30" },
	{ 2.5e-12L, "2.5e-12" },
	{ NAN, "" },
	{ INFINITY, "" },
};

TEST_ROWS(writes_plain_numbers, plain_cases)
{
	struct number number = number_plain(plain_cases[_i].value);

	ck_assert_str_eq(number.text, plain_cases[_i].text);
}

TEST(plain_numbers_keep_ten_digits_at_any_size)
{
	for (int step = 0; step < 6000; step++) {
		double value = 1.234567e-11 * pow(1.0137, step);
		struct number number = number_plain(-value);

		ck_assert_msg(fabs(strtod(number.text, NULL) + value) <= 5.1e-10 * value,
			      "%g as %s", value, number.text);
	}
}

TEST(fixed_numbers_match_printf)
{
	for (int step = 1; step < 3000; step++) {
		double value = 0.0137 * pow(-1.0159, step);
		int decimals = 2 + step % 3;
		struct number number = number_fixed(value, decimals);
		char expected[NUMBER_SIZE];

		snprintf(expected, sizeof(expected), "%.*f", decimals, value);
		/* In the last of 15 digits, scaling may round the other way. */
		ck_assert_msg(strcmp(number.text, expected) == 0 ||
				      (strlen(expected) > 13 &&
				       fabs(strtod(number.text, NULL) / value - 1) < 1e-12),
			      "%s, not %s", number.text, expected);
	}
}

static const struct {
	double value;
	const char *unit, *text;
} human_cases[] = {
	{ 412, "", "412" },	    { 9999, "", "9,999" },	{ 15912345, "", "15.9 M" },
	{ 999600, "", "1.00 M" },   { 3.302, "", "3.30" },	{ 9.999, "", "10.0" },
	{ 0.03124, "", "0.0312" },  { -1234, "", "-1,234" },	{ 0.00421, "s", "4.21 ms" },
	{ 24160, "ns", "24.2 us" }, { 7200, "s", "7200 s" },	{ 1258291, "bytes", "1.20 MiB" },
	{ -0.01, "%", "0.0%" },	    { 4.2, "GHz", "4.20 GHz" }, { NAN, "s", "-" },
};

TEST_ROWS(writes_numbers_for_people, human_cases)
{
	struct number number = number_in_unit(human_cases[_i].value, human_cases[_i].unit);

	ck_assert_str_eq(number.text, human_cases[_i].text);
}

static const struct {
	const char *text, *field;
} csv_cases[] = {
	{ "L1-dcache-loads:u", "L1-dcache-loads:u" },
	{ "region:a/b", "region:a/b" },
	{ "-1.5", "-1.5" },
	{ "cpu/event=0x3c,umask=1/", "\"cpu/event=0x3c,umask=1/\"" },
	{ "say \"x\"\n", "\"say \"\"x\"\"\n\"" },
	{ "=1+1", "'=1+1" },
	{ "+cmd", "'+cmd" },
	{ "-2+3", "'-2+3" },
	{ "@SUM(A1,B1)", "\"'@SUM(A1,B1)\"" },
	{ " =1", "\"' =1\"" },
	{ "\033[2J", "\\x1b[2J" },
	{ "caf\xe9", "café" },
};

TEST_ROWS(csv_fields_stay_text, csv_cases)
{
	const char *field = written(true, csv_field(out, csv_cases[_i].text, ","));

	ck_assert_str_eq(field, csv_cases[_i].field);
	ck_assert_int_eq(csv_is_plain(csv_cases[_i].text, ","),
			 strcmp(field, csv_cases[_i].text) == 0);
}

/* Every pair of bytes, before the tail of a longer character. */
TEST(json_strings_are_valid_for_any_bytes)
{
	for (unsigned pair = 0x101; pair <= 0xffff; pair++) {
		const char bytes[] = { (char)(pair >> 8), (char)pair, '\x80', '\x80', '\0' };
		const char *quoted = written(true, json_quote(out, bytes));
		json_t *parsed = json_loads(quoted, JSON_DECODE_ANY, NULL),
		       *valid = json_string(bytes);

		if (!parsed || (valid && !json_equal(parsed, valid)))
			ck_abort_msg("%#x gave %s", pair, quoted);
		json_decref(parsed);
		json_decref(valid);
	}
}

TEST(html_arguments_stay_text)
{
	const char *page = written(true, html_printf(out, "<p title=\"%s\">%.1f%% %zu</p>",
						     "\"><i x='&'>", 2.25, (size_t)7));

	ck_assert_str_eq(page, "<p title=\"&#34;&#62;&#60;i x=&#39;&#38;&#39;&#62;\">2.2% 7</p>");
}

TEST(terminal_text_is_harmless)
{
	const char *wide = written(true, text_put(&text, "é\033]0;x\a\n\xc2\x9b\xe2\x80\xae"));
	const char *narrow = written(false, text_put(&text, "é日"));

	ck_assert_str_eq(wide, "é\\x1b]0;x\\x07\\x0a\\x9b\\u202e");
	ck_assert_str_eq(narrow, "\\xe9\\u65e5");
}

TEST(columns_count_characters_and_lines_end_bare)
{
	const char *line = written(true, text_put(&text, "日本é"), text_right(&text, "7", 8),
				   text_pad(&text, 20), text_newline(&text));

	ck_assert_str_eq(line, "日本é  7\n");
}

TEST(long_names_lose_their_middle)
{
	const char *line = written(false, text_fit(&text, "abcdefghijklmnopqrstuvwxyz", 12));

	ck_assert_str_eq(line, "abcdefgh~xyz");
}

TEST(wraps_at_the_last_column)
{
	const char *lines =
		written(true, text_pad(&text, 70), text_wrap(&text, "fits right then wraps", 2));

	ck_assert_str_eq(lines + 70, "fits right\n  then wraps\n");
}

TEST(bars_show_eighths_and_never_overflow)
{
	const char *bars = written(true, text_bar(&text, 0.25, 10), text_put(&text, "|"),
				   text_bar(&text, 132.7, 3), text_put(&text, "|"),
				   text_bar(&text, NAN, 3), text_bar(&text, -1, 3));

	ck_assert_str_eq(bars, "██▌|███|");
}
