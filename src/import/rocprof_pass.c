/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/rocprof_pass.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "import/event_name.h"

#define GPU_PMU "gpu"

struct pass_column {
	size_t place, counter;
};

static int find_counter(struct pass *pass, const char *title, size_t *index, struct error *err)
{
	struct gpu_counters *counters = pass->counters;
	struct counter counter = { .group = -1, .hidden = strcmp(title, "duration_ns") == 0 };
	long known = strmap_find(&counters->by_title, title), row;

	if (known >= 0) {
		*index = (size_t)known;
		return 0;
	}
	if (counters->by_title.nr >= FIELDS_MAX || strlen(title) > MAX_EVENT_NAME)
		return input_error(pass->input, err,
				   "over the limit of %d counters, or of %d bytes in a name",
				   FIELDS_MAX, MAX_EVENT_NAME);
	event_name_split(title, &counters->arena, &counter);
	row = strmap_find(&counters->rows, counter.name);
	counter.row = (int)(row < 0 ? (long)counters->rows.nr : row);
	counter.pmu = GPU_PMU;
	counter.core = CORE_ANY;
	strmap_put(&counters->rows, counter.name, counter.row);
	*index = recording_add_counter(counters->recording, &counter);
	strmap_put(&counters->by_title, title, (long)*index);
	return 0;
}

void gpu_counters_free(struct gpu_counters *counters)
{
	strmap_free(&counters->by_title);
	strmap_free(&counters->rows);
	arena_free(&counters->arena);
}

static const char *cell(const struct pass *pass, enum column_role role)
{
	return pass->places[role] < 0 ? "" : pass->fields.at[pass->places[role]];
}

/* rocprof itself writes a point and no separators, so between commas that is the default. */
static int parse_slowly(struct pass *pass, const char *text, long double *value)
{
	struct number_style *style = &pass->style;
	struct number_style usual = { .decimal = '.' };
	int rc;

	for (size_t i = 0; i < pass->fields.nr; i++)
		number_learn(style, pass->fields.at[i]);
	rc = number_parse(text, style, value);
	return rc == -EDOM && pass->fields.separator != ';' && strchr(text, '.') ?
		       number_parse(text, &usual, value) :
		       rc;
}

/* NAN if the cell is empty. */
static int parse_cell(struct pass *pass, long place, const char *what, long double *value,
		      struct error *err)
{
	const char *text = place < 0 ? "" : pass->fields.at[place];
	int rc = number_parse(text, &pass->style, value);

	if (rc == -EDOM)
		rc = parse_slowly(pass, text, value);
	if (rc == 0)
		return 0;
	*value = NAN;
	if (number_is_missing(text))
		return 0;
	return input_error(pass->input, err, "%.200s in column %ld, '%.40s', %s", what, place + 1,
			   text, number_fault(rc));
}

/* A comment, Markdown's fence or rule, a row of units, or a spreadsheet's total. */
static bool is_decoration(const struct fields *row)
{
	size_t i = 0;

	if (*row->at[0] == '#' || strcasecmp(row->at[0], "total") == 0)
		return true;
	while (i < row->nr && !row->at[i][strspn(row->at[i], "`-:")])
		i++;
	return i == row->nr;
}

static int next_row(struct pass *pass, struct error *err)
{
	size_t nr;
	long double id;
	int rc;

	do
		rc = fields_next(&pass->fields, pass->input, err);
	while (rc > 0 && is_decoration(&pass->fields));
	pass->ended = rc <= 0;
	if (rc <= 0)
		return rc;
	for (nr = pass->fields.nr; nr > pass->nr_columns && !*pass->fields.at[nr - 1];)
		nr--;
	if (nr != pass->nr_columns)
		return input_error(
			pass->input, err, "the row has %zu fields, but the header has %zu%s", nr,
			pass->nr_columns, pass->input->unfinished ? "; the file is cut off" : "");
	rc = parse_cell(pass, pass->places[ROLE_ID], "the dispatch's id", &id, err);
	if (rc < 0)
		return rc;
	if (!isnan(id) && (id < 0 || id != floorl(id)))
		return input_error(pass->input, err,
				   "the dispatch's id, '%.40s', is not a whole number",
				   cell(pass, ROLE_ID));
	pass->id = isnan(id) ? pass->nr_rows : (uint64_t)id;
	pass->kernel = cell(pass, ROLE_KERNEL);
	pass->nr_rows++;
	return 0;
}

static bool has_row_per_counter(const struct pass *pass)
{
	return pass->places[ROLE_NAME] >= 0 && pass->places[ROLE_VALUE] >= 0;
}

static bool has_times(const struct pass *pass)
{
	return pass->places[ROLE_BEGIN] >= 0 && pass->places[ROLE_END] >= 0;
}

/* A column of words that rocprof does not have, such as a host's name, is someone's own. */
static bool is_annotation(const char *title, const char *first)
{
	bool has_lower = false;

	for (const char *c = title; *c; c++)
		has_lower |= islower((unsigned char)*c) != 0;
	return has_lower && !strchr(title, '[') && isalpha((unsigned char)*first) &&
	       !number_is_missing(first);
}

static int add_columns(struct pass *pass, char *const *titles, struct error *err)
{
	int rc = 0;

	for (size_t i = 0; i < pass->nr_columns && rc == 0 && !has_row_per_counter(pass); i++) {
		size_t counter = 0;

		if (!rocprof_title_is_counter(titles[i]) ||
		    is_annotation(titles[i], pass->fields.at[i]))
			continue;
		rc = find_counter(pass, titles[i], &counter, err);
		vec_add(&pass->columns, (struct pass_column){ i, counter });
	}
	if (rc == 0 && (has_times(pass) || pass->places[ROLE_DURATION] >= 0))
		return find_counter(pass, "duration_ns", &pass->duration, err);
	if (rc == 0 && !pass->columns.nr && !has_row_per_counter(pass))
		return input_error(pass->input, err, "the table has neither counters nor times");
	return rc;
}

