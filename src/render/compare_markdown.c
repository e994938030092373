/* SPDX-License-Identifier: GPL-2.0-only */
/* For a pull request: the answer first, the rows that changed next, and the rest folded away. */
#include <ctype.h>

#include "render/compare.h"
#include "render/utf8.h"

/* Besides Markdown and HTML, forges act on mentions, references, links and emoji codes. */
static void put(FILE *out, const char *text)
{
	for (uint32_t before = ' ', code; *text; before = code) {
		char escape[UTF8_ESCAPE_SIZE];
		bool in_word;

		code = utf8_next(&text);
		in_word = before < 0x80 && isalnum((int)before) && isalnum((unsigned char)*text);
		if (utf8_is_control(code))
			fwrite(escape, 1, utf8_escape(escape, code), out);
		else if (code < 0x80 &&
			 (strchr("\\`*[]<>|&~$!", (int)code) || (code == '_' && !in_word)))
			fprintf(out, "\\%c", (int)code);
		else if (code == '@' || code == '#' || (code == ':' && *text && *text != ' '))
			fprintf(out, "%c&#8203;", (int)code);
		else
			utf8_put(out, code);
	}
}

static void put_item(FILE *out, const char *before, const char *text, const char *after)
{
	fputs(before, out);
	put(out, text);
	fputs(after, out);
}

static void put_line(struct compare_view *view, const struct line *line)
{
	FILE *out = view->text.file;

	put_item(out, "| ", line->figure->name, "");
	if (line->core != CORE_ANY)
		fprintf(out, " (%s)", core_type_names[line->core]);
	for (size_t i = 0; i < view->comparison->nr_sides; i++) {
		struct cell_words words = compare_cell(view, line, i);
		bool bold = words.tone != TONE_PLAIN;

		put_item(out, " | ", words.value, "");
		if (i > 0)
			put_item(out, " | ", words.change, "");
		if (i > 0 && view->comparison->has_intervals) {
			put_item(out, " | ", words.interval, "");
			put_item(out, bold ? " | **" : " | ", words.verdict, bold ? "**" : "");
		}
	}
	fputs(" |\n", out);
}

static bool stands_out(const struct comparison *comparison, const struct line *line)
{
	bool differs = line->primary || !comparison->has_intervals;

	for (size_t i = 1; i < comparison->nr_sides; i++)
		differs |= cell_differs(&line->cells[i]);
	return differs && line->figure->topic != TOPIC_CYCLES;
}

static void put_head(struct compare_view *view)
{
	bool has_intervals = view->comparison->has_intervals;
	FILE *out = view->text.file;

	fputs("\n| figure | A |", out);
	for (size_t i = 1; i < view->comparison->nr_sides; i++)
		fprintf(out, " %s | change |%s", compare_letter(i),
			has_intervals ? " interval | verdict |" : "");
	fputs("\n| --- | ---: |", out);
	for (size_t i = 1; i < view->comparison->nr_sides; i++)
		fprintf(out, " ---: | ---: |%s", has_intervals ? " ---: | --- |" : "");
	fputc('\n', out);
}

static void put_table(struct compare_view *view, bool folded)
{
	bool begun = false;

	vec_each(line, &view->comparison->lines) {
		if (!line_is_known(view->comparison, line) ||
		    stands_out(view->comparison, line) == folded)
			continue;
		if (!begun && folded)
			fputs("\n<details><summary>Other figures</summary>\n", view->text.file);
		if (!begun)
			put_head(view);
		begun = true;
		put_line(view, line);
	}
	if (begun && folded)
		fputs("\n</details>\n", view->text.file);
}

void compare_markdown(struct compare_view *view)
{
	const struct comparison *comparison = view->comparison;
	FILE *out = view->text.file;

	for (size_t i = 1; i < comparison->nr_sides; i++) {
		struct conclusion conclusion = compare_conclusion(view, i);

		put_item(out, "**", conclusion.headline, "**\n\n");
		for (size_t j = 0; j < conclusion.nr_reasons; j++)
			put_item(out, "- ", conclusion.reasons[j],
				 j + 1 < conclusion.nr_reasons ? "\n" : "\n\n");
	}
	if (view->stopped)
		put_item(out, "Stopped early: ", view->stopped, ".\n\n");
	vec_each(gate, view->gates)
		put_item(out, "", compare_gate(view, gate), "\n\n");
	for (size_t i = 0; i < comparison->nr_sides; i++) {
		fprintf(out, "%s**%s**", i ? "\\\n" : "", compare_letter(i));
		put_item(out, ": ", comparison->sides[i].label, "");
		put_item(out, " (", compare_about(view, i), ")");
	}
	fputc('\n', out);
	put_table(view, false);
	put_table(view, true);
	put_item(out, "\n", compare_method(view), "\n");
}
