/* SPDX-License-Identifier: GPL-2.0-only */
#include "unit.h"

#include <stdio.h>

#include "base/nearest.h"
#include "base/quote.h"
#include "base/strmap.h"

TEST(map_keeps_every_key_as_it_grows)
{
	struct strmap map = { 0 };
	char key[32];

	for (long i = 0; i < 1000; i++) {
		snprintf(key, sizeof(key), "key%ld", i);
		strmap_put(&map, key, i);
	}
	for (long i = 0; i < 1000; i++) {
		snprintf(key, sizeof(key), "KEY%ld", i);
		ck_assert_int_eq(strmap_find(&map, key), i);
	}
	ck_assert_int_eq(strmap_find(&map, "key1000"), -1);
	strmap_free(&map);
}

TEST(exact_map_tells_cases_apart)
{
	struct strmap map = { .exact = true };

	strmap_put(&map, "solve", 1);
	ck_assert_int_eq(strmap_find(&map, "Solve"), -1);
	ck_assert_int_eq(strmap_findn(&map, "solver", 5), 1);
	strmap_free(&map);
}

static const struct {
	const char *typed, *suggestion;
} typos[] = {
	{ "cylces", " Did you mean cycles?" },
	{ "branch_miss", " Did you mean branch-misses?" },
	{ "misses", " Did you mean cache-misses or branch-misses?" },
	{ "zebra", "" },
};

TEST_ROWS(suggests_near_names, typos)
{
	static const char *const names[] = { "cycles", "branch-misses", "cache-misses", "faults" };
	struct nearest nearest = { .typed = typos[_i].typed };
	struct error err = { "" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		nearest_offer(&nearest, names[i]);
	nearest_suggest(&nearest, &err);
	ck_assert_str_eq(err.text, typos[_i].suggestion);
}

TEST(quotes_what_a_shell_would_expand)
{
	static const char *const words[] = { "./a", "", "it's", "$HOME *" };
	struct arena arena = { 0 };

	ck_assert_str_eq(quote_words(&arena, words, ARRAY_SIZE(words)),
			 "./a '' 'it'\\''s' '$HOME *'");
	arena_free(&arena);
}
