// SPDX-License-Identifier: GPL-2.0-only
/* The CSV tables of IBM's ima-catalog: groups.csv, events.csv and formulae.csv. */
#include <ctype.h>
#include <stdint.h>

#include "base/fields.h"
#include "base/number.h"
#include "hpm/readers.h"

#define MAX_COLUMNS 7
#define MAX_LINES_BEFORE_HEADER 100000

struct sheet {
	struct hpm_table *table;
	struct input input;
	struct fields fields;
	const struct layout *layout;
	size_t places[MAX_COLUMNS]; /* of the layout's columns in a row */
	size_t width; /* of the header */
};

struct layout {
	const char *entry;
	const char *columns[MAX_COLUMNS];
	size_t nr_needed; /* the others may be missing */
	int (*take)(struct sheet *sheet, struct error *err);
};

static const char *cell(const struct sheet *sheet, size_t column)
{
	size_t place = sheet->places[column];

	return place < sheet->fields.nr ? sheet->fields.at[place] : "";
}

static const char *keep(struct sheet *sheet, size_t column)
{
	return arena_strdup(&sheet->table->arena, cell(sheet, column));
}

static const char *where(struct sheet *sheet)
{
	return arena_printf(&sheet->table->arena, "%s:%u", sheet->input.name, sheet->input.line);
}

/* Every number of these tables is 16 bits wide in the binary catalog, where -1 is 65535. */
static bool parse_number(const char *text, unsigned *number)
{
	long double value = HPM_EMPTY_SLOT;

	if (strcmp(text, "-1") != 0 &&
	    number_parse(text, &(struct number_style){ .whole = true }, &value) < 0)
		return false;
	if (value < 0 || value > UINT16_MAX)
		return false;
	*number = (unsigned)value;
	return *number == value;
}

static int number_at(const struct sheet *sheet, size_t column, unsigned *number, struct error *err)
{
	if (parse_number(cell(sheet, column), number))
		return 0;
	return input_error(&sheet->input, err, "'%s' is '%s', not a whole number up to 65535",
			   sheet->layout->columns[column], cell(sheet, column));
}

static int refuse(const struct sheet *sheet, const char *fault, struct error *err)
{
	return fault ? input_error(&sheet->input, err, "bad %s: %s", sheet->layout->entry, fault) :
		       0;
}

/* From "(2, 1, 241, 242, 0, ...)", which it changes. */
static const char *take_indexes(struct hpm_group *group, char *text)
{
	unsigned nr = 0;

	for (const char *word; (word = strsep(&text, "()[],; \t\n"));)
		if (*word && (nr == HPM_MAX_SLOTS || !parse_number(word, &group->indexes[nr++])))
			return "'event indexes' is not a list of at most 16 numbers up to 65535";
	return nr < group->nr_slots ? "it has fewer indexes than its event count" : NULL;
}

enum { GROUP_INDEXES, GROUP_DOMAIN, GROUP_NAME, GROUP_COUNT, GROUP_RECORD, GROUP_ABOUT };

static int take_group(struct sheet *sheet, struct error *err)
{
	struct hpm_group group = {
		.name = keep(sheet, GROUP_NAME),
		.description = keep(sheet, GROUP_ABOUT),
		.where = where(sheet),
	};
	unsigned record;

	if (number_at(sheet, GROUP_DOMAIN, &group.domain, err) ||
	    number_at(sheet, GROUP_COUNT, &group.nr_slots, err) ||
	    number_at(sheet, GROUP_RECORD, &record, err))
		return -EINVAL;
	group.record = record;
	if (refuse(sheet,
		   hpm_group_fault(&group) ?:
			   take_indexes(&group, sheet->fields.at[sheet->places[GROUP_INDEXES]]),
		   err))
		return -EINVAL;
	vec_add(&sheet->table->groups, group);
	return 0;
}

enum {
	EVENT_OFFSET,
	EVENT_DOMAIN,
	EVENT_NAME,
	EVENT_RECORD,
	EVENT_LENGTH,
	EVENT_ABOUT,
	EVENT_FORMULA
};

static int take_event(struct sheet *sheet, struct error *err)
{
	struct hpm_event event = {
		.name = keep(sheet, EVENT_NAME),
		.description = keep(sheet, EVENT_ABOUT),
		.where = where(sheet),
	};
	unsigned offset, record, length, formula = HPM_EMPTY_SLOT;

	if (number_at(sheet, EVENT_DOMAIN, &event.domain, err) ||
	    number_at(sheet, EVENT_OFFSET, &offset, err) ||
	    number_at(sheet, EVENT_RECORD, &record, err) ||
	    number_at(sheet, EVENT_LENGTH, &length, err) ||
	    (*cell(sheet, EVENT_FORMULA) && number_at(sheet, EVENT_FORMULA, &formula, err)))
		return -EINVAL;
	event.formula = formula == HPM_EMPTY_SLOT ? 0 : formula + 1;
	event.offset = record + offset;
	event.no_counter = !length;
	vec_add(&sheet->table->events, event);
	if (length && offset >= length)
		return refuse(sheet, "its counter offset is beyond its record length", err);
	return refuse(sheet, hpm_event_fault(&event), err);
}

enum { FORMULA_NAME, FORMULA_TEXT, FORMULA_GROUP, FORMULA_UNIT, FORMULA_ABOUT };

