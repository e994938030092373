/* SPDX-License-Identifier: GPL-2.0-only */
#include <errno.h>

#include "base/number.h"
#include "unit.h"

static const struct spelling_case {
	const char *text;
	const char *neighbour; /* another number of the same file */
	long double value;
	int rc;
} spelling_cases[] = {
	{ "0", "", 0, 0 },
	{ "18446744073709551615", "", 18446744073709551615.0L, 0 },
	{ "18446744073709551616", "", 0, -ERANGE },
	{ "1e400", "", 0, -ERANGE },
	{ "1,234,567.25", "", 1234567.25, 0 },
	{ "1.234.567,25", "", 1234567.25, 0 },
	{ "1 234 567", "", 1234567, 0 },
	{ "1\u202f234,5", "", 1234.5, 0 },
	{ "1\u2019234.5", "", 1234.5, 0 },
	{ "1\u066c234\u066b5", "", 1234.5, 0 },
	{ "1,78,49,43,817", "", 1784943817, 0 },
	{ "12,3456,7890", "", 1234567890, 0 },
	{ "0,125", "", 0.125, 0 },
	{ "1234.125", "", 1234.125, 0 },
	{ "1.125E+3", "", 1125, 0 },
	{ "1,5e1", "", 15, 0 },
	{ ".5", "", 0.5, 0 },
	{ "-2.5", "", -2.5, 0 },
	{ "0x1f", "", 31, 0 },
	{ "6.125", "", 0, -EDOM },
	{ "6,125", "12", 0, -EDOM },
	{ "6.125", "1.000.000", 6125, 0 },
	{ "6.125", "0,5", 6125, 0 },
	{ "6.125", "0.5", 6.125, 0 },
	{ "6,125", "1000000", 6.125, 0 },
	{ "", "", 0, -EINVAL },
	{ "-", "", 0, -EINVAL },
	{ "nan", "", 0, -EINVAL },
	{ "12x4", "", 0, -EINVAL },
	{ "1 2", "", 0, -EINVAL },
	{ "1.2.3", "", 0, -EINVAL },
	{ "1,234,56", "", 0, -EINVAL },
};

TEST_ROWS(reads_every_spelling, spelling_cases)
{
	const struct spelling_case *c = &spelling_cases[_i];
	struct number_style style = { 0 };
	long double value = 0;
	int rc;

	number_learn(&style, c->neighbour);
	rc = number_parse(c->text, &style, &value);
	ck_assert_msg(rc == c->rc && value == c->value, "'%s': got rc %d, value %Lf", c->text, rc,
		      value);
}
