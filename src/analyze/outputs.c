/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/outputs.h"

#include <math.h>

#define DEFAULT_THRESHOLD 0.05

/* Appends the row of a metric or node, unless it does not apply here. */
static struct row *add_row(row_list *rows, const struct evaluation *evaluation,
			   const struct output *output)
{
	const struct view *view = evaluation->view;
	const struct value *value = &evaluation->values[output->step];
	const struct definition *def = &output->metric->def;
	struct row row = {
		.value = value->lanes[0] * def->scale,
		.error = evaluation_error(evaluation, output->step) * fabs(def->scale),
		.running = value->running,
		.spread = NAN,
		.share = NAN,
		.name = def->name,
		.unit = def->unit ? def->unit : "",
		.metric = output->metric,
		.id = view->first_id + (size_t)(output - view->outputs.at),
		.kind = def->kind == DEFINITION_NODE ? ROW_NODE : ROW_METRIC,
		.core = output->shared ? CORE_ANY : view->core->type,
		.status = value->status,
		.asked = output->want >= WANT_COUNTED && def->kind != DEFINITION_NODE,
	};

	if (row.status == STATUS_ABSENT) {
		if (output->want < WANT_ALWAYS || !program_is_absent(&view->program, output->step))
			return NULL;
		row.status = view->missing;
	}
	if (row.status < STATUS_NOT_COUNTED && !isfinite(value->lanes[0] * def->scale))
		row.status = STATUS_NOT_COUNTED;
	if (row.status >= STATUS_NOT_COUNTED)
		row.value = row.error = NAN;
	if (row.status > STATUS_NOT_COUNTED && output->want < WANT_COUNTED &&
	    row.kind == ROW_METRIC)
		return NULL;
	vec_add(rows, row);
	return vec_last(rows);
}

static bool exceeds(const struct row *row, double limit)
{
	return row->value > limit + (isnan(row->error) ? 0 : row->error);
}

bool outputs_metrics(row_list *rows, const struct evaluation *evaluation, struct core_result *core)
{
	const struct view *view = evaluation->view;
	bool impossible = false;

	vec_each(output, &view->outputs) {
		struct row *row;

		if (output->want == WANT_NOT || output->metric->def.kind == DEFINITION_NODE ||
		    (!output->shared && !core->ran && view->has_events) ||
		    !(row = add_row(rows, evaluation, output)) ||
		    output->metric->origin != ORIGIN_OURS)
			continue;
		if (strcmp(row->name, "ipc") == 0) {
			impossible = core->core->width && exceeds(row, core->core->width);
			row->status = impossible ? STATUS_SUSPECT : row->status;
			core->ipc = impossible ? NAN : (double)row->value;
		} else if (row->unit[0] == '%' && exceeds(row, 102)) {
			row->status = STATUS_SUSPECT;
		}
	}
	return impossible;
}

void outputs_nodes(row_list *rows, const struct evaluation *evaluation)
{
	const struct value *values = evaluation->values;
	size_t first = rows->nr;
	bool insisted = false;
	double whole = NAN;

	vec_each(output, &evaluation->view->outputs) {
		struct row *row;
		double passes;

		if (output->metric->def.kind != DEFINITION_NODE ||
		    !(row = add_row(rows, evaluation, output)))
			continue;
		insisted |= output->want >= WANT_ALWAYS;
		if (output->metric->level == 0)
			whole = (double)row->value;
		row->share = (double)row->value / (row->unit[0] == '%' ? 100 : whole);
		passes = output->threshold < 0 ? NAN : values[output->threshold].lanes[0];
		row->notable = isnan(passes) ? row->share > DEFAULT_THRESHOLD : passes != 0;
	}
	/* A root that is the whole is no tree on its own. */
	if (rows->nr == first + 1 && vec_last(rows)->metric->level == 0 && !insisted)
		rows->nr = first;
}
