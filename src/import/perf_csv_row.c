/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/perf_csv_row.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

static char *peek(struct csv_row *row, size_t ahead)
{
	return ahead < (size_t)(row->end - row->next) ? row->next[ahead] : row->none;
}

static char *take(struct csv_row *row)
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
static bool is_split_number(struct csv_row *row)
{
	size_t decimals = row->separator == ',' ? all_digits(peek(row, 1)) : 0;

	return (decimals == 2 || decimals == 6) && all_digits(peek(row, 0));
}

static const char *take_number(struct csv_row *row, char *buffer, size_t size)
{
	const char *whole;

	if (!is_split_number(row))
		return take(row);
	whole = take(row);
	snprintf(buffer, size, "%s.%s", whole, take(row));
	return buffer;
}

bool csv_field_is_like_value(const char *field)
{
	return isdigit((unsigned char)*field) || *field == '<';
}

/* A spreadsheet drops trailing zeros. Then only what follows tells a time from a count. */
static bool starts_with_time(struct csv_row *row)
{
	const char *second = peek(row, 1);
	struct perf_line scratch;

	return row->has_exact_time ||
	       (!is_split_number(row) &&
		(csv_field_is_like_value(second) || perf_line_set_cpus(&scratch, second)));
}

static void take_time(struct csv_row *row)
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

static void take_place(struct csv_row *row)
{
	char *word = peek(row, 0);

	/* Any place starts with a letter, but for a thread, which has a dash. */
	if (!isalpha((unsigned char)*word) && !strchr(word, '-'))
		return;
	if (perf_line_set_cpus(&row->line, word)) {
		row->next++;
		if (!row->line.count.nr_cpus && all_digits(peek(row, 0)) &&
		    (csv_field_is_like_value(peek(row, 1)) || (!*peek(row, 1) && !*peek(row, 2))))
			row->line.count.nr_cpus = (unsigned)strtoul(take(row), NULL, 10);
	} else if (perf_line_set_thread(&row->line, word)) {
		row->next++;
	}
}

/* How many fields the event fills: those up to the slash that ends pmu/term,term/, or name:u. */
static size_t event_width(struct csv_row *row)
{
	const char *slash = strchr(peek(row, 0), '/');
	size_t width = 1;

	if (row->separator == ':') {
		while (isalpha((unsigned char)*peek(row, width)))
			width++;
		return width;
	}
	if (!slash || strchr(slash + 1, '/'))
		return 1;
	for (size_t i = 1; isalpha((unsigned char)*peek(row, i)); i++)
		if (strchr(peek(row, i), '/'))
			return i + 1;
	return 1;
}

static void take_event(struct csv_row *row)
{
	size_t width = event_width(row);
	char *event = take(row), *end, *unit;

	if (width > 1) {
		for (end = stpcpy(row->event, event); --width;)
			end = stpcpy(stpcpy(end, row->separator == ':' ? ":" : ","), take(row));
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

/* perf writes a row in pieces, so a running workload's words can land between time and count. */
static const char *skip_words(const char *value)
{
	const char *rest = value + strcspn(value, "0123456789<-");

	return *rest ? rest : value;
}

static double figure_of(const char *text, struct repeated_figure *last)
{
	size_t length;

	if (*text && strcmp(text, last->text) == 0)
		return last->value;
	length = strlen(text);
	length = length < sizeof(last->text) ? length : 0;
	*(char *)mempcpy(last->text, text, length) = '\0';
	return last->value = perf_figure(text);
}

static void take_times(struct csv_row *row)
{
	struct count_line *count = &row->line.count;
	const char *next = peek(row, 0);
	double run_ns, percent;
	char buffer[32];

	/* An event in no cgroup has an empty one, if others have any. */
	if (*next ? (strcmp(next, row->run_ns.text) != 0 || isnan(row->run_ns.value)) &&
			    !all_digits(next) && !is_noise(next) && !perf_is_value(next) :
		    csv_field_is_like_value(peek(row, 1)))
		count->cgroup = *take(row) ? next : NULL;
	if (is_noise(peek(row, 0)))
		row->next++;
	else if (row->separator == ',' && all_digits(peek(row, 0)) && is_noise(peek(row, 1)) &&
		 !strchr(peek(row, 1), '.'))
		row->next += 2;
	run_ns = figure_of(take(row), &row->run_ns);
	percent = figure_of(take_number(row, buffer, sizeof(buffer)), &row->percent);
	row->has_times = !isnan(run_ns) && percent < 1000;
	if (row->has_times) {
		count->run_ns = run_ns;
		count->percent = percent;
	}
}

bool csv_row_parse(struct csv_row *row, struct fields *fields)
{
	perf_line_init(&row->line);
	row->next = fields->at;
	row->end = fields->at + fields->nr;
	row->separator = fields->separator;
	row->has_times = row->has_exact_time = false;
	take_time(row);
	take_place(row);
	row->line.value = take_number(row, row->value, sizeof(row->value));
	if (*row->line.value == '<' && fields->separator == ' ') {
		snprintf(row->value, sizeof(row->value), "%s %s", row->line.value, take(row));
		row->line.value = row->value;
	}
	if (row->has_exact_time && isalpha((unsigned char)*row->line.value))
		row->line.value = skip_words(row->line.value);
	row->line.count.unit = take(row);
	take_event(row);
	if (!*row->line.value || !*row->line.count.event)
		return false;
	take_times(row);
	return true;
}

bool csv_field_is_percent(const struct fields *fields, size_t index)
{
	const char *text = fields->at[index];
	size_t length = strlen(text);

	return perf_figure(text) <= 100 &&
	       ((length > 3 && strchr(".,", text[length - 3])) ||
		(index + 1 < fields->nr && strcmp(fields->at[index + 1], "00") == 0));
}

bool csv_row_is_damaged(const struct fields *fields)
{
	size_t i = 2;

	while (i < fields->nr && !event_name_is_common(fields->at[i]) &&
	       strncasecmp(fields->at[i], "cpu_core/", strlen("cpu_core/")) != 0 &&
	       strncasecmp(fields->at[i], "cpu_atom/", strlen("cpu_atom/")) != 0)
		i++;
	for (i += 2; i < fields->nr && fields->separator != ' '; i++)
		if (csv_field_is_percent(fields, i))
			return true;
	return false;
}
