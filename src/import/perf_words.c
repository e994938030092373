/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/perf_words.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "base/number.h"

#define DIGITS "0123456789"

/* perf prints a count with 0, 2 or 6 decimals, so 6.112 is always a whole number. */
static const struct number_style count_style = { .whole = true };

static const struct {
	const char *shape; /* '#' is a number */
	const char *kind;
} places[] = {
	{ "CPU#", "cpu" },	     { "S#-D#-C#", "core" },	  { "S#-C#", "core" },
	{ "S#", "socket" },	     { "S#-D#", "die" },	  { "N#", "node" },
	{ "S#-D#-CLS#", "cluster" }, { "S#-D#-L#-ID#", "cache" },
};

void perf_line_init(struct perf_line *line)
{
	static const struct count_line plain = { .time_s = NAN, .percent = 100 };

	line->count = plain;
	line->value = NULL;
}

static bool has_shape(const char *word, const char *shape)
{
	for (; *shape; shape++) {
		size_t length = *shape == '#' ? strspn(word + (*word == '-'), DIGITS) :
						toupper((unsigned char)*word) == *shape;

		if (!length)
			return false;
		word += length + (*shape == '#' && *word == '-');
	}
	return !*word;
}

bool perf_line_set_cpus(struct perf_line *line, const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		bool is_cpu = i == 0;
		char *end;

		if (!has_shape(word, places[i].shape) || strlen(word) > sizeof(line->place) / 2)
			continue;
		end = stpcpy(stpcpy(line->place, places[i].kind), ":");
		for (word += is_cpu ? strlen("CPU") : 0; *word; word++)
			*end++ = (char)toupper((unsigned char)*word);
		*end = '\0';
		line->count.place = line->place;
		line->count.nr_cpus = is_cpu;
		return true;
	}
	return false;
}

bool perf_line_set_thread(struct perf_line *line, char *word)
{
	char *dash = strrchr(word, '-');

	if (!dash || dash == word || !isdigit((unsigned char)dash[1]) || !has_shape(dash, "-#") ||
	    strlen(dash) > 11)
		return false;
	snprintf(line->place, sizeof(line->place), "thread:%s", dash + 1);
	*dash = '\0';
	line->count.place = line->place;
	line->count.label = word;
	return true;
}

static int parse_value(const char *text, long double *value, enum status *status)
{
	if (*text != '<')
		return number_parse(text, &count_style, value);
	if (strcasecmp(text, "<not counted>") == 0)
		*status = STATUS_NOT_COUNTED;
	else if (strcasecmp(text, "<not supported>") == 0)
		*status = STATUS_NOT_SUPPORTED;
	else
		return -EINVAL;
	return 0;
}

bool perf_is_value(const char *text)
{
	enum status status;
	long double value;

	return *text && parse_value(text, &value, &status) != -EINVAL;
}

double perf_figure(const char *text)
{
	static const struct number_style style = { .ungrouped = true };
	long double value;

	return *text && number_parse(text, &style, &value) == 0 && value >= 0 ? (double)value : NAN;
}

size_t perf_time_span(const char *text)
{
	size_t whole = strspn(text, DIGITS);

	if (!whole || (text[whole] != '.' && text[whole] != ',') ||
	    strspn(text + whole + 1, DIGITS) != 9)
		return 0;
	return whole + 10;
}

int perf_line_add(struct perf_line *line, struct sheet *sheet, struct error *err)
{
	struct count_line *count = &line->count;
	int rc = parse_value(line->value, &count->value, &count->status);

	if (rc < 0)
		return input_error(sheet->input, err, "the count of %.200s, '%.40s', %s",
				   count->event, line->value, number_fault(rc));
	return sheet_add(sheet, count, err);
}

void perf_remark(struct sheet *sheet, const char *words)
{
	const char *last = strrchr(words, ' ');
	const char *name = last ? last + 1 : words;
	size_t length =
		strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_." DIGITS);

	/* perf's built-in ratios are phrases or units; a metric of its tables is one word. */
	if (length && length < 128 && !name[length] && strcasecmp(name, "GHz") != 0 &&
	    (strchr(name, '_') || !last || *words == '%') && isalpha((unsigned char)*name) &&
	    (*words != '%' || words + strspn(words, "% ") == name))
		sheet_mention(sheet, name);
}

bool perf_metric_heading(struct sheet *sheet, const char *word)
{
	if (strncasecmp(word, "TopdownL", strlen("TopdownL")) != 0 &&
	    strncasecmp(word, "PipelineL", strlen("PipelineL")) != 0)
		return false;
	recording_note(sheet->recording,
		       "perf printed top-down percentages without their counts, so they cannot be "
		       "checked and are left out. To get the counts: perf stat -M %s",
		       tolower((unsigned char)*word) == 't' ? "TopdownL1" : "PipelineL1");
	return true;
}

int perf_read_lines(struct sheet *sheet, int (*take)(void *context, struct error *err),
		    void *context, struct error *err)
{
	int rc;

	sheet->by_perf = true;
	while ((rc = input_next(sheet->input, err)) > 0) {
		const char *text = sheet->input->text;

		/* perf's -o writes this before each measurement. */
		if (*text == '#' &&
		    strncasecmp(text, "# started on ", strlen("# started on ")) == 0)
			rc = sheet_begin_run(sheet, NULL, err);
		else
			rc = take(context, err);
		if (rc < 0)
			break;
	}
	return sheet_finish(sheet, rc, err);
}
