/* SPDX-License-Identifier: GPL-2.0-only */
#include <math.h>

#include "render/compare.h"
#include "render/wording.h"

/* A larger rise reads better as a factor. */
#define LARGEST_PERCENT 1000

const char *compare_letter(size_t side)
{
	static const char letters[] =
		"A\0B\0C\0D\0E\0F\0G\0H\0I\0J\0K\0L\0M\0N\0O\0P\0Q\0R\0S\0T\0U\0V\0W\0X\0Y\0Z";

	return &letters[2 * side];
}

const char *compare_about(struct compare_view *view, size_t index)
{
	const struct side *side = &view->comparison->sides[index];
	const char *cores = "";

	for (int type = 0; type < NR_CORE_TYPES; type++) {
		const char *title = side->cores[type],
			   *kind = words_core_type((enum core_type)type);

		if (title && *title && *kind)
			cores = arena_printf(&view->arena, "%s%s (%s), ", cores, title, kind);
		else if (title && (*title || *kind))
			cores = arena_printf(&view->arena, "%s%s%s, ", cores, title, kind);
	}
	return arena_printf(&view->arena, "%s%zu run%s", cores, side->runs.nr,
			    side->runs.nr == 1 ? "" : "s");
}

const char *compare_method(struct compare_view *view)
{
	const struct comparison *comparison = view->comparison;
	const char *values =
		"Means of runs that were not interleaved, so a change may be the machine's.";

	if (!comparison->has_intervals)
		return "A single run gives no interval, so any of these differences may be noise. Measure with -r N for verdicts.";
	if (comparison->interleaved)
		values = comparison->sides[0].runs.nr < TRIM_FROM ?
				 "Means of interleaved runs." :
				 "Trimmed means of interleaved runs.";
	return arena_printf(&view->arena,
			    "%s The intervals hold all together with %.0f%% confidence.", values,
			    100 * (1 - COMPARISON_RISK));
}

const char *compare_heading(struct compare_view *view, const struct line *before,
			    const struct line *line)
{
	static const char *const titles[NR_TOPICS] = { "Time and memory", "Counts", "Metrics",
						       "Top-down", "Top-down in cycles" };
	const char *title = titles[line->figure->topic];

	if (before && before->core == line->core && before->figure->topic == line->figure->topic)
		return NULL;
	if (line->core == CORE_ANY)
		return title;
	return arena_printf(&view->arena, "%s, %s", title, words_core_type(line->core));
}

static const char *with_sign(struct compare_view *view, double value, const char *unit)
{
	return arena_printf(&view->arena, "%s%s",
			    value > 0 ? "+" :
			    value < 0 ? "-" :
					"",
			    number_in_unit(fabs(value), unit).text);
}

/* With enough decimals that a change which is not 0 does not look it. */
static const char *signed_decimal(struct compare_view *view, double value, const char *suffix)
{
	double size = fabs(value);

	if (size < 0.00005)
		return arena_printf(&view->arena, "0%s", suffix);
	return arena_printf(&view->arena, "%+.*f%s",
			    size >= 99.95 ? 0 :
			    size >= 0.05  ? 1 :
					    (int)ceil(-log10(size * 2)),
			    value, suffix);
}

/* Not where the first side could be 0. */
static bool has_percent(const struct cell *cell)
{
	return isfinite(cell->percent.value) &&
	       isnan(cell->percent.low) == isnan(cell->difference.low);
}

/* Those that the name tells already would only crowd the table. */
static const char *shown_unit(const struct line *line)
{
	const char *unit = line->figure->unit;

	return line->figure->topic == TOPIC_CYCLES || strcmp(unit, "CPUs") == 0 || *unit == '/' ?
		       "" :
		       unit;
}

/* A change in one of three forms: points for a share, percent where that is sound, or its unit. */
static const char *change_end(struct compare_view *view, const struct line *line,
			      const struct cell *cell, double difference, double percent)
{
	if (line_is_share(line))
		return signed_decimal(view, difference, "pp");
	if (!has_percent(cell))
		return with_sign(view, difference, shown_unit(line));
	if (cell->percent.value >= LARGEST_PERCENT)
		return arena_printf(&view->arena, "%sx", number_human(1 + percent / 100).text);
	return signed_decimal(view, percent, "%");
}

static bool is_elapsed(const struct line *line)
{
	return line->figure->topic == TOPIC_TIME && strcmp(line->figure->name, "elapsed") == 0;
}

static enum tone tone_of(const struct line *line, const struct cell *cell)
{
	const struct series *figure = line->figure;
	bool is_cost = figure->topic == TOPIC_COUNTS || figure->topic == TOPIC_CYCLES ||
		       (figure->topic == TOPIC_TIME && strcmp(figure->unit, "CPUs") != 0);

	if (!cell_differs(cell))
		return TONE_PLAIN;
	return !is_cost ? TONE_NOTABLE : cell->judgement == JUDGED_LOWER ? TONE_GOOD : TONE_BAD;
}

static const char *verdict_of(const struct line *line, const struct cell *cell)
{
	static const char *const words[] = { [JUDGED_NOT] = "",
					     [JUDGED_UNCLEAR] = "unclear",
					     [JUDGED_SAME] = "same",
					     [JUDGED_LOWER] = "lower",
					     [JUDGED_HIGHER] = "higher" };

	if (is_elapsed(line) && cell_differs(cell))
		return cell->judgement == JUDGED_LOWER ? "faster" : "slower";
	return words[cell->judgement];
}

