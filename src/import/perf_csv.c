/* SPDX-License-Identifier: GPL-2.0-only */
/* perf stat -x and toplev's --perf-output, among a workload's own lines. */
#include <ctype.h>

#include "import/perf_csv_row.h"
#include "import/reader.h"

#define SEPARATORS ",;\t|@ :"

struct csv_reader {
	struct sheet sheet;
	struct fields fields;
	struct csv_row row;
	char copy[CSV_MAX_LINE];
	bool has_times, has_remarks; /* earlier rows had */
};

static enum evidence weigh(const char *line, struct fields *fields)
{
	enum evidence evidence = EVIDENCE_NONE;
	char copy[CSV_MAX_LINE];
	struct csv_row row = { 0 };

	memcpy(copy, line, strlen(line) + 1);
	fields_split_line(fields, copy + strspn(copy, " "));
	if (csv_row_parse(&row, fields) && isalpha((unsigned char)*row.line.count.event)) {
		bool likely = event_name_is_likely(row.line.count.event);
		bool valued = perf_is_value(row.line.value);
		/* A figure is not a unit, and a log line can have all the rest by chance. */
		bool shaped = !csv_field_is_like_value(row.line.count.unit) && row.has_times;
		bool usual = shaped && row.line.count.percent <= 100 &&
			     (row.line.count.run_ns > 1000 || *row.line.value == '<' ||
			      row.has_exact_time);

		if (usual && ((valued && likely) || event_name_is_common(row.line.count.event)))
			evidence = EVIDENCE_CONFIRMS;
		else if (valued && likely && row.has_exact_time && fields->separator != ' ' &&
			 fields->separator != '\t')
			evidence = EVIDENCE_STARTS; /* before Linux 4.1, with no running times */
		else if (valued && fields->separator != ' ' &&
			 (shaped || (likely && !*row.line.count.unit) ||
			  event_name_is_common(row.line.count.event)))
			evidence = EVIDENCE_WEAK;
	}
	return evidence == EVIDENCE_NONE && csv_row_is_damaged(fields) ? EVIDENCE_WEAK : evidence;
}

/* Leaves the likeliest separator in `fields`. */
static enum evidence choose_separator(const char *line, struct fields *fields)
{
	enum evidence best = EVIDENCE_NONE;
	char chosen = ',';

	for (const char *next = SEPARATORS; *next && strlen(line) < CSV_MAX_LINE; next++) {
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
static void take_remark(struct csv_reader *reader, const struct csv_row *row)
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

/* Whether the fields after a count are a unit, or none, and an event. */
static bool names_event(const struct csv_reader *reader, const struct count_line *count)
{
	bool is_wide = reader->fields.nr > 3;

	if (is_wide && is_known(reader, count->unit))
		return true;
	if (reader->fields.separator == ' ')
		return !*count->unit && is_known(reader, count->event);
	return *count->unit ? is_wide && is_known(reader, count->event) :
			      is_known(reader, count->event) || event_name_is_likely(count->event);
}

/* A row that lacks what the others have: cut off, ragged, or the workload's. */
static int take_short_row(struct csv_reader *reader, const struct csv_row *row, struct error *err)
{
	struct input *input = reader->sheet.input;
	bool valued = csv_field_is_like_value(row->line.value);

	if (input->unfinished &&
	    (valued || (row->end == row->next && (row->line.count.place || row->has_exact_time)))) {
		reader->sheet.cut_off = true;
		return 0;
	}
	if (csv_row_is_damaged(&reader->fields) ||
	    (valued && (row->has_exact_time || names_event(reader, &row->line.count))))
		return input_error(input, err,
				   "the row is damaged: it should have a count, a unit, an event, "
				   "a running time and a percent");
	if (!*row->line.value && !reader->sheet.nr_taken)
		take_remark(reader, row);
	return 0;
}

/* The last line of a file that was cut off can end within the event or the percent. */
static bool ends_too_soon(const struct csv_reader *reader, const struct csv_row *row)
{
	if (!reader->sheet.input->unfinished || row->next < row->end)
		return false;
	if (!row->has_times)
		return !is_known(reader, row->line.count.event);
	return reader->has_remarks ||
	       (!reader->sheet.nr_lines && strcmp(row->end[-1], "00") != 0 &&
		!csv_field_is_percent(&reader->fields, reader->fields.nr - 1));
}

/* As against a line of the workload's that has as many fields. */
static bool is_count(const struct csv_row *row)
{
	const char *event = row->line.count.event;

	if (row->has_times && (row->has_exact_time || event_name_is_likely(event)))
		return true;
	if (!perf_is_value(row->line.value) || csv_field_is_like_value(event))
		return false;
	return row->has_times ? !csv_field_is_like_value(row->line.count.unit) :
				event_name_is_likely(event);
}

static bool parse_text(struct csv_reader *reader, char *text)
{
	fields_split_line(&reader->fields, text + strspn(text, " "));
	return csv_row_parse(&reader->row, &reader->fields) &&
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
	const struct csv_row *row = &reader->row;
	size_t skip;

	/* Most rows of a long file go on with the interval of the one before. */
	if (*row->time && strncmp(text + strspn(text, " "), row->time, strlen(row->time)) == 0)
		return parse_text(reader, text);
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
	struct csv_row *row = &reader->row;
	int rc;

	if (input->length >= CSV_MAX_LINE)
		return 0;
	if (!parse_line(reader, input->text) || ends_too_soon(reader, row))
		return take_short_row(reader, row, err);
	if (!is_count(row))
		return csv_row_is_damaged(&reader->fields) ? take_short_row(reader, row, err) : 0;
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
