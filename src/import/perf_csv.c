/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perf stat -x, and toplev's --perf-output:
 *   [TIME] [PLACE [CPUS]] VALUE UNIT EVENT [CGROUP] [NOISE%] RUN_TIME PERCENT [FIGURE METRIC]
 * perf quotes nothing, so an event's terms and a decimal comma can each spill into more fields.
 */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "base/fields.h"
#include "import/perf_words.h"
#include "import/reader.h"

#define SEPARATORS ",;\t|@ "
#define MAX_LINE 8192 /* a longer one is the workload's */

struct row {
	struct perf_line line;
	char **next, **end;
	bool commas;
	bool has_times;
	bool has_exact_time;
	char none[4], time[24]; /* the last exact time, which most rows repeat */
	double time_s;
	char value[64], event[MAX_LINE];
};

struct csv_reader {
	struct sheet sheet;
	struct fields fields;
	struct row row;
	char copy[MAX_LINE];
	bool has_times, has_remarks; /* earlier rows had */
};

static char *peek(struct row *row, size_t ahead)
{
	return ahead < (size_t)(row->end - row->next) ? row->next[ahead] : row->none;
}

static char *take(struct row *row)
{
	char *field = peek(row, 0);

	row->next += row->next < row->end;
	return field;
}

static size_t all_digits(const char *text)
{
	size_t length = 0;

	while (isdigit((unsigned char)text[length]))
		length++;
	return text[length] ? 0 : length;
}

/* Whether the next two fields are one number, cut at its decimal comma. */
static bool is_split_number(struct row *row)
{
	size_t decimals = row->commas ? all_digits(peek(row, 1)) : 0;

	return (decimals == 2 || decimals == 6) && all_digits(peek(row, 0));
}

static const char *take_number(struct row *row, char *buffer, size_t size)
{
	const char *whole;

	if (!is_split_number(row))
		return take(row);
	whole = take(row);
	snprintf(buffer, size, "%s.%s", whole, take(row));
	return buffer;
}

static bool starts_like_value(const char *field)
{
	return isdigit((unsigned char)*field) || *field == '<';
}

/* A spreadsheet drops trailing zeros. Then only what follows tells a time from a count. */
static bool starts_with_time(struct row *row)
{
	const char *second = peek(row, 1);
	struct perf_line scratch;

	return row->has_exact_time ||
	       (!is_split_number(row) &&
		(starts_like_value(second) || perf_line_set_cpus(&scratch, second)));
}

static void take_time(struct row *row)
{
	const char *first = peek(row, 0);

	if (!isdigit((unsigned char)*first)) {
		row->next += strcasecmp(first, "summary") == 0;
		return;
	}
	row->has_exact_time = strcmp(first, row->time) == 0;
	if (!row->has_exact_time) {
		row->has_exact_time = perf_time_span(first) > 0;
		if (!starts_with_time(row))
			return;
		row->time_s = perf_figure(first);
		*stpncpy(row->time, row->has_exact_time ? first : "", sizeof(row->time) - 1) = '\0';
	}
	row->line.count.time_s = row->time_s;
	row->next += !isnan(row->time_s);
}

static void take_place(struct row *row)
{
	char *word = peek(row, 0);

	if (!*word || *word == '<' || all_digits(word))
		return;
	if (perf_line_set_cpus(&row->line, word)) {
		row->next++;
		if (!row->line.count.nr_cpus && all_digits(peek(row, 0)) &&
		    (starts_like_value(peek(row, 1)) || (!*peek(row, 1) && !*peek(row, 2))))
			row->line.count.nr_cpus = (unsigned)strtoul(take(row), NULL, 10);
	} else if (perf_line_set_thread(&row->line, word)) {
		row->next++;
	}
}