static int take_formula(struct sheet *sheet, struct error *err)
{
	struct hpm_formula formula = {
		.name = keep(sheet, FORMULA_NAME),
		.description = keep(sheet, FORMULA_ABOUT),
		.text = keep(sheet, FORMULA_TEXT),
		.unit = keep(sheet, FORMULA_UNIT),
		.where = where(sheet),
		.group_index = HPM_EMPTY_SLOT,
	};

	if (*cell(sheet, FORMULA_GROUP) &&
	    number_at(sheet, FORMULA_GROUP, &formula.group_index, err))
		return -EINVAL;
	vec_add(&sheet->table->formulas, formula);
	return refuse(sheet, *formula.name && *formula.text ? NULL : "its name or formula is empty",
		      err);
}

/* The first column tells the tables apart. */
static const struct layout layouts[] = {
	{ "group",
	  { "event indexes", "domain", "name", "event count", "event group offset", "description" },
	  5,
	  take_group },
	{ "event",
	  { "counter offset", "domain", "name", "record byte offset", "record length",
	    "description", "formula index" },
	  5,
	  take_event },
	{ "formula",
	  { "formula name", "formula", "group", "unit", "formula description" },
	  2,
	  take_formula },
};

/* Case, spaces and punctuation do not matter. */
static bool same_words(const char *a, const char *b)
{
	for (;; a++, b++) {
		while (*a && !isalnum((unsigned char)*a))
			a++;
		while (*b && !isalnum((unsigned char)*b))
			b++;
		if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return !*a && !*b;
	}
}

static size_t place_of(const struct fields *header, const char *column)
{
	for (size_t i = 0; column && i < header->nr; i++)
		if (same_words(header->at[i], column))
			return i;
	return SIZE_MAX;
}

static int take_header(struct sheet *sheet, const struct layout *layout, struct error *err)
{
	sheet->layout = layout;
	sheet->width = sheet->fields.nr;
	for (size_t i = 0; i < MAX_COLUMNS; i++) {
		sheet->places[i] = place_of(&sheet->fields, layout->columns[i]);
		if (sheet->places[i] == SIZE_MAX && i < layout->nr_needed)
			return input_error(&sheet->input, err,
					   "the table of %ss has no column '%s'", layout->entry,
					   layout->columns[i]);
	}
	return 0;
}

/* A table copied from a web page has its line numbers above it. */
static int find_header(struct sheet *sheet, struct error *err)
{
	struct input *input = &sheet->input;
	int rc;

	while ((rc = input_next(input, err)) > 0 && input->line <= MAX_LINES_BEFORE_HEADER) {
		sheet->fields.separator = fields_guess_separator(input->text);
		if (!fields_split_line(&sheet->fields, input->text))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
			if (place_of(&sheet->fields, layouts[i].columns[0]) != SIZE_MAX)
				return take_header(sheet, &layouts[i], err);
	}
	return rc < 0 ? rc :
			error_set(err, -EINVAL,
				  "%s is not an HPM table: it lacks a binary catalog's \"" HPM_MAGIC
				  "\" at offset 0, and no row is a header with 'event indexes', "
				  "'counter offset' or 'formula name'",
				  input->name);
}

/* A comment, a repeated header, or the stray marks that copying leaves. */
static bool is_debris(const struct sheet *sheet)
{
	bool has_words = false;

	vec_each(field, &sheet->fields)
		has_words |= !same_words(*field, "");
	return !has_words || !strncmp(sheet->fields.at[0], "# ", 2) ||
	       same_words(cell(sheet, 0), sheet->layout->columns[0]);
}

static int check_width(const struct sheet *sheet, struct error *err)
{
	size_t nr = sheet->fields.nr;
	bool cut = sheet->input.unfinished && nr < sheet->width;

	for (size_t i = 0; i < sheet->layout->nr_needed; i++)
		cut |= sheet->places[i] >= nr;
	while (nr > sheet->width && !*sheet->fields.at[nr - 1])
		nr--;
	if (!cut && nr <= sheet->width)
		return 0;
	return input_error(&sheet->input, err, "the row has %zu columns and the header has %zu; %s",
			   nr, sheet->width, cut ? "is it cut short?" : "are quotes missing?");
}

static int take_rows(struct sheet *sheet, struct error *err)
{
	size_t nr_rows = 0;
	int rc;

	while ((rc = fields_next(&sheet->fields, &sheet->input, err)) > 0) {
		if (is_debris(sheet))
			continue;
		if (++nr_rows > HPM_MAX_ENTRIES)
			return input_error(&sheet->input, err,
					   "the table is over the limit of %d rows",
					   HPM_MAX_ENTRIES);
		if (check_width(sheet, err) || sheet->layout->take(sheet, err))
			return -EINVAL;
	}
	if (!rc && !nr_rows && sheet->layout->take != take_formula)
		return input_error(&sheet->input, err,
				   "the table ends after its header; is it cut short?");
	return rc;
}

int hpm_parse_csv(struct hpm_table *table, const char *path, const void *bytes, size_t size,
		  struct error *err)
{
	struct sheet sheet = { .table = table };
	int rc;

	input_open_memory(&sheet.input, path, bytes, size);
	rc = find_header(&sheet, err);
	if (!rc)
		rc = take_rows(&sheet, err);
	fields_free(&sheet.fields);
	input_close(&sheet.input);
	return rc;
}
