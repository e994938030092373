/* SPDX-License-Identifier: GPL-2.0-only */
/* Tests that register themselves. Each file is a suite: CK_RUN_SUITE=formula runs formula.c. */
#ifndef CPUPERF_TESTS_UNIT_UNIT_H
#define CPUPERF_TESTS_UNIT_UNIT_H

#include <check.h>

#include "base/mem.h"

void unit_register(const char *file, const TTest *test, int nr_rows);

/* A test that runs once for each of `nr_rows` rows; check calls the row's number _i. */
#define TEST_TIMES(name, nr_rows) \
	static void name##_fn(int _i); \
	__attribute__((constructor)) static void name##_register(void) \
	{ \
		static const TTest test = { #name, name##_fn, __FILE__, __LINE__ }; \
		unit_register(__FILE__, &test, (int)(nr_rows)); \
	} \
	static void name##_fn(int _i)

#define TEST_ROWS(name, rows) TEST_TIMES(name, ARRAY_SIZE(rows))
#define TEST(name) TEST_TIMES(name, 1)

/* Fails the test with the message in `err` unless the call returns 0. */
#define assert_ok(call, err) \
	do { \
		int assert_rc = (call); \
		ck_assert_msg(assert_rc == 0, "%s: %s", #call, (err).text); \
	} while (0)

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "'%s' lacks '%s'", text, part)

/* The path of a file below the source tree. It lasts until the next call. */
const char *unit_source_path(const char *relative);

#endif
