/* SPDX-License-Identifier: GPL-2.0-only */
#include "model/file.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/nearest.h"
#include "counts/kinds.h"

#define MAX_FILE_BYTES (16 << 20)
#define MAX_INCLUDE_DEPTH 16
#define MAX_INCLUDES 256
#define BLANKS " \t\r"

struct output {
	struct arena *arena;
	definition_list *definitions;
	setting_list *settings;
	unsigned nr_includes;
	struct error *err;
};

struct reader {
	struct output *out;
	const struct reader *includer;
	const char *path;
	unsigned depth;
	char *rest; /* of a copy of the text, which is cut up in place */
	unsigned next_line, line;
	size_t first_open, nr_open; /* the definitions that an attribute applies to */
};

static const char *const kind_names[] = {
	[DEFINITION_METRIC] = "metric", [DEFINITION_NODE] = "node", [DEFINITION_HELPER] = "let"
};

static const char *const setting_names[] = { "advice", "carry",	 "check", "clock",    "loose",
					     "preset", "useful", "whole", "yardstick" };

static const struct attribute {
	const char *name;
	size_t offset;
} attributes[] = {
#define ATTRIBUTE(field) \
	{ \
#field, offsetof(struct definition, field) \
	}
	ATTRIBUTE(fallback), ATTRIBUTE(parent), ATTRIBUTE(threshold), ATTRIBUTE(unit),
	ATTRIBUTE(scale),    ATTRIBUTE(groups), ATTRIBUTE(pmu),	      ATTRIBUTE(about),
	ATTRIBUTE(cause),    ATTRIBUTE(remedy), ATTRIBUTE(sample),
#undef ATTRIBUTE
};

static int parse_text(struct reader *reader, const char *text);

