/* SPDX-License-Identifier: GPL-2.0-only */
/* perf stat's text, among whatever else a terminal, a mail or a CI log holds. */
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "import/perf_text_line.h"
#include "import/reader.h"

#define HEADING "Performance counter stats for "
#define NO_BREAK_SPACE "\u00a0"
#define MAX_LINE 8192 /* a longer one is the workload's, unless it is the heading */

struct text_reader {
	struct sheet sheet;
	enum { BEFORE_HEADING, IN_COUNTS, IN_FOOTER } part;
	bool has_intervals, has_shares;
	bool awaits_percent; /* the last count may go on, with more metrics or as a mail wrapped it
			      */
	char margin[128]; /* what a log or a mail put before the heading */
};

/* perf colours metrics on a terminal, and mailers turn runs of blanks into no-break spaces. */
static void clean(char *text)
{
	char *out = text += strcspn(text, "\033" NO_BREAK_SPACE);

	while (*text) {
		if (text[0] == '\033' && text[1] == '[') {
			text += 2 + strspn(text + 2, "0123456789;");
			text += *text != '\0';
		} else if (strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
			text += strlen(NO_BREAK_SPACE);
			*out++ = ' ';
		} else {
			*out++ = *text++;
		}
	}
	*out = '\0';
}

/* The digits of a margin change from line to line, if it is a time. */
static char *skip_margin(char *text, const char *margin)
{
	size_t i = 0;

	while (margin[i] && (text[i] == margin[i] || (isdigit((unsigned char)text[i]) &&
						      isdigit((unsigned char)margin[i]))))
		i++;
	text += margin[i] ? 0 : i;
	while (text[strspn(text, " ")] == '>')
		text += strspn(text, " ") + 1;
	return text;
}

/* As against a line of the workload's, such as "1000 iterations". */
static bool is_count(const struct text_line *line, bool under_heading)
{
	const struct count_line *count = &line->perf.count;

	if (line->kind != TEXT_COUNT)
		return false;
	if (!perf_is_value(line->perf.value))
		return line->is_aligned && event_name_is_common(count->event);
	if (under_heading || !isnan(count->time_s))
		return line->is_aligned || event_name_is_likely(count->event);
	return (line->is_aligned && event_name_is_likely(count->event)) ||
	       (event_name_is_common(count->event) && !count->cgroup);
}

static enum evidence sniff(char *text)
{
	struct text_line line;

	clean(text);
	if (strcasestr(text, HEADING))
		return EVIDENCE_STARTS;
	if (strlen(text) > MAX_LINE)
		return EVIDENCE_NONE;
	text_line_parse(skip_margin(text, ""), &line);
	if (line.kind == TEXT_TIME && line.time == TIME_ELAPSED)
		return EVIDENCE_CONFIRMS;
	if (!is_count(&line, false))
		return EVIDENCE_NONE;
	return !isnan(line.perf.count.time_s) && line.is_aligned &&
			       event_name_is_likely(line.perf.count.event) ?
		       EVIDENCE_STARTS :
		       EVIDENCE_WEAK;
}

/* 'COMMAND', 'system wide', 'CPU(s) 0-3', process id '412' or thread id '413' */
static void take_subject(struct recording *recording, const char *kind, char *subject)
{
	recording->command.nr = 0;
	if (strcasecmp(subject, "system wide") == 0) {
		recording->system_wide = true;
		recording->target = "system-wide";
	} else if (strncasecmp(subject, "CPU(s) ", strlen("CPU(s) ")) == 0) {
		recording->system_wide = true;
		recording->target = arena_strdup(&recording->arena, subject);
	} else if (*kind) {
		recording->target = arena_printf(&recording->arena, "%s%s", kind, subject);
	} else {
		for (char *word, *rest; (word = strtok_r(subject, " ", &rest)); subject = NULL)
			vec_add(&recording->command, arena_strdup(&recording->arena, word));
	}
}

static int take_heading(struct text_reader *reader, char *text, char *heading, struct error *err)
{
	struct recording *recording = reader->sheet.recording;
	size_t margin = (size_t)(heading - text);
	char *kind = heading + strlen(HEADING);
	char *open = strchr(kind, '\''), *close = strrchr(kind, '\'');
	bool is_first = !reader->sheet.nr_lines && !reader->sheet.nr_taken;
	int rc;

	while (margin && text[margin - 1] == ' ')
		margin--;
	margin = margin < sizeof(reader->margin) ? margin : 0;
	*(char *)mempcpy(reader->margin, text, margin) = '\0';
	reader->part = IN_COUNTS;
	if (!open)
		return sheet_begin_run(&reader->sheet, kind, err);
	*open++ = '\0';
	if (close >= open) {
		*close = '\0';
		if (strcasestr(close + 1, " runs)"))
			recording_note(recording, "the counts are perf's means of %lu runs",
				       strtoul(close + 1 + strspn(close + 1, " ("), NULL, 10));
	}
	rc = sheet_begin_run(&reader->sheet, open, err);
	if (is_first) {
		take_subject(recording, kind, open);
	} else if (!reader->has_intervals) {
		/* Several measurements: totals are safe only if each was of whole CPUs. */
		recording->system_wide &= strcasecmp(open, "system wide") == 0;
		recording->command.nr = 0;
		recording->target = "several measurements";
	}
	return rc;
}

