/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/perf_text_line.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/number.h"

#define BLANKS " \t"
#define MAX_WORDS 4
#define MAX_THREAD_NAME 64

static char *skip_blanks(char *text)
{
	return text + strspn(text, BLANKS);
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static char *trim_end(char *text, char *end)
{
	while (end > text && is_blank(end[-1]))
		end--;
	*end = '\0';
	return end;
}

/* Cuts the first `length` bytes off *text, and moves it to what follows them. */
static char *cut(char **text, size_t length)
{
	char *word = *text;

	*text = skip_blanks(word + length);
	word[length] = '\0';
	return word;
}

/*
 * Cuts the line at "( +- 1.5% )" or "(49.61%)", which old versions put in square brackets.
 * Whatever follows them is someone's comment.
 */
static void take_shares(char *text, struct text_line *line)
{
	char *end = text + strlen(text);

	for (char *open = strpbrk(text, "(["); open; open = strpbrk(open + 1, "([")) {
		char *figure = open + 1 + strspn(open + 1, BLANKS "+-");
		char *sign = figure + number_span(figure);

		if (sign == figure || *sign != '%' || !*skip_blanks(sign + 1) ||
		    !strchr(")]", *skip_blanks(sign + 1)))
			continue;
		*sign = '\0';
		if (figure == skip_blanks(open + 1) && !isnan(perf_figure(figure))) {
			line->perf.count.percent = perf_figure(figure);
			line->has_percent = true;
		}
		line->is_aligned = true;
		end = open < end ? open : end;
		open = sign;
	}
	trim_end(text, end);
}

static void take_remark(char *text, struct text_line *line)
{
	char *mark = strchr(text, '#'), *figure;

	if (!mark)
		return;
	for (char *tab = mark; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	figure = skip_blanks(mark + 1);
	line->remark = skip_blanks(figure + strcspn(figure, BLANKS "%"));
	line->is_aligned |= isdigit((unsigned char)*figure) && mark > text && is_blank(mark[-1]);
	trim_end(text, mark);
}

static bool take_footer(char *text, struct text_line *line)
{
	static const char *const endings[NR_TIMES] = { "time elapsed", "user", "sys" };
	char *seconds = strcasestr(text, "seconds");
	int time =
		seconds && seconds > text ?
			kind_by_name(endings, NR_TIMES, skip_blanks(seconds + strlen("seconds"))) :
			-1;

	if (time < 0)
		return false;
	line->time = (enum event_time)time;
	line->seconds = perf_figure(cut(&text, strcspn(text, BLANKS)));
	line->kind = isnan(line->seconds) ? TEXT_OTHER : TEXT_TIME;
	return true;
}

/* A workload's unfinished line can stand before the time. */
static char *take_time(char *text, struct text_line *line)
{
	for (char *next = text; *next; next = skip_blanks(next + strcspn(next, BLANKS))) {
		size_t length = perf_time_span(next);

		if (length && (is_blank(next[length]) || !next[length])) {
			line->perf.count.time_s = perf_figure(cut(&next, length));
			return next;
		}
	}
	return text;
}

static size_t value_span(const char *text)
{
	const char *close = *text == '<' ? strchr(text, '>') : NULL;
	size_t length = close ? (size_t)(close + 1 - text) : number_span(text);

	/* Whatever clings to a number is part of it, for the message. */
	return length ? length + strcspn(text + length, BLANKS) : 0;
}

/* A thread's name can hold blanks; it ends at the first "-ID" that a value or nothing follows. */
static char *take_thread(char *text, struct text_line *line)
{
	for (char *dash = strchr(text, '-'); dash && dash - text < MAX_THREAD_NAME;
	     dash = strchr(dash + 1, '-')) {
		char *end = dash + 1 + strspn(dash + 1, "0123456789"), *rest = skip_blanks(end);

		if (end > dash + 1 && (!*rest || (rest > end && value_span(rest)))) {
			*end = '\0';
			perf_line_set_thread(&line->perf, text);
			return rest;
		}
	}
	return text;
}

static char *take_place(char *text, struct text_line *line)
{
	size_t length = strcspn(text, BLANKS), digits;
	char after = text[length];
	bool is_cpus;

	text[length] = '\0';
	is_cpus = perf_line_set_cpus(&line->perf, text);
	text[length] = after;
	if (!is_cpus)
		return value_span(text) && !memchr(text, '-', length) ? text :
									take_thread(text, line);
	text = skip_blanks(text + length);
	digits = strspn(text, "0123456789");
	if (!line->perf.count.nr_cpus && digits &&
	    (!text[digits] || (is_blank(text[digits]) && value_span(skip_blanks(text + digits)))))
		line->perf.count.nr_cpus = (unsigned)strtoul(cut(&text, digits), NULL, 10);
	return text;
}

static bool is_unit(const char *word)
{
	static const char *const units[] = { "msec", "ns",  "us", "ms", "Joules", "Bytes", "KiB",
					     "MiB",  "GiB", "KB", "MB", "GB",	  "Watts", "rpm" };

	return kind_by_name(units, ARRAY_SIZE(units), word) >= 0;
}

/* `spaced`: an empty unit's blanks follow the value. */
static bool take_event(char *text, bool spaced, struct text_line *line)
{
	struct count_line *count = &line->perf.count;
	char *words[MAX_WORDS], **word = words;
	size_t nr = 0;

	for (; *text && nr < MAX_WORDS; nr++) {
		size_t length = strcspn(text, BLANKS);

		/* "NAME [PMU]" */
		if (text[length] == ' ' && text[length + 1] == '[')
			length += 1 + strcspn(text + length + 1, BLANKS);
		words[nr] = cut(&text, length);
	}
	if (nr > 1 && (is_unit(*word) || (!spaced && !event_name_is_likely(*word) &&
					  event_name_is_likely(word[1]) && line->is_aligned)))
		count->unit = *word++;
	if (!nr)
		return false;
	count->event = *word++;
	if (word < words + nr && strcasecmp(*word, "(msec)") == 0) {
		count->unit = "msec";
		word++;
	}
	/* More words, or an arrow, are someone's comment. */
	if (word + 1 == words + nr && !*text && strncmp(*word, "//", 2) != 0 &&
	    (isalnum((unsigned char)**word) || **word == '/'))
		count->cgroup = *word;
	line->is_aligned |= spaced || (count->unit && event_name_is_likely(count->event));
	return word == words + nr ||
	       (line->is_aligned && (count->cgroup || event_name_is_likely(count->event)));
}

void text_line_parse(char *text, struct text_line *line)
{
	size_t length = strlen(text);
	const char *end = text + length;
	bool spaced;

	*line = (struct text_line){ .ends_in_event = length && !is_blank(end[-1]) };
	perf_line_init(&line->perf);
	text = skip_blanks(text);
	take_shares(text, line);
	take_remark(text, line);
	line->ends_in_event &= text + strlen(text) == end;
	if (take_footer(text, line))
		return;
	text = take_place(take_time(text, line), line);
	length = value_span(text);
	if (!length) {
		line->perf.count.event = text;
		if (*text)
			line->kind = TEXT_WORD;
		else if (line->remark || line->has_percent)
			line->kind = TEXT_REMARK;
		return;
	}
	spaced = text[length] == '\t' || (text[length] && is_blank(text[length + 1]));
	line->perf.value = cut(&text, length);
	if (take_event(text, spaced, line))
		line->kind = TEXT_COUNT;
}
