/* SPDX-License-Identifier: GPL-2.0-only */
#include <stdio.h>
#include <unistd.h>

#include "base/fields.h"
#include "unit.h"

static const struct row_case {
	const char *what, *text, *rows; /* rows as LINE[field][field]... */
} row_cases[] = {
	{ "every line end", "a,b\r\nc\rd\n\ne", "1[a][b]2[c]3[d]5[e]" },
	{ "a byte order mark", "\xef\xbb\xbfx;y\n", "1[x][y]" },
	{ "blanks and empty rows", " a , b \n,\n  \n,c,\n", "1[a][b]4[][c][]" },
	{ "empty fields between tabs", "a\t\tb\n\t\t\"c\"\t\n", "1[a][][b]2[][][c][]" },
	{ "quoted separators", "1,\"f(a, b)\",2, 3\n", "1[1][f(a, b)][2][3]" },
	{ "a doubled quote", "\"a \"\"b\"\", c\",\n\"d\"\n", "1[a \"b\", c][]2[d]" },
	{ "a quoted line end", "x,\"a,b\n\nc\",1\n2\n", "3[x][a,b\n\nc][1]4[2]" },
	{ "a quote within a field", "5\" disk,2\n", "1[5\" disk][2]" },
};

TEST_ROWS(splits_rows, row_cases)
{
	const struct row_case *c = &row_cases[_i];
	struct fields fields = { .separator = fields_guess_separator(c->text) };
	char rows[256] = "";
	FILE *out = fmemopen(rows, sizeof(rows), "w");
	struct input input;
	struct error err;
	int rc;

	input_open_memory(&input, "t", c->text, strlen(c->text));
	while ((rc = fields_next(&fields, &input, &err)) > 0) {
		fprintf(out, "%u", input.line);
		for (size_t i = 0; i < fields.nr; i++)
			fprintf(out, "[%s]", fields.at[i]);
	}
	fclose(out);
	ck_assert_msg(rc == 0 && strcmp(rows, c->rows) == 0, "%s: got %s", c->what, rows);
	fields_free(&fields);
	input_close(&input);
}

TEST(refuses_open_quote_and_wide_row)
{
	static char wide[FIELDS_MAX];
	struct fields fields = { .separator = ',' };
	struct input input;
	struct error err;

	input_open_memory(&input, "t", "\n\"a\nb\n", 6);
	ck_assert_int_eq(fields_next(&fields, &input, &err), -EINVAL);
	assert_contains(err.text, "t:2: a quote is never closed");
	input_close(&input);

	input_open_memory(&input, "t", memset(wide, ',', sizeof(wide)), sizeof(wide));
	ck_assert_int_eq(fields_next(&fields, &input, &err), -EINVAL);
	assert_contains(err.text, "t:1: the row is over the limit");
	input_close(&input);
	fields_free(&fields);
}

/* With lines of 7 bytes, reads end at every place in a line, also between CR and LF. */
TEST(streams_and_rewinds_a_file)
{
	char path[] = "/tmp/cpuperf-input-XXXXXX";
	FILE *file = fdopen(mkstemp(path), "w");
	struct input input;
	struct error err;
	unsigned wrong = 0;

	for (int i = 1; i <= 99999; i++)
		fprintf(file, "%05d\r\n", i);
	fwrite("a\0b", 1, 3, file);
	fclose(file);
	assert_ok(input_open(&input, path, &err), err);
	unlink(path);
	input_mark(&input);
	while (input.line < 20000)
		input_next(&input, &err);
	input_rewind(&input);
	for (unsigned i = 1; i <= 99999; i++)
		wrong += input_next(&input, &err) != 1 || input.line != i || input.unfinished ||
			 strtoul(input.text, NULL, 10) != i;
	ck_assert_uint_eq(wrong, 0);
	ck_assert_int_eq(input_next(&input, &err), 1);
	ck_assert_str_eq(input.text, "a?b");
	ck_assert(input.unfinished);
	ck_assert_int_eq(input_next(&input, &err), 0);
	input_close(&input);
}
