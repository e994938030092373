/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/tally.h"

#include <math.h>

#include "analyze/evaluate.h"

/* A stay this short may give a group no turn. The total then goes by the other core type. */
#define SLIVER 0.02

size_t tally_nr_ids(const struct figures *figures)
{
	return 2 * figures->all.nr;
}

/*
 * perf's running share of a task on a hybrid CPU is its time on that core type, times any
 * multiplexing. If the largest shares add up to the whole, there was none to confuse them.
 */
static double inflated_shares(const struct estimates *estimates, double shares[NR_CORE_TYPES])
{
	const struct figures *figures = estimates->figures;
	double sum = 0;

	vec_each(figure, &figures->all) {
		const struct estimate *estimate = &estimates->of_figure[figure - figures->all.at];

		if (figure->on_core && estimate->status < STATUS_NOT_COUNTED)
			shares[figure->core] = fmax(shares[figure->core], estimate->running / 100);
	}
	for (int type = CORE_P; type < NR_CORE_TYPES; type++)
		sum += shares[type];
	return fabs(sum - 1) < 0.005 ? sum : NAN;
}

void tally_time_shares(const struct estimates *estimates, double shares[NR_CORE_TYPES])
{
	const struct recording *recording = estimates->figures->recording;
	double sum = 0;

	for (int type = 0; type < NR_CORE_TYPES; type++)
		sum += shares[type] = estimates->core_ns[type];
	if (recording->inflated)
		sum = inflated_shares(estimates, shares);
	else if (recording->system_wide)
		sum = NAN;
	for (int type = 0; type < NR_CORE_TYPES; type++)
		shares[type] = recording->selection.each_core ? 1 : shares[type] / sum;
	if (estimates->figures->cpu->nr_cores == 1)
		shares[CORE_ANY] = recording->system_wide ? NAN : 1;
}

static struct row count_row(const struct estimates *estimates, size_t index)
{
	const struct figure *figure = &estimates->figures->all.at[index];
	const struct estimate *estimate = &estimates->of_figure[index];
	struct row row = {
		.value = estimate->value,
		.error = NAN,
		.running = estimate->running,
		.running_ns = estimate->running_ns,
		.spread = NAN,
		.share = NAN,
		.name = figure->first->name,
		.unit = figure->first->unit ? figure->first->unit : "",
		.id = 2 * index,
		.kind = ROW_COUNT,
		.core = figure->core,
		.status = estimate->status,
	};

	if (row.status != STATUS_SCALED)
		return row;
	if (estimates->figures->recording->selection.no_scale)
		row.status = STATUS_OK;
	else
		row.error = ERROR_WIDTH * (estimate->sigma + estimate->rounding);
	return row;
}

/* `parts` are one name's rows, one for each core type. */
static struct row total_row(const struct estimates *estimates, const struct row *parts, size_t nr,
			    const double shares[NR_CORE_TYPES])
{
	bool inflated = estimates->figures->recording->inflated;
	struct row total = parts[0];
	double variance = 0, missed = 0;

	total.id++;
	total.core = CORE_ANY;
	total.is_total = true;
	total.value = total.running_ns = 0;
	total.status = STATUS_OK;
	total.running = 100;
	for (const struct row *part = parts; part < parts + nr; part++) {
		double weight = inflated ? shares[part->core] : 1;

		if (shares[part->core] == 0)
			continue;
		if (part->status == STATUS_NOT_COUNTED && shares[part->core] < SLIVER) {
			missed += shares[part->core];
			continue;
		}
		total.value += part->value * weight;
		total.running_ns += part->running_ns;
		total.running = fmin(total.running, part->running / weight);
		if (total.status < part->status)
			total.status = part->status;
		if (part->status == STATUS_SCALED)
			variance += pow(part->error * weight, 2);
	}
	if (missed > 0 && total.status == STATUS_OK)
		total.status = STATUS_SCALED;
	if (total.status == STATUS_SCALED)
		total.value = rintl(total.value / (1 - missed));
	total.error =
		total.status == STATUS_SCALED ? sqrt(variance) + missed * (double)total.value : NAN;
	return total;
}

void tally_counts(const struct estimates *estimates, row_list *rows)
{
	const struct figures *figures = estimates->figures;
	const struct selection *selection = &figures->recording->selection;
	const struct core *only =
		selection->core == CORE_ANY ? NULL : cpu_core(figures->cpu, selection->core);
	size_t nr_parts = 0;
	double shares[NR_CORE_TYPES];
	int last_row = -1;

	tally_time_shares(estimates, shares);
	vec_each(figure, &figures->all) {
		size_t index = (size_t)(figure - figures->all.at);

		if (figure->first->hidden || estimates->of_figure[index].status == STATUS_ABSENT ||
		    (only && figure->core != CORE_ANY && figure->core != only->type))
			continue;
		vec_add(rows, count_row(estimates, index));
		nr_parts = figure->core == CORE_ANY	  ? 0 :
			   figure->first->row == last_row ? nr_parts + 1 :
							    1;
		last_row = figure->first->row;
		if (nr_parts > 1 && nr_parts == figures->cpu->nr_cores && !selection->each_core &&
		    !(figures->recording->inflated && isnan(shares[CORE_P])))
			vec_add(rows, total_row(estimates, vec_last(rows) + 1 - nr_parts, nr_parts,
						shares));
	}
}
