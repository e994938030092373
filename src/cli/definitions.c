/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/definitions.h"

#include <errno.h>

#include "import/metric_file.h"

#define BLANKS " \t"

const struct cli_option definition_option_table[] = {
	{ "metrics", 0, "FILE", option_texts, offsetof(struct definition_options, files),
	  "read metrics: our format, perf's JSON or rocprof's XML" },
	{ "section", 0, "NAME", option_text, offsetof(struct definition_options, section),
	  "the section of rocprof's XML to use, such as gfx908" },
	{ "metric", 0, "NAME=FORMULA", option_texts, offsetof(struct definition_options, formulas),
	  "define a metric, such as 'cpi=cycles/instructions'" },
	{ 0 },
};

static int define_inline(const char *text, struct arena *arena, definition_list *definitions,
			 struct error *err)
{
	const char *name = text + strspn(text, BLANKS);
	size_t length = strcspn(name, "=" BLANKS);
	const char *equals = name + length + strspn(name + length, BLANKS);
	const char *formula = *equals == '=' ? equals + 1 + strspn(equals + 1, BLANKS) : "";

	if (!length || !*formula)
		return error_set(
			err, -EINVAL,
			"--metric takes NAME=FORMULA, such as 'cpi=cycles/instructions', not '%s'. "
			"To read a file use --metrics; to choose known metrics use -M.",
			text);
	vec_add(definitions, (struct definition){ .name = arena_strndup(arena, name, length),
						  .formula = arena_strdup(arena, formula) });
	return 0;
}

int definitions_load(const struct definition_options *options, struct arena *arena,
		     definition_list *definitions, struct error *err)
{
	int rc = metric_files_load(options->files.at, options->files.nr, options->section, arena,
				   definitions, err);

	for (size_t i = 0; rc == 0 && i < options->formulas.nr; i++)
		rc = define_inline(options->formulas.at[i], arena, definitions, err);
	return rc;
}
