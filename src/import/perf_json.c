/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perf stat -j: a flat object for each count. It is often not JSON (decimal commas, bare nan,
 * stray or missing commas and braces, unescaped names), so this picks out the "key" : value pairs.
 */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "import/perf_words.h"
#include "import/reader.h"

#define BLANKS " \t"

enum key {
	KEY_VALUE,
	KEY_UNIT,
	KEY_EVENT,
	KEY_RUN,
	KEY_PERCENT,
	KEY_METRIC,
	KEY_HEADING,
	KEY_TIME,
	KEY_CGROUP,
	KEY_CPUS,
	KEY_CPU,
	KEY_THREAD,
	KEY_PLACE, /* and those after it */
};

static const char *const key_names[] = {
	"counter-value", "unit",	"event",    "event-runtime", "pcnt-running",
	"metric-unit",	 "metricgroup", "interval", "cgroup",	     "aggregate-number",
	"cpu",		 "thread",	"core",	    "socket",	     "die",
	"node",		 "cache",	"cluster",
};

struct json_reader {
	struct sheet sheet;
	bool open; /* within an object */
	char values[KEY_PLACE + 1][MAX_EVENT_NAME + 2];
};

static enum evidence sniff(char *line)
{
	const char *start = line + strspn(line, BLANKS "[");

	if (strcasestr(line, "\"counter-value\""))
		return *start == '"' ? EVIDENCE_CONFIRMS : EVIDENCE_STARTS;
	/* An object that a formatter spread over several lines. */
	return strncmp(start, "\"interval\"", strlen("\"interval\"")) == 0 ||
			       (*start == '{' && !start[1]) ?
		       EVIDENCE_WEAK :
		       EVIDENCE_NONE;
}

static void set_place(struct json_reader *reader, struct perf_line *line)
{
	char cpu[32];

	if (*reader->values[KEY_CPU]) {
		snprintf(cpu, sizeof(cpu), "CPU%.20s", reader->values[KEY_CPU]);
		if (!perf_line_set_cpus(line, cpu))
			perf_line_set_cpus(line, reader->values[KEY_CPU]);
	} else if (perf_line_set_cpus(line, reader->values[KEY_PLACE])) {
		line->count.nr_cpus = (unsigned)strtoul(reader->values[KEY_CPUS], NULL, 10);
	} else {
		perf_line_set_thread(line, reader->values[KEY_THREAD]);
	}
}

static int add_count(struct json_reader *reader, struct error *err)
{
	double percent = perf_figure(reader->values[KEY_PERCENT]);
	double run_ns = perf_figure(reader->values[KEY_RUN]);
	struct perf_line line;

	if (!*reader->values[KEY_EVENT])
		return input_error(reader->sheet.input, err, "a count has no \"event\"");
	perf_line_init(&line);
	set_place(reader, &line);
	line.value = reader->values[KEY_VALUE];
	line.count.event = reader->values[KEY_EVENT];
	line.count.unit = reader->values[KEY_UNIT];
	line.count.cgroup = *reader->values[KEY_CGROUP] ? reader->values[KEY_CGROUP] : NULL;
	line.count.time_s = perf_figure(reader->values[KEY_TIME]);
	line.count.percent = isnan(percent) ? 100 : percent;
	line.count.run_ns = isnan(run_ns) ? 0 : run_ns;
	return perf_line_add(&line, &reader->sheet, err);
}

static int close_object(struct json_reader *reader, struct error *err)
{
	int rc = *reader->values[KEY_VALUE] ? add_count(reader, err) : 0;

	if (!perf_metric_heading(&reader->sheet, reader->values[KEY_HEADING]))
		perf_remark(&reader->sheet, reader->values[KEY_METRIC]);
	for (size_t i = 0; i < ARRAY_SIZE(reader->values); i++)
		*reader->values[i] = '\0';
	reader->open = false;
	return rc;
}

/* Copies as much of a string or a bare value as fits, and returns what follows it. */
static const char *copy_value(const char *text, char *out, size_t size)
{
	bool quoted = *text == '"';
	size_t length = 0;

	for (text += quoted; *text; text++) {
		bool decimal_comma = *text == ',' && isdigit((unsigned char)text[1]);

		if (quoted ? *text == '"' : strchr(",}" BLANKS, *text) && !decimal_comma)
			break;
		text += *text == '\\' && text[1];
		if (length + 1 < size)
			out[length++] = *text;
	}
	out[length] = '\0';
	return text + (*text == '"');
}

static const char *take_pair(struct json_reader *reader, const char *text)
{
	char name[32];
	int key;

	text = copy_value(text, name, sizeof(name));
	text += strspn(text, BLANKS);
	if (*text != ':')
		return text;
	text += 1 + strspn(text + 1, BLANKS);
	key = kind_by_name(key_names, ARRAY_SIZE(key_names), name);
	if (key < 0)
		return *text == '{' ? text : copy_value(text, name, sizeof(name));
	return copy_value(text, reader->values[key < KEY_PLACE ? key : KEY_PLACE],
			  sizeof(reader->values[0]));
}

static int take_line(void *context, struct error *err)
{
	struct json_reader *reader = context;
	struct input *input = reader->sheet.input;
	const char *text = input->text;
	int rc = 0;

	while (rc == 0 && (text = strpbrk(text, reader->open ? "{}\"" : "{"))) {
		if (*text == '"') {
			text = take_pair(reader, text);
			continue;
		}
		rc = close_object(reader, err);
		reader->open = *text++ == '{';
	}
	if (rc < 0 || !reader->open)
		return rc;
	if (input->unfinished)
		reader->sheet.cut_off = true;
	else if (strchr(input->text, '{') && *reader->values[KEY_PERCENT])
		return close_object(reader, err);
	else if (strchr(input->text, '{') && *reader->values[KEY_VALUE])
		return input_error(input, err, "the object is cut off before \"pcnt-running\"");
	return 0;
}

static int read_json(struct input *input, struct recording *recording,
		     const struct counts_sink *sink, struct error *err)
{
	struct json_reader reader = { 0 };

	sheet_init(&reader.sheet, input, recording, sink);
	return perf_read_lines(&reader.sheet, take_line, &reader, err);
}

const struct reader perf_json_reader = { sniff, read_json };
