/* SPDX-License-Identifier: GPL-2.0-only */
#include <errno.h>
#include <inttypes.h>

#include "machine/cpulist.h"
#include "machine/field.h"
#include "unit.h"

static const struct list_case {
	const char *text, *tidy; /* NULL if it is refused */
	size_t nr;
} list_cases[] = {
	{ "0-3,8", "0-3,8", 5 },
	{ "8, 2-3,0-2\n", "0-3,8", 5 },
	{ "", "", 0 },
	{ "5,", "5", 1 },
	{ "0-65535", "0-65535", 65536 },
	{ "65536", NULL, 0 },
	{ "3-1", NULL, 0 },
	{ "1-", NULL, 0 },
	{ "-1", NULL, 0 },
	{ "1 2", NULL, 0 },
	{ "1,,2", NULL, 0 },
	{ "all", NULL, 0 },
};

TEST_ROWS(reads_and_writes_cpu_lists, list_cases)
{
	const struct list_case *c = &list_cases[_i];
	struct arena arena = { 0 };
	struct cpu_list list;
	struct error err;
	int rc = cpu_list_parse(&list, c->text, &arena, &err);

	ck_assert_msg(rc == (c->tidy ? 0 : -EINVAL), "'%s' gives %d", c->text, rc);
	if (c->tidy) {
		ck_assert_uint_eq(list.nr, c->nr);
		ck_assert_str_eq(cpu_list_format(&list, &arena), c->tidy);
	} else {
		assert_contains(err.text, c->text);
	}
	arena_free(&arena);
}

TEST(finds_the_cpus_of_both_lists)
{
	struct cpu_list a, b, both;
	struct arena arena = { 0 };
	struct error err;

	assert_ok(cpu_list_parse(&a, "0-7,16-23", &arena, &err), err);
	assert_ok(cpu_list_parse(&b, "6-17,40", &arena, &err), err);
	both = cpu_list_common(&a, &b, &arena);
	ck_assert_str_eq(cpu_list_format(&both, &arena), "6-7,16-17");
	arena_free(&arena);
}

/* Each starts from a config of 0xff00 and nothing else. */
static const struct store_case {
	const char *format;
	uint64_t value, config, config1;
	int rc;
} store_cases[] = {
	{ "config:8-15", 0x41, 0x4100, 0, 0 },
	{ "config:0-7,32-35", 0x1a0, 0x10000ffa0, 0, 0 },
	{ "config:18", 1, 0x4ff00, 0, 0 },
	{ "config1:0-63", UINT64_MAX, 0xff00, UINT64_MAX, 0 },
	{ "config:0-7", 0x100, 0xff00, 0, -ERANGE },
};

TEST_ROWS(stores_a_value_in_its_bits, store_cases)
{
	const struct store_case *c = &store_cases[_i];
	struct encoding encoding = { .config = 0xff00 };
	struct field field;

	ck_assert(field_parse(&field, c->format));
	ck_assert_int_eq(field_store(&field, c->value, &encoding), c->rc);
	ck_assert_msg(encoding.config == c->config && encoding.config1 == c->config1,
		      "%s: got %#" PRIx64 " %#" PRIx64, c->format, encoding.config,
		      encoding.config1);
}

static const char *const bad_formats[] = { "config3:0-7", "config:0-64", "config:7-0", "attr:1",
					   "" };

TEST_ROWS(refuses_a_format_that_it_cannot_fill, bad_formats)
{
	struct field field;

	ck_assert(!field_parse(&field, bad_formats[_i]));
}
