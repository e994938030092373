/* SPDX-License-Identifier: GPL-2.0-only */
#include "unit.h"

#include <limits.h>
#include <stdio.h>

#define TIMEOUT_S 300

static SRunner *runner;

void unit_register(const char *file, const TTest *test, int nr_rows)
{
	static const char *current_file;
	static TCase *tests;

	if (!runner)
		runner = srunner_create(NULL);
	if (!current_file || strcmp(current_file, file) != 0) {
		char *name = mem_strdup(basename(file)); /* check keeps it */
		Suite *suite;

		name[strcspn(name, ".")] = '\0';
		suite = suite_create(name);
		tests = tcase_create(name);
		tcase_set_timeout(tests, TIMEOUT_S);
		suite_add_tcase(suite, tests);
		srunner_add_suite(runner, suite);
		current_file = file;
	}
	tcase_add_loop_test(tests, test, 0, nr_rows);
}

const char *unit_source_path(const char *relative)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", SOURCE_DIR, relative);
	return path;
}

int main(void)
{
	srunner_set_tap(runner, "-");
	srunner_run_all(runner, CK_SILENT);
	return srunner_ntests_failed(runner) != 0;
}
