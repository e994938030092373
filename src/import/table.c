/* SPDX-License-Identifier: GPL-2.0-only */
/* A table of event names and their counts, as people type it or export it from a spreadsheet. */
#include <math.h>
#include <strings.h>

#include "base/fields.h"
#include "base/number.h"
#include "import/reader.h"
#include "import/sheet.h"

#define BLANKS " \t"
#define MAX_SIZE ((size_t)16 << 20)

enum column { COLUMN_NAME, COLUMN_VALUE, COLUMN_UNIT, COLUMN_CORE, COLUMN_KEY, NR_COLUMNS };

/* COLUMN_KEY would tell rows of one name apart, so its table is of another kind. */
static const char *const titles[NR_COLUMNS][6] = {
	[COLUMN_NAME] = { "name", "event", "counter", "event name", "event_name", "metric" },
	[COLUMN_VALUE] = { "value", "count", "counts", "values", "total", "counter-value" },
	[COLUMN_UNIT] = { "unit" },
	[COLUMN_CORE] = { "core" },
	[COLUMN_KEY] = { "scope" },
};

struct table {
	struct sheet sheet;
	struct fields fields;
	struct number_style style;
	long places[NR_COLUMNS]; /* -1 if it has no such column */
	size_t nr_columns;
	bool blank_parted;
	struct strmap lines; /* where each name was */
};

/* Turns the blanks between a name and its value into one tab, where nothing else parts them. */
static void part_at_blanks(char *line)
{
	char *gap = line + strspn(line, BLANKS);

	gap += strcspn(gap, BLANKS);
	if (*gap)
		*gap = '\t';
}

static bool find_columns(const struct fields *fields, long *places)
{
	for (int column = 0; column < NR_COLUMNS; column++) {
		places[column] = -1;
		for (size_t k = 0; k < ARRAY_SIZE(titles[0]) && titles[column][k]; k++)
			for (size_t i = 0; i < fields->nr && places[column] < 0; i++)
				if (strcasecmp(fields->at[i], titles[column][k]) == 0)
					places[column] = (long)i;
	}
	return places[COLUMN_NAME] >= 0 && places[COLUMN_VALUE] >= 0;
}

static bool is_blank_parted(const char *line)
{
	const char *name = line + strspn(line, BLANKS);
	const char *gap = name + strcspn(name, BLANKS ",;|");

	return *gap == ' ' && !strchr(",;|\t", gap[strspn(gap, " ")]) && !strchr(line, ';') &&
	       strncasecmp(name, "event name", strlen("event name")) != 0;
}

/* Splits the table's first line. The first separator is the one: a number can hold commas. */
static bool split_first(char *line, struct fields *fields, bool *blank_parted)
{
	*blank_parted = is_blank_parted(line);
	if (*blank_parted)
		part_at_blanks(line);
	fields->separator =
		strpbrk(line, "\t;") ? *strpbrk(line, "\t;") : fields_guess_separator(line);
	return fields_split_line(fields, line);
}

static enum evidence sniff(char *line)
{
	static const struct number_style any = { .whole = true };
	enum evidence evidence = EVIDENCE_NONE;
	struct fields fields = { 0 };
	long places[NR_COLUMNS];
	bool blank_parted;
	long double value;

	if (strlen(line) > 2 * (size_t)MAX_EVENT_NAME || !split_first(line, &fields, &blank_parted))
		evidence = EVIDENCE_NONE;
	else if (find_columns(&fields, places))
		evidence = EVIDENCE_HEADING;
	else if (fields.nr == 2 && event_name_is_likely(fields.at[0]) &&
		 number_parse(fields.at[1], &any, &value) != -EINVAL)
		evidence = EVIDENCE_WEAK;
	fields_free(&fields);
	return evidence;
}

static int read_header(struct table *table, struct error *err)
{
	struct input *input = table->sheet.input;
	int rc = input_next(input, err);

	if (rc < 0)
		return rc;
	split_first(input->text, &table->fields, &table->blank_parted);
	table->nr_columns = table->fields.nr;
	if (!find_columns(&table->fields, table->places)) {
		table->places[COLUMN_NAME] = 0;
		table->places[COLUMN_VALUE] = 1;
		input_back(input);
	}
	if (table->places[COLUMN_KEY] >= 0)
		return input_error(input, err,
				   "these are results, which lack the counts' times and groups. "
				   "To analyse a run again, keep it with --save FILE.");
	return 0;
}

