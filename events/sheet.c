/* SPDX-License-Identifier: GPL-2.0-only */
#include <ctype.h>

#include "base/fields.h"
#include "generate.h"

static bool is_comment(const struct fields *fields)
{
	return fields->at[0][0] == '#';
}

static void check_header(const struct input *input, const struct fields *fields,
			 const char *const *columns)
{
	for (size_t i = 0; columns[i]; i++)
		if (i == fields->nr || strcasecmp(fields->at[i], columns[i]) != 0)
			die("%s:%u: column %zu of the comma-separated header must be '%s'",
			    input->name, input->line, i + 1, columns[i]);
}

static json_t *make_row(const struct input *input, const struct fields *fields,
			const char *const *columns)
{
	const char *where = arena_printf(&memory, "%s:%u", input->name, input->line);
	json_t *row = json_pack("{s:s}", "where", where);
	size_t i;

	for (i = 0; columns[i]; i++)
		if (i < fields->nr &&
		    json_object_set_new(row, columns[i], json_string(fields->at[i])) < 0)
			die("%s: '%s' is not UTF-8", where, columns[i]);
	if (i != fields->nr)
		die("%s: expected %zu fields separated by commas, not %zu", where, i, fields->nr);
	return row;
}

json_t *sheet_read(const char *directory, const char *name, const char *const *columns)
{
	struct fields fields = { .separator = ',' };
	json_t *rows = NULL;
	struct input input;
	struct error err;
	int rc;

	if (input_open(&input, arena_printf(&memory, "%s/%s", directory, name), &err) < 0)
		die("%s", err.text);
	while ((rc = fields_next(&fields, &input, &err)) > 0) {
		if (is_comment(&fields))
			continue;
		if (rows) {
			json_array_append_new(rows, make_row(&input, &fields, columns));
		} else {
			/* POWER's mapfile.csv has no header: its first row is already data. */
			rows = json_array();
			if (strncmp(fields.at[0], "0x", 2) == 0)
				json_array_append_new(rows, make_row(&input, &fields, columns));
			else
				check_header(&input, &fields, columns);
		}
	}
	if (rc < 0)
		die("%s", err.text);
	if (!rows)
		die("%s is empty", input.name);
	fields_free(&fields);
	input_close(&input);
	return rows;
}

const char *cell(const json_t *row, const char *key)
{
	const char *text = json_string_value(json_object_get(row, key));

	return text ? text : "";
}

uint64_t cell_number(const json_t *row, const char *key)
{
	const char *text = cell(row, key);
	char *end;
	uint64_t number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);

	if (*end && *end != ',' && !isspace((unsigned char)*end))
		row_die(row, "%s '%s' is not a number", key, text);
	return number;
}

word_list cell_words(const json_t *row, const char *key)
{
	char *rest = arena_strdup(&memory, cell(row, key)), *one;
	word_list words = { 0 };

	while ((one = strtok_r(rest, " ", &rest)))
		vec_add(&words, one);
	return words;
}

static bool lists(const char *words, const char *wanted)
{
	size_t length = strlen(wanted);

	for (const char *at = words; (at = strstr(at, wanted)); at += length)
		if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
			return true;
	return false;
}

bool core_has(const json_t *core, const char *trait)
{
	return lists(cell(core, "name"), trait) || lists(cell(core, "family"), trait) ||
	       lists(cell(core, "traits"), trait);
}

bool row_applies(const json_t *row, const json_t *core)
{
	word_list traits = cell_words(row, "cores");
	bool applies = false;

	vec_each(trait, &traits)
		applies |= core_has(core, *trait);
	vec_free(&traits);
	return applies;
}