static const char *value_of(struct compare_view *view, const struct line *line,
			    const struct cell *cell)
{
	if (isnan(cell->value))
		return cell->series ? "n/a" : "-";
	return arena_printf(
		&view->arena, "%s%s%s",
		cell->status == STATUS_SCALED || cell->status == STATUS_APPROXIMATE ? "~" : "",
		number_in_unit(cell->value, shown_unit(line)).text,
		cell->status == STATUS_SUSPECT ? "?" : "");
}

struct cell_words compare_cell(struct compare_view *view, const struct line *line, size_t side)
{
	const struct cell *cell = &line->cells[side];
	const struct interval *difference = &cell->difference, *percent = &cell->percent;
	struct cell_words words = { value_of(view, line, cell), "", "", verdict_of(line, cell),
				    tone_of(line, cell) };

	if (!isnan(difference->value))
		words.change = change_end(view, line, cell, difference->value, percent->value);
	if (isnan(difference->low))
		return words;
	if (!line_is_share(line) && !has_percent(cell))
		words.interval = arena_printf(
			&view->arena, "+/-%s",
			number_in_unit(difference->high - difference->value, shown_unit(line))
				.text);
	else
		words.interval =
			arena_printf(&view->arena, "%s to %s",
				     change_end(view, line, cell, difference->low, percent->low),
				     change_end(view, line, cell, difference->high, percent->high));
	return words;
}

static const char *change_of(struct compare_view *view, const struct line *line, size_t side)
{
	struct cell_words words = compare_cell(view, line, side);

	return *words.interval ?
		       arena_printf(&view->arena, "%s (%s)", words.change, words.interval) :
		       words.change;
}

static const struct line *known_line(const struct comparison *comparison, enum topic topic,
				     const char *name, size_t side)
{
	const struct line *line = comparison_find(comparison, topic, name);

	return line && !isnan(line->cells[side].difference.value) ? line : NULL;
}

static const char *headline_of(struct compare_view *view, size_t side, bool has_reasons)
{
	const struct line *line =
		known_line(view->comparison, TOPIC_TIME, "elapsed", side) ?:
			known_line(view->comparison, TOPIC_COUNTS, "cycles", side);
	const char *letter = compare_letter(side), *what, *change;
	const struct cell *cell;

	if (!line)
		return arena_printf(&view->arena,
				    "%s and A have neither a time nor cycles in common.", letter);
	cell = &line->cells[side];
	what = is_elapsed(line) ? "elapsed time" : "cycles";
	change = change_of(view, line, side);
	if (cell->judgement == JUDGED_NOT)
		return arena_printf(&view->arena, "%s against A, with no verdict: %s %s.", letter,
				    what, change);
	if (!cell_differs(cell))
		return arena_printf(
			&view->arena, "%s shows no significant difference from A in %s: %s.%s",
			letter, what, change, has_reasons ? " But these did change:" : "");
	return arena_printf(&view->arena, "%s is %s than A: %s %s.", letter, verdict_of(line, cell),
			    what, change);
}

/* "memory_bound +12.3 M cycles" */
static const char *amount_of(struct compare_view *view, const struct line *line, size_t side)
{
	const struct series *figure = line->figure;
	size_t length =
		strlen(figure->name) - (figure->topic == TOPIC_CYCLES ? strlen(CYCLES_SUFFIX) : 0);

	return arena_printf(&view->arena, "%.*s %s", (int)length, figure->name,
			    with_sign(view, line->cells[side].difference.value, figure->unit));
}

struct conclusion compare_conclusion(struct compare_view *view, size_t side)
{
	const struct line *work =
		known_line(view->comparison, TOPIC_COUNTS, "instructions", side) ?:
			known_line(view->comparison, TOPIC_COUNTS, "task-clock", side);
	struct conclusion conclusion = { 0 };
	struct causes causes = causes_find(view->comparison, side);

	if (work && (view->comparison->has_intervals ? cell_differs(&work->cells[side]) :
						       fabs(work->cells[side].percent.value) >= 1))
		conclusion.reasons[conclusion.nr_reasons++] =
			arena_printf(&view->arena, "%s (%s)", amount_of(view, work, side),
				     compare_cell(view, work, side).change);
	for (size_t i = 0; i < causes.nr; i++) {
		const struct line *line = causes.at[i].line, *detail = causes.at[i].detail;

		conclusion.reasons[conclusion.nr_reasons++] = arena_printf(
			&view->arena, "%s%s%s%s%s", words_core_type(line->core),
			line->core == CORE_ANY ? "" : " ", amount_of(view, line, side),
			detail ? ", with " : "", detail ? amount_of(view, detail, side) : "");
	}
	conclusion.headline = headline_of(view, side, conclusion.nr_reasons);
	return conclusion;
}

const char *compare_gate(struct compare_view *view, const struct gate *gate)
{
	static const char *const states[] = { [GATE_PASSED] = "passed",
					      [GATE_UNPROVEN] =
						      "passed, since the change is not significant",
					      [GATE_TRIPPED] = "FAILED" };
	const char *change;

	if (!gate->line)
		return arena_printf(&view->arena, "Gate '%s' could not be checked.", gate->text);
	change = change_of(view, gate->line, gate->side);
	/* The table's form of the change is not always the gate's. */
	if (gate->unit == GATE_PERCENT && line_is_share(gate->line))
		change = signed_decimal(view, gate->line->cells[gate->side].percent.value, "%");
	else if (gate->unit == GATE_OWN_UNIT)
		change = with_sign(view, gate->line->cells[gate->side].difference.value,
				   gate->line->figure->unit);
	return arena_printf(&view->arena, "Gate '%s' %s: %s has %s.", gate->text,
			    states[gate->state], compare_letter(gate->side), change);
}