static const char *cell(const struct table *table, enum column column)
{
	long place = table->places[column];

	return place >= 0 && (size_t)place < table->fields.nr ? table->fields.at[place] : "";
}

/* Skips comments, empty rows, a spreadsheet's total and Markdown's rules. Returns as input_next().
 */
static int next_row(struct table *table, struct error *err)
{
	struct input *input = table->sheet.input;
	int rc;

	while ((rc = input_next(input, err)) > 0) {
		const char *text = input->text + strspn(input->text, BLANKS ",;|:-\"`");

		if (!*text || *text == '#')
			continue;
		if (table->blank_parted)
			part_at_blanks(input->text);
		rc = fields_split(&table->fields, input, err);
		if (rc < 0 || strcasecmp(cell(table, COLUMN_NAME), "total") != 0)
			return rc < 0 ? rc : 1;
	}
	return rc;
}

static int learn_style(struct table *table, struct error *err)
{
	struct input *input = table->sheet.input;
	int rc;

	input_mark(input);
	while ((rc = next_row(table, err)) > 0) {
		if (input_held(input) > MAX_SIZE)
			return input_error(input, err, "the table is over the limit of %zu MiB",
					   MAX_SIZE >> 20);
		number_learn(&table->style, cell(table, COLUMN_VALUE));
	}
	input_rewind(input);
	return rc;
}

static int check_row(struct table *table, struct error *err)
{
	struct input *input = table->sheet.input;
	size_t nr = table->fields.nr;

	while (nr > table->nr_columns && !*table->fields.at[nr - 1])
		nr--;
	if (nr > table->nr_columns)
		return input_error(input, err,
				   "the row has %zu fields, not %zu; put quotes around a name or a "
				   "number that holds the separator",
				   nr, table->nr_columns);
	if (nr <= (size_t)table->places[COLUMN_VALUE] || !*cell(table, COLUMN_NAME))
		return input_error(input, err,
				   "the row lacks a name or a value; is the file cut off?");
	return 0;
}

static int parse_value(struct table *table, struct count_line *line, struct error *err)
{
	const char *text = cell(table, COLUMN_VALUE);
	int rc;

	if (strcasestr(text, "supported"))
		line->status = STATUS_NOT_SUPPORTED;
	else if (number_is_missing(text) || strcasestr(text, "counted"))
		line->status = STATUS_NOT_COUNTED;
	else if ((rc = number_parse(text, &table->style, &line->value)) < 0)
		return input_error(table->sheet.input, err, "the count of %.200s, '%.40s', %s",
				   line->event, text, number_fault(rc));
	return 0;
}

static int take_row(struct table *table, struct arena *arena, struct error *err)
{
	struct input *input = table->sheet.input;
	struct count_line line = { .time_s = NAN,
				   .percent = 100,
				   .event = cell(table, COLUMN_NAME),
				   .unit = cell(table, COLUMN_UNIT) };
	int core = kind_by_name(core_type_names, NR_CORE_TYPES, cell(table, COLUMN_CORE));
	long earlier;
	int rc = check_row(table, err);

	if (rc == 0)
		rc = parse_value(table, &line, err);
	if (rc < 0)
		return rc;
	if (core < 0)
		return input_error(input, err, "the core must be pcore, ecore, lpcore or empty");
	if (core != CORE_ANY)
		line.event = arena_printf(arena, "%s/%s/", core_type_pmus[core], line.event);
	earlier = strmap_find(&table->lines, line.event);
	if (earlier >= 0)
		return input_error(input, err, "%.200s is on line %ld too; keep one of them",
				   line.event, earlier);
	strmap_put(&table->lines, line.event, input->line);
	return sheet_add(&table->sheet, &line, err);
}

static int read_table(struct input *input, struct recording *recording,
		      const struct counts_sink *sink, struct error *err)
{
	struct table table = { 0 };
	struct arena arena = { 0 };
	int rc;

	sheet_init(&table.sheet, input, recording, sink);
	rc = read_header(&table, err);
	if (rc == 0)
		rc = learn_style(&table, err);
	while (rc == 0 && (rc = next_row(&table, err)) > 0)
		rc = take_row(&table, &arena, err);
	if (rc == 0 && !table.sheet.nr_lines)
		rc = input_error(input, err, "the table has a header but no counts");
	fields_free(&table.fields);
	strmap_free(&table.lines);
	arena_free(&arena);
	return sheet_finish(&table.sheet, rc, err);
}

const struct reader table_reader = { sniff, read_table };