/* How many fields the event fills: those up to the slash that ends pmu/term,term/. */
static size_t event_width(struct row *row)
{
	const char *slash = strchr(peek(row, 0), '/');

	if (!slash || strchr(slash + 1, '/'))
		return 1;
	for (size_t i = 1; isalpha((unsigned char)*peek(row, i)); i++)
		if (strchr(peek(row, i), '/'))
			return i + 1;
	return 1;
}

static void take_event(struct row *row)
{
	size_t width = event_width(row);
	char *event = take(row), *end, *unit;

	if (width > 1) {
		for (end = stpcpy(row->event, event); --width;)
			end = stpcpy(stpcpy(end, ","), take(row));
		event = row->event;
	}
	unit = strchr(event, '(');
	if (unit && unit > event && strcasecmp(unit - 1, " (msec)") == 0) {
		unit[-1] = '\0';
		row->line.count.unit = "msec";
	}
	row->line.count.event = event;
}

static bool is_noise(const char *field)
{
	return *field && field[strlen(field) - 1] == '%';
}

static void take_times(struct row *row)
{
	struct count_line *count = &row->line.count;
	const char *next = peek(row, 0);
	double run_ns, percent;
	char buffer[32];

	/* An event in no cgroup has an empty one, if others have any. */
	if (*next ? !all_digits(next) && !is_noise(next) && !perf_is_value(next) :
		    starts_like_value(peek(row, 1)))
		count->cgroup = *take(row) ? next : NULL;
	if (is_noise(peek(row, 0)))
		row->next++;
	else if (row->commas && all_digits(peek(row, 0)) && is_noise(peek(row, 1)) &&
		 !strchr(peek(row, 1), '.'))
		row->next += 2;
	next = take(row);
	run_ns = perf_figure(next);
	percent = perf_figure(take_number(row, buffer, sizeof(buffer)));
	row->has_times = !isnan(run_ns) && percent < 1000;
	if (row->has_times) {
		count->run_ns = run_ns;
		count->percent = percent;
	}
}

/* Whether the row has an event. Its value is not yet checked. */
static bool parse_row(struct row *row, struct fields *fields)
{
	perf_line_init(&row->line);
	row->next = fields->at;
	row->end = fields->at + fields->nr;
	row->commas = fields->separator == ',';
	row->has_times = row->has_exact_time = false;
	take_time(row);
	take_place(row);
	row->line.value = take_number(row, row->value, sizeof(row->value));
	if (*row->line.value == '<' && fields->separator == ' ') {
		snprintf(row->value, sizeof(row->value), "%s %s", row->line.value, take(row));
		row->line.value = row->value;
	}
	row->line.count.unit = take(row);
	take_event(row);
	if (!*row->line.value || !*row->line.count.event)
		return false;
	take_times(row);
	return true;
}

/* 99.50, or 99,50 whole or in two fields. */
static bool is_percent(const struct fields *fields, size_t index)
{
	const char *text = fields->at[index];
	size_t length = strlen(text);

	return perf_figure(text) <= 100 &&
	       ((length > 3 && strchr(".,", text[length - 3])) ||
		(index + 1 < fields->nr && strcmp(fields->at[index + 1], "00") == 0));
}

/* Whether a row that does not parse is perf's even so: it has an event, and later a share. */
static bool is_damaged(const struct fields *fields)
{
	size_t i = 2;

	while (i < fields->nr && !event_name_is_common(fields->at[i]) &&
	       strncasecmp(fields->at[i], "cpu_core/", strlen("cpu_core/")) != 0 &&
	       strncasecmp(fields->at[i], "cpu_atom/", strlen("cpu_atom/")) != 0)
		i++;
	for (i += 2; i < fields->nr && fields->separator != ' '; i++)
		if (is_percent(fields, i))
			return true;
	return false;
}

static enum evidence weigh(const char *line, struct fields *fields)
{
	enum evidence evidence = EVIDENCE_NONE;
	char copy[MAX_LINE];
	struct row row = { 0 };

