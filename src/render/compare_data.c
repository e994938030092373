/* SPDX-License-Identifier: GPL-2.0-only */
/* A comparison for programs: CSV and JSON. */
#include <math.h>

#include "render/compare.h"
#include "render/json_fields.h"
#include "render/rows.h"

/* Lines lose their core type when every side has just one, but each side's cell still knows it. */
static const char *core_of(const struct line *line, size_t side)
{
	const struct series *series = line->cells[side].series;

	return core_type_names[series ? series->core : line->core];
}

static double running_of(const struct cell *cell)
{
	return cell->series && cell->series->running.nr ? (double)cell->series->running.mean : NAN;
}

struct csv_row {
	const char *scope, *unit;
	double value, error, running;
	enum status status;
};

static void put_row(FILE *out, const struct line *line, size_t side, const struct csv_row *row)
{
	bool known = isfinite(row->value);

	fprintf(out, ",%s:%s,%s,%s,", row->scope, compare_letter(side), core_of(line, side),
		row_kind_names[line->figure->kind]);
	csv_field(out, line->figure->name, ",");
	fprintf(out, ",%s,", number_plain(row->value).text);
	csv_field(out, row->unit, ",");
	fprintf(out, ",%s,%s,%s\n", number_plain(row->error).text, number_plain(row->running).text,
		status_names[known || row->status > STATUS_NOT_COUNTED ? row->status :
									 STATUS_NOT_COUNTED]);
}

static void put_change(FILE *out, const struct line *line, size_t side, bool in_percent)
{
	const struct cell *first = &line->cells[0], *cell = &line->cells[side];
	const struct interval *change = in_percent ? &cell->percent : &cell->difference;

	put_row(out, line, side,
		&(struct csv_row){
			.scope = in_percent ? "change" : "difference",
			.unit = in_percent ? "%" : line->figure->unit,
			.value = change->value,
			.error = fmax(change->high - change->value, change->value - change->low),
			.running = NAN,
			.status = cell->status > first->status ? cell->status : first->status });
}

void compare_csv(struct compare_view *view)
{
	const struct comparison *comparison = view->comparison;
	FILE *out = view->text.file;

	fputs(CSV_HEADER, out);
	vec_each(line, &comparison->lines) {
		for (size_t i = 0; i < comparison->nr_sides; i++) {
			const struct cell *cell = &line->cells[i];

			if (cell->series)
				put_row(out, line, i,
					&(struct csv_row){ "side", line->figure->unit, cell->value,
							   cell->error, running_of(cell),
							   cell->status });
			if (cell->series && i > 0 && line->cells[0].series) {
				put_change(out, line, i, false);
				put_change(out, line, i, true);
			}
		}
	}
}

static void put_interval(FILE *out, const char *before, const struct interval *interval)
{
	fputs(before, out);
	json_number_field(out, "{\"value\":", interval->value);
	json_number_field(out, ",\"low\":", interval->low);
	json_number_field(out, ",\"high\":", interval->high);
	fputc('}', out);
}

static void put_cell(struct compare_view *view, const struct line *line, size_t side)
{
	const struct cell *cell = &line->cells[side];
	FILE *out = view->text.file;

	json_number_field(out, side ? ",{\"value\":" : "{\"value\":", cell->value);
	json_number_field(out, ",\"error\":", cell->error);
	json_text_field(out, ",\"status\":", status_names[cell->status]);
	if (side > 0) {
		put_interval(out, ",\"difference\":", &cell->difference);
		put_interval(out, ",\"percent\":", &cell->percent);
		json_text_field(out, ",\"verdict\":", compare_cell(view, line, side).verdict);
		json_flag_field(out, ",\"significant\":", cell_differs(cell));
	}
	fputs(",\"runs\":[", out);
	for (size_t i = 0; cell->series && i < cell->series->values.nr; i++)
		json_number_field(out, i ? "," : "", cell->series->values.at[i]);
	fputs("]}", out);
}

static void put_line(struct compare_view *view, const struct line *line)
{
	FILE *out = view->text.file;

	json_text_field(out, "\n{\"name\":", line->figure->name);
	json_text_field(out, ",\"kind\":", row_kind_names[line->figure->kind]);
	json_text_field(out, ",\"core\":", core_type_names[line->core]);
	json_text_field(out, ",\"unit\":", line->figure->unit);
	json_text_field(out, ",\"parent\":", line->figure->parent);
	fputs(",\"sides\":[", out);
	for (size_t i = 0; i < view->comparison->nr_sides; i++)
		put_cell(view, line, i);
	fputs("]}", out);
}

static void put_side(struct compare_view *view, size_t index)
{
	const struct side *side = &view->comparison->sides[index];
	FILE *out = view->text.file;

	json_text_field(out, index ? ",\n{\"name\":" : "\n{\"name\":", compare_letter(index));
	json_text_field(out, ",\"label\":", side->label);
	json_text_field(out, ",\"core\":", core_type_names[side_core(side)]);
	fprintf(out, ",\"runs\":%zu", side->runs.nr);
	if (index > 0) {
		struct conclusion conclusion = compare_conclusion(view, index);

		json_text_field(out, ",\"conclusion\":", conclusion.headline);
		fputs(",\"reasons\":[", out);
		for (size_t i = 0; i < conclusion.nr_reasons; i++)
			json_text_field(out, i ? "," : "", conclusion.reasons[i]);
		fputc(']', out);
	}
	fputc('}', out);
}

void compare_json(struct compare_view *view)
{
	static const char *const states[] = { [GATE_PASSED] = "passed",
					      [GATE_UNPROVEN] = "not_significant",
					      [GATE_TRIPPED] = "failed" };
	const struct comparison *comparison = view->comparison;
	FILE *out = view->text.file;

	json_flag_field(out, "{\"format\":\"cpuperf-comparison\",\"version\":1,\"interleaved\":",
			comparison->interleaved);
	json_number_field(
		out, ",\"confidence\":", comparison->has_intervals ? 1 - COMPARISON_RISK : NAN);
	json_text_field(out, ",\"method\":", compare_method(view));
	json_text_field(out, ",\"stopped\":", view->stopped);
	fputs(",\n\"sides\":[", out);
	for (size_t i = 0; i < comparison->nr_sides; i++)
		put_side(view, i);
	fputs("],\n\"gates\":[", out);
	vec_each(gate, view->gates) {
		json_text_field(out,
				gate == view->gates->at ? "{\"gate\":" : ",{\"gate\":", gate->text);
		json_text_field(out,
				",\"result\":", gate->line ? states[gate->state] : "unchecked");
		fputc('}', out);
	}
	fputs("],\n\"rows\":[", out);
	vec_each(line, &comparison->lines) {
		if (line > comparison->lines.at)
			fputc(',', out);
		put_line(view, line);
	}
	fputs("]}\n", out);
}
