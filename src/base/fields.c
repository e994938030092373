/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/fields.h"

char fields_guess_separator(const char *line)
{
	static const char candidates[] = "\t;|,";
	size_t seen[sizeof(candidates)] = { 0 }, best = 0;
	bool quoted = false;

	for (; *line; line++) {
		const char *candidate = strchr(candidates, *line);

		quoted ^= *line == '"';
		if (candidate && !quoted)
			seen[candidate - candidates]++;
	}
	for (size_t i = 1; candidates[i]; i++)
		if (seen[i] > seen[best])
			best = i;
	return seen[best] ? candidates[best] : ',';
}

static inline void add(struct fields *fields, char *text)
{
	if (fields->nr == fields->room)
		vec_reserve(fields, fields->nr + 1);
	fields->at[fields->nr++] = text;
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static void split_plain(struct fields *fields, char *text)
{
	const char separator = fields->separator;
	bool more = true;

	while (more && fields->nr <= FIELDS_MAX) {
		char *first, *end;

		while (is_blank(*text) && *text != separator)
			text++;
		first = text;
		text = strchrnul(text, separator);
		for (end = text; end > first && is_blank(end[-1]); end--)
			;
		more = *text++ != '\0';
		*end = '\0';
		add(fields, first);
	}
}

static void take_field(void *text, size_t length, void *context)
{
	struct fields *fields = context;

	vec_reserve(&fields->unquoted, fields->unquoted.nr + length + 1);
	if (length)
		memcpy(fields->unquoted.at + fields->unquoted.nr, text, length);
	fields->unquoted.nr += length;
	fields->unquoted.at[fields->unquoted.nr++] = '\0';
}

static void take_row(int terminator, void *context)
{
	((struct fields *)context)->row_ended = true;
}

static void parse(struct fields *fields, const char *text, size_t length)
{
	csv_parse(&fields->parser, text, length, take_field, take_row, fields);
}

static void *resize(void *block, size_t size)
{
	return mem_resize(block, size, 1);
}

static void begin_quoted(struct fields *fields)
{
	if (!fields->has_parser) {
		csv_init(&fields->parser, 0);
		csv_set_realloc_func(&fields->parser, resize);
		csv_set_blk_size(&fields->parser, 64 << 10);
		fields->has_parser = true;
	}
	csv_set_delim(&fields->parser, (unsigned char)fields->separator);
	fields->unquoted.nr = 0;
	fields->row_ended = false;
}

/*
 * libcsv takes several times as long a byte as split_plain(), and a wide table usually has just one
 * quoted name near the start. So it gets the line only as far as the field of the last quote.
 * Returns the rest, or NULL if there is none.
 */
static char *parse_quoted_part(struct fields *fields, char *line)
{
	char *quote = strrchr(line, '"');
	char *end = quote ? strchr(quote, fields->separator) : NULL;

	if (end) {
		size_t before;

		parse(fields, line, (size_t)(end - line));
		before = fields->unquoted.nr;
		parse(fields, end, 1);
		line = end + 1;
		if (fields->unquoted.nr > before) {
			fields->row_ended = true;
			return line;
		}
	}
	parse(fields, line, strlen(line));
	parse(fields, "\n", 1);
	return NULL;
}

static void end_quoted(struct fields *fields, char *rest)
{
	csv_fini(&fields->parser, rest ? NULL : take_field, NULL, fields);
	for (size_t at = 0; at < fields->unquoted.nr && fields->nr <= FIELDS_MAX;
	     at += strlen(fields->unquoted.at + at) + 1)
		add(fields, fields->unquoted.at + at);
	if (rest)
		split_plain(fields, rest);
}

bool fields_split_line(struct fields *fields, char *line)
{
	fields->nr = 0;
	if (strchr(line, '"')) {
		begin_quoted(fields);
		end_quoted(fields, parse_quoted_part(fields, line));
	} else {
		split_plain(fields, line);
	}
	return fields->nr <= FIELDS_MAX;
}

static int split_quoted(struct fields *fields, struct input *input, struct error *err)
{
	unsigned first = input->line;
	size_t size = 0;
	char *rest;
	int rc = 1;

	begin_quoted(fields);
	do {
		size += input->length + 1;
		rest = parse_quoted_part(fields, input->text);
	} while (!fields->row_ended && size < INPUT_MAX_LINE && (rc = input_next(input, err)) > 0);
	end_quoted(fields, rest);
	if (rc >= 0 && !fields->row_ended)
		return error_set(err, -EINVAL,
				 "%s:%u: a quote is never closed; is the file cut off?",
				 input->name, first);
	return rc < 0 ? rc : 0;
}

int fields_split(struct fields *fields, struct input *input, struct error *err)
{
	int rc = 0;

	fields->nr = 0;
	if (memchr(input->text, '"', input->length))
		rc = split_quoted(fields, input, err);
	else
		split_plain(fields, input->text);
	if (rc == 0 && fields->nr > FIELDS_MAX)
		return input_error(input, err, "the row is over the limit of %d columns",
				   FIELDS_MAX);
	return rc;
}

int fields_next(struct fields *fields, struct input *input, struct error *err)
{
	int rc;

	while ((rc = input_next(input, err)) > 0) {
		rc = fields_split(fields, input, err);
		if (rc < 0)
			return rc;
		for (size_t i = 0; i < fields->nr; i++)
			if (*fields->at[i])
				return 1;
	}
	return rc;
}

void fields_free(struct fields *fields)
{
	if (fields->has_parser)
		csv_free(&fields->parser);
	fields->has_parser = false;
	vec_free(&fields->unquoted);
	vec_free(fields);
}