	memcpy(copy, line, strlen(line) + 1);
	fields_split_line(fields, copy + strspn(copy, " "));
	if (parse_row(&row, fields) && isalpha((unsigned char)*row.line.count.event)) {
		bool likely = event_name_is_likely(row.line.count.event);
		bool valued = perf_is_value(row.line.value);
		/* A figure is not a unit, and a log line can have all the rest by chance. */
		bool shaped = !starts_like_value(row.line.count.unit) && row.has_times;
		bool usual = shaped && row.line.count.percent <= 100 &&
			     (row.line.count.run_ns > 1000 || *row.line.value == '<' ||
			      row.has_exact_time);

		if (usual && ((valued && likely) || event_name_is_common(row.line.count.event)))
			evidence = EVIDENCE_CONFIRMS;
		else if (valued && likely && row.has_exact_time && fields->separator != ' ' &&
			 fields->separator != '\t')
			evidence = EVIDENCE_STARTS; /* before Linux 4.1, with no running times */
		else if (valued && fields->separator != ' ' &&
			 (shaped || (likely && !*row.line.count.unit)))
			evidence = EVIDENCE_WEAK;
	}
	return evidence == EVIDENCE_NONE && is_damaged(fields) ? EVIDENCE_WEAK : evidence;
}

/* Leaves the likeliest separator in `fields`. */
static enum evidence choose_separator(const char *line, struct fields *fields)
{
	enum evidence best = EVIDENCE_NONE;
	char chosen = ',';

	for (const char *next = SEPARATORS; *next && strlen(line) < MAX_LINE; next++) {
		enum evidence evidence;

		fields->separator = *next;
		evidence = strchr(line, *next) ? weigh(line, fields) : EVIDENCE_NONE;
		if (evidence > best) {
			best = evidence;
			chosen = *next;
		}
	}
	fields->separator = chosen;
	return best;
}

static enum evidence sniff(char *line)
{
	struct fields fields = { 0 };
	enum evidence evidence = choose_separator(line, &fields);

	fields_free(&fields);
	return evidence;
}

/* A metric's words are the last field that is not empty. */
static void take_remark(struct csv_reader *reader, const struct row *row)
{
	char **last = row->end;

	while (last > row->next && !*last[-1])
		last--;
	if (last > row->next && !perf_metric_heading(&reader->sheet, last[-1]))
		perf_remark(&reader->sheet, last[-1]);
}

static bool is_known(const struct csv_reader *reader, const char *event)
{
	return event_name_is_common(event) ||
	       strmap_find(&reader->sheet.listing.by_name, event) >= 0;
}

/* A row that lacks what the others have: cut off, ragged, or the workload's. */
static int take_short_row(struct csv_reader *reader, const struct row *row, struct error *err)
{
	struct input *input = reader->sheet.input;
	bool valued = starts_like_value(row->line.value);

	if (input->unfinished &&
	    (valued || (row->end == row->next && (row->line.count.place || row->has_exact_time)))) {
		reader->sheet.cut_off = true;
		return 0;
	}
	if (is_damaged(&reader->fields) ||
	    (valued && (row->has_exact_time ||
			(!*row->line.count.unit && is_known(reader, row->line.count.event)) ||
			(reader->fields.nr > 3 && is_known(reader, row->line.count.unit)))))
		return input_error(input, err,
				   "the row is damaged: it should have a count, a unit, an event, "
				   "a running time and a percent");
	if (!*row->line.value && !reader->sheet.nr_taken)
		take_remark(reader, row);
	return 0;
}

/* The last line of a file that was cut off can end within the event or the percent. */
static bool ends_too_soon(const struct csv_reader *reader, const struct row *row)
{
	if (!reader->sheet.input->unfinished || row->next < row->end)
		return false;
	if (!row->has_times)
		return !is_known(reader, row->line.count.event);
	return reader->has_remarks || (!reader->sheet.nr_lines && strcmp(row->end[-1], "00") != 0 &&
				       !is_percent(&reader->fields, reader->fields.nr - 1));
}