static char *trimmed(char *text)
{
	char *end = text + strlen(text);

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

static size_t indent_of(const char *line)
{
	size_t column = 0;

	for (; *line == ' ' || *line == '\t'; line++)
		column = *line == '\t' ? (column | 7) + 1 : column + 1;
	return column;
}

/* A '#' before a letter within a line is a literal, such as #smt_on. */
static char *take_line(struct reader *reader)
{
	char *line = strsep(&reader->rest, "\n");
	char *text = line + strspn(line, BLANKS);
	char *comment = *text == '#' ? text : strstr(text, " # ");

	reader->next_line++;
	if (comment)
		*comment = '\0';
	return trimmed(text);
}

static bool is_unfinished(const char *text, const char *end)
{
	static const char *const words[] = { " if", " else" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if ((size_t)(end - text) > strlen(words[i]) &&
		    strcmp(end - strlen(words[i]), words[i]) == 0)
			return true;
	return strchr("+-*/,(=&|<>", end[-1]) != NULL;
}

static bool starts_with_operator(const char *line)
{
	line += strspn(line, BLANKS);
	return *line && strchr("+-*/)&|", *line);
}

/* A line goes on at an operator or a comma, or where an attribute is indented further. */
static char *take_statement(struct reader *reader, size_t indent)
{
	char *text = take_line(reader);
	char *end = text + strlen(text);

	reader->line = reader->next_line;
	while (end > text && reader->rest && indent_of(reader->rest) > indent &&
	       (indent || is_unfinished(text, end) || starts_with_operator(reader->rest))) {
		char *more = take_line(reader);
		size_t length = strlen(more);

		if (!length)
			continue;
		*end++ = ' ';
		end = (char *)memmove(end, more, length + 1) + length;
	}
	return text;
}

static char *take_word(char **text)
{
	char *word = *text;

	*text += strcspn(word, BLANKS);
	if (**text)
		*(*text)++ = '\0';
	*text = trimmed(*text);
	return word;
}

static int set_attribute(struct reader *reader, char *text)
{
	struct nearest nearest = { .typed = take_word(&text) };
	const struct attribute *attribute = NULL;
	struct error *err = reader->out->err;
	double scale = 0;
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
		if (strcasecmp(attributes[i].name, nearest.typed) == 0)
			attribute = &attributes[i];
	if (!attribute) {
		for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
			nearest_offer(&nearest, attributes[i].name);
		error_write(err, "an indented line is an attribute, but '%.40s' is not one.",
			    nearest.typed);
		nearest_suggest(&nearest, err);
		return -EINVAL;
	}
	if (!reader->nr_open)
		return error_set(err, -EINVAL, "'%s' belongs under a metric or node",
				 attribute->name);
	if (!*text)
		return error_set(err, -EINVAL, "'%s' needs a value", attribute->name);
	if (attribute->offset == offsetof(struct definition, scale)) {
		scale = strtod(text, &end);
		if (*end || !isnormal(scale))
			return error_set(err, -EINVAL,
					 "the scale '%.40s' is not a number such as 100 or 0.001",
					 text);
	}
	for (size_t i = 0; i < reader->nr_open; i++) {
		struct definition *definition =
			&reader->out->definitions->at[reader->first_open + i];

		if (scale != 0)
			definition->scale = scale;
		else
			*(const char **)((char *)definition + attribute->offset) = text;
	}
	return 0;
}

static int define(struct reader *reader, enum definition_kind kind, char *names,
		  const char *formula)
{
	reader->first_open = reader->out->definitions->nr;
	while (names) {
		const char *name = trimmed(strsep(&names, ","));

		if (!*name || name[strcspn(name, BLANKS)])
			return error_set(
				reader->out->err, -EINVAL,
				"expected 'metric NAME = FORMULA' or 'node NAME = FORMULA'; see cpuperf-metrics(5)");
		vec_add(reader->out->definitions, (struct definition){ .kind = kind,
								       .name = name,
								       .formula = formula,
								       .file = reader->path,
								       .line = reader->line });
		reader->nr_open++;
	}
	return 0;
}

static int include(struct reader *reader, const char *name)
{
	struct output *out = reader->out;
	struct reader inner = {
		.out = out, .includer = reader, .path = name, .depth = reader->depth + 1
	};
	const char *text = out->settings ? embedded_file(name) : NULL;
	char *content = NULL;
	size_t size;
	int rc;

	if (!text && *name != '/' && strchr(reader->path, '/'))
		inner.path = arena_printf(out->arena, "%s/%s",
					  dirname(arena_strdup(out->arena, reader->path)), name);
	for (const struct reader *outer = reader; outer; outer = outer->includer)
		if (strcmp(outer->path, inner.path) == 0)
			return error_set(out->err, -ELOOP, "%s includes itself, in a cycle", name);
	if (inner.depth > MAX_INCLUDE_DEPTH || ++out->nr_includes > MAX_INCLUDES)
		return error_set(out->err, -ELOOP,
				 "over the limit of %d includes, %d deep; is there a cycle?",
				 MAX_INCLUDES, MAX_INCLUDE_DEPTH);
	if (!text && (rc = file_read(inner.path, MAX_FILE_BYTES, &content, &size, out->err)) < 0)
		return rc;
	rc = parse_text(&inner, text ? text : content);
	free(content);
	return rc;
}

static int parse_head(struct reader *reader, char *text)
{
	char *formula = strchr(text, '=');
	char *keyword;
	int kind;

	reader->nr_open = 0;
	if (formula) {
		*formula = '\0';
		formula = trimmed(formula + 1);
	}
	keyword = take_word(&text);
	if (strcasecmp(keyword, "include") == 0 && *text && !formula)
		return include(reader, text);
	if (reader->out->settings &&
	    kind_by_name(setting_names, ARRAY_SIZE(setting_names), keyword) >= 0) {
		vec_add(reader->out->settings, (struct setting){ keyword, text, formula });
		return 0;
	}
	if (formula && !*text)
		return define(reader, DEFINITION_METRIC, keyword, formula);
	kind = kind_by_name(kind_names, ARRAY_SIZE(kind_names), keyword);
	if (kind < 0)
		return error_set(
			reader->out->err, -EINVAL,
			"a line starts with metric, node, let, include or #, not '%.40s'; see cpuperf-metrics(5)",
			keyword);
	return define(reader, (enum definition_kind)kind, text, formula);
}

static int parse_text(struct reader *reader, const char *text)
{
	if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
		text += 3;
	reader->rest = arena_strdup(reader->out->arena, text);
	while (reader->rest) {
		size_t indent = indent_of(reader->rest);
		char *statement = take_statement(reader, indent);
		int rc = 0;

		if (*statement)
			rc = indent ? set_attribute(reader, statement) :
				      parse_head(reader, statement);
		if (rc < 0)
			return error_prefix(reader->out->err, rc, "%s:%u: ", reader->path,
					    reader->line);
	}
	return 0;
}

int model_file_parse(const char *path, const char *text, struct arena *arena,
		     definition_list *definitions, setting_list *settings, struct error *err)
{
	struct output out = {
		.arena = arena, .definitions = definitions, .settings = settings, .err = err
	};
	struct reader reader = { .out = &out, .path = arena_strdup(arena, path) };

	return parse_text(&reader, text);
}