int pass_open(struct pass *pass, struct input *input, struct gpu_counters *counters,
	      struct error *err)
{
	struct fields titles = { 0 };
	char *header;
	int rc = input_next(input, err);

	*pass = (struct pass){ .input = input, .counters = counters };
	if (rc < 0)
		return rc;
	header = mem_strdup(input->text);
	rc = rocprof_header_split(header, &titles, pass->places) ?
		     0 :
		     input_error(input, err, "the header is over the limit of %d columns",
				 FIELDS_MAX);
	for (pass->nr_columns = titles.nr; pass->nr_columns && !*titles.at[pass->nr_columns - 1];)
		pass->nr_columns--;
	pass->fields.separator = titles.separator;
	if (rc == 0)
		rc = next_row(pass, err);
	if (rc == 0 && pass->ended)
		rc = input_error(input, err, "the table has a header but no dispatches");
	if (rc == 0)
		rc = add_columns(pass, titles.at, err);
	fields_free(&titles);
	free(header);
	return rc;
}

void pass_close(struct pass *pass)
{
	fields_free(&pass->fields);
	vec_free(&pass->columns);
}

static void offer(struct scope *scope, size_t counter, long double value)
{
	struct reading *reading = &scope->readings.at[counter];

	if (reading->present && reading->status == STATUS_OK)
		return;
	reading->present = true;
	reading->status = isnan(value) ? STATUS_NOT_COUNTED : STATUS_OK;
	reading->count = isnan(value) ? 0 : value;
}

/* A spreadsheet saves a time of 16 digits as 1.41008E+15. */
static bool is_rounded(const char *time)
{
	const char *exponent = strpbrk(time, "eE");

	return exponent && strtol(exponent + 1, NULL, 10) > exponent - time + 2;
}

static int read_duration(struct pass *pass, struct scope *scope, struct error *err)
{
	long double begin = 0, end;
	int rc = parse_cell(pass, pass->places[has_times(pass) ? ROLE_END : ROLE_DURATION],
			    "the time", &end, err);

	if (rc == 0 && has_times(pass))
		rc = parse_cell(pass, pass->places[ROLE_BEGIN], "the time", &begin, err);
	if (rc < 0)
		return rc;
	if (end < begin && pass->input->unfinished)
		return input_error(pass->input, err,
				   "the dispatch ends before it starts; the file is cut off");
	if (has_times(pass) && (end < begin || end == 0 || is_rounded(cell(pass, ROLE_BEGIN)))) {
		recording_note(pass->counters->recording,
			       "%s: some dispatches have no duration, since their times are 0, "
			       "reversed, or rounded by a spreadsheet",
			       pass->input->name);
		end = NAN;
	}
	offer(scope, pass->duration, end - begin);
	return 0;
}

static int read_columns(struct pass *pass, struct scope *scope, struct error *err)
{
	const struct counter *counters = pass->counters->recording->counters.at;

	vec_each(column, &pass->columns) {
		long double value;
		int rc = parse_cell(pass, (long)column->place, counters[column->counter].name,
				    &value, err);

		if (rc < 0)
			return rc;
		offer(scope, column->counter, value);
		if (pass->input->unfinished && column->place + 1 == pass->fields.nr)
			recording_note(
				pass->counters->recording,
				"%s:%u: the line has no end, so its last count may be cut off",
				pass->input->name, pass->input->line);
	}
	return next_row(pass, err);
}

/* A name that comes again within a dispatch is another instance of the counter. */
static int read_rows(struct pass *pass, struct scope *scope, struct error *err)
{
	const struct recording *recording = pass->counters->recording;
	struct scope sums = { 0 };
	uint64_t id = pass->id;
	bool goes_back = id < pass->last_id;
	int rc = 0;

	pass->last_id = id;

	while (rc == 0 && !pass->ended && pass->id == id) {
		const char *name = cell(pass, ROLE_NAME);
		long double value = 0;
		size_t counter = 0, nr_known = recording->counters.nr;

		rc = *name ? parse_cell(pass, pass->places[ROLE_VALUE], name, &value, err) :
			     input_error(pass->input, err, "the counter has no name");
		if (rc == 0)
			rc = find_counter(pass, name, &counter, err);
		/* The earlier rows have been passed on, so the dispatch would count as two. */
		if (rc == 0 && goes_back && counter >= nr_known)
			rc = input_error(pass->input, err,
					 "the dispatches start again with %.200s; sort the rows by "
					 "dispatch, or give each pass as a file of its own",
					 name);
		if (rc < 0)
			break;
		scope_reading(&sums, counter)->count += value;
		scope_reading(&sums, counter)->present = true;
		rc = next_row(pass, err);
	}
	for (size_t i = 0; i < sums.readings.nr; i++) {
		scope_reading(scope, recording->counters.nr - 1);
		if (sums.readings.at[i].present)
			offer(scope, i, sums.readings.at[i].count);
	}
	vec_free(&sums.readings);
	return rc;
}

int pass_read(struct pass *pass, struct scope *scope, struct error *err)
{
	size_t nr_counters = pass->counters->recording->counters.nr;
	int rc = 0;

	if (nr_counters)
		scope_reading(scope, nr_counters - 1);
	if (has_times(pass) || pass->places[ROLE_DURATION] >= 0)
		rc = read_duration(pass, scope, err);
	if (rc < 0)
		return rc;
	return has_row_per_counter(pass) ? read_rows(pass, scope, err) :
					   read_columns(pass, scope, err);
}