/* As against a line of the workload's that has as many fields. */
static bool is_count(const struct row *row)
{
	const char *event = row->line.count.event;

	if (row->has_times && (row->has_exact_time || event_name_is_likely(event)))
		return true;
	if (!perf_is_value(row->line.value) || starts_like_value(event))
		return false;
	return row->has_times ? !starts_like_value(row->line.count.unit) :
				event_name_is_likely(event);
}

static bool parse_text(struct csv_reader *reader, char *text)
{
	fields_split_line(&reader->fields, text + strspn(text, " "));
	return parse_row(&reader->row, &reader->fields) &&
	       (reader->row.has_times || !reader->has_times);
}

/*
 * Where perf's row starts, if the workload left its last line unfinished before it: at a time, or
 * at the first row's count if no digit of the workload's could have run into that.
 */
static size_t skip_workload(const struct csv_reader *reader, const char *text)
{
	size_t first_digit = strcspn(text, "0123456789<");

	for (size_t i = 1; text[i - 1]; i++)
		if (text[i - 1] == ' ' && perf_time_span(text + i))
			return i;
	return !reader->sheet.nr_lines && first_digit && text[first_digit - 1] != '-' ?
		       first_digit :
		       0;
}

static bool parse_line(struct csv_reader *reader, char *text)
{
	const struct row *row = &reader->row;
	size_t skip;

	memcpy(reader->copy, text, reader->sheet.input->length + 1);
	if (parse_text(reader, text) && (row->has_exact_time || perf_is_value(row->line.value)))
		return true;
	skip = skip_workload(reader, reader->copy);
	memcpy(text, reader->copy, reader->sheet.input->length + 1);
	return (skip && parse_text(reader, reader->copy + skip) && row->has_times &&
		event_name_is_likely(row->line.count.event)) ||
	       parse_text(reader, text);
}

static int take_line(void *context, struct error *err)
{
	struct csv_reader *reader = context;
	struct input *input = reader->sheet.input;
	struct row *row = &reader->row;
	int rc;

	if (input->length >= MAX_LINE)
		return 0;
	if (!parse_line(reader, input->text) || ends_too_soon(reader, row))
		return take_short_row(reader, row, err);
	if (!is_count(row))
		return is_damaged(&reader->fields) ? take_short_row(reader, row, err) : 0;
	reader->has_times |= row->has_times;
	reader->has_remarks |= row->next < row->end;
	rc = perf_line_add(&row->line, &reader->sheet, err);
	if (rc == 0 && !reader->sheet.nr_taken)
		take_remark(reader, row);
	return rc;
}

/* The first line could be the workload's, so the first that is certainly perf's decides. */
static int find_layout(struct csv_reader *reader, struct input *input, struct error *err)
{
	enum evidence best = EVIDENCE_NONE;
	char separator = ',';
	int rc = 0;

	input_mark(input);
	while (best < EVIDENCE_CONFIRMS && (rc = input_next(input, err)) > 0) {
		enum evidence evidence = choose_separator(input->text, &reader->fields);

		if (evidence > best) {
			best = evidence;
			separator = reader->fields.separator;
		}
	}
	input_rewind(input);
	reader->fields.separator = separator;
	reader->has_times = best == EVIDENCE_CONFIRMS;
	return rc < 0 ? rc : 0;
}

static int read_csv(struct input *input, struct recording *recording,
		    const struct counts_sink *sink, struct error *err)
{
	struct csv_reader reader = { 0 };
	int rc = find_layout(&reader, input, err);

	if (rc == 0) {
		sheet_init(&reader.sheet, input, recording, sink);
		rc = perf_read_lines(&reader.sheet, take_line, &reader, err);
	}
	fields_free(&reader.fields);
	return rc;
}

const struct reader perf_csv_reader = { sniff, read_csv };