static bool is_whole_name(const struct text_reader *reader, const char *name)
{
	char last = name[strlen(name) - 1];

	return (last == '/' && strchr(name, '/') != strrchr(name, '/')) ||
	       (last != ':' && event_name_is_common(name)) ||
	       strmap_find(&reader->sheet.listing.by_name, name) >= 0;
}

/* Whether a last line with no end lacks something. An excerpt that someone pasted has none either.
 */
static bool is_cut_off(const struct text_reader *reader, const struct text_line *line,
		       bool open_bracket)
{
	const struct count_line *count = &line->perf.count;
	bool timed = !isnan(count->time_s);
	bool lacks_share = !line->has_percent && (open_bracket || reader->has_shares);

	if (reader->part == IN_FOOTER || line->kind == TEXT_TIME)
		return false;
	if (line->kind == TEXT_REMARK)
		return lacks_share && reader->awaits_percent;
	if (line->kind != TEXT_COUNT)
		return line->perf.value || count->place || timed;
	return (reader->part == IN_COUNTS || timed) &&
	       (lacks_share || (line->ends_in_event && !is_whole_name(reader, count->event)));
}

static int take_count(struct text_reader *reader, struct text_line *line, struct error *err)
{
	bool timed = !isnan(line->perf.count.time_s);
	int rc = 0;

	if (!is_count(line, reader->part == IN_COUNTS) ||
	    (!timed && reader->part != IN_COUNTS && (reader->has_intervals || reader->part)))
		return 0;
	reader->has_intervals |= timed;
	reader->awaits_percent = !line->has_percent;
	/* perf counts cgroups only system-wide, so this word is someone's comment. */
	if (reader->sheet.recording->command.nr)
		line->perf.count.cgroup = NULL;
	rc = perf_line_add(&line->perf, &reader->sheet, err);
	if (rc == 0 && line->remark)
		perf_remark(&reader->sheet, line->remark);
	return rc;
}

static void take_remark(struct text_reader *reader, const struct text_line *line)
{
	if (!reader->awaits_percent)
		return;
	if (line->remark)
		perf_remark(&reader->sheet, line->remark);
	if (line->has_percent) {
		sheet_set_percent(&reader->sheet, line->perf.count.percent);
		reader->awaits_percent = false;
	}
}

static int take_line(void *context, struct error *err)
{
	struct text_reader *reader = context;
	struct input *input = reader->sheet.input;
	char *text = input->text, *heading, *bracket;
	struct text_line line;
	bool open_bracket;

	clean(text);
	heading = strchr(text, '\'') || strchr(text, ':') ? strcasestr(text, HEADING) : NULL;
	if (heading)
		return take_heading(reader, text, heading, err);
	if (input->length > MAX_LINE)
		return 0;
	bracket = strrchr(text, '(');
	open_bracket = bracket && !strchr(bracket, ')');
	text_line_parse(skip_margin(text, reader->margin), &line);
	reader->has_shares |= line.has_percent;
	if (input->unfinished && is_cut_off(reader, &line, open_bracket)) {
		reader->sheet.cut_off = true;
	} else if (line.kind == TEXT_COUNT) {
		return take_count(reader, &line, err);
	} else if (line.kind == TEXT_REMARK) {
		take_remark(reader, &line);
	} else if (line.kind == TEXT_TIME && reader->sheet.nr_lines) {
		if (isnan(reader->sheet.times_ns[line.time]))
			reader->sheet.times_ns[line.time] = line.seconds * 1e9;
		reader->part = IN_FOOTER;
	} else if (line.kind == TEXT_WORD &&
		   (perf_metric_heading(&reader->sheet, line.perf.count.event) || line.remark)) {
		reader->awaits_percent = false;
	}
	return 0;
}

static int read_text(struct input *input, struct recording *recording,
		     const struct counts_sink *sink, struct error *err)
{
	struct text_reader reader = { 0 };

	sheet_init(&reader.sheet, input, recording, sink);
	return perf_read_lines(&reader.sheet, take_line, &reader, err);
}

const struct reader perf_text_reader = { sniff, read_text };
