/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/outliers.h"

#include <math.h>

#define LEAST_RANKS 3
/* The median absolute deviation of normal data is this part of its standard deviation. */
#define MAD_PER_SIGMA 0.6745
#define SIGMAS 5
/* Smaller differences are of no interest, however alike the other ranks are. */
#define LEAST_FRACTION 0.1
#define LEAST_POINTS 5
#define LEAST_SECONDS 0.02
/* A core type on which a rank hardly ran says little about it. */
#define LEAST_TIME_SHARE 0.2

struct sample {
	size_t scope;
	double value;
};

struct series {
	const char *name, *unit;
	enum core_type core;
	VEC(struct sample) samples;
};

static bool is_judged(const struct section *section, const struct row *row)
{
	static const char *const of_all[] = { "elapsed",      "user",	  "cycles",
					      "instructions", "cycles:u", "instructions:u" };

	if (isnan(row->value) || row->status == STATUS_SUSPECT)
		return false;
	if (kind_by_name(of_all, ARRAY_SIZE(of_all), row->name) >= 0)
		return row->core == CORE_ANY || section->nr_cores == 1;
	for (unsigned i = 0; i < section->nr_cores; i++)
		if (section->cores[i].core->type == row->core &&
		    section->cores[i].time_share < LEAST_TIME_SHARE)
			return false;
	return row->kind == ROW_NODE ? row->metric->level == 1 : strcmp(row->name, "ipc") == 0;
}

static struct series *series_of(struct outliers *outliers, const struct row *row)
{
	vec_each(series, &outliers->series)
		if (series->core == row->core && strcmp(series->name, row->name) == 0)
			return series;
	vec_add(&outliers->series,
		(struct series){ .name = arena_strdup(&outliers->arena, row->name),
				 .unit = arena_strdup(&outliers->arena, row->unit),
				 .core = row->core });
	return vec_last(&outliers->series);
}

void outliers_add(struct outliers *outliers, size_t scope, const struct section *section)
{
	for (const struct row *row = section->rows; row < section->rows + section->nr_rows; row++) {
		struct series *series = is_judged(section, row) ? series_of(outliers, row) : NULL;

		if (series)
			vec_add(&series->samples, (struct sample){ scope, (double)row->value });
	}
}

static int ascending(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

/* Of the samples' distances from `centre`, or of the samples if that is NAN. */
static double median(const struct series *series, double centre)
{
	size_t nr = series->samples.nr;
	double *values = mem_alloc(nr, sizeof(double)), middle;

	for (size_t i = 0; i < nr; i++)
		values[i] = isnan(centre) ? series->samples.at[i].value :
					    fabs(series->samples.at[i].value - centre);
	qsort(values, nr, sizeof(double), ascending);
	middle = (values[(nr - 1) / 2] + values[nr / 2]) / 2;
	free(values);
	return middle;
}

static void find_in(struct outliers *outliers, const struct series *series, outlier_list *found)
{
	double centre = median(series, NAN);
	double usual = SIGMAS * median(series, centre) / MAD_PER_SIGMA;
	const char *gap = *series->unit && *series->unit != '%' ? " " : "";

	usual = fmax(usual, *series->unit == '%' ? LEAST_POINTS : LEAST_FRACTION * fabs(centre));
	if (strcmp(series->unit, "s") == 0)
		usual = fmax(usual, LEAST_SECONDS);
	vec_each(sample, &series->samples) {
		double distance = fabs(sample->value - centre);

		if (distance > usual && usual > 0)
			vec_add(found,
				(struct outlier){
					sample->scope, distance / usual,
					arena_printf(&outliers->arena,
						     "%s%s%s %.3g%s%s against a median of %.3g%s%s",
						     core_type_names[series->core],
						     series->core == CORE_ANY ? "" : " ",
						     series->name, sample->value, gap, series->unit,
						     centre, gap, series->unit) });
	}
}

static int farthest_first(const void *a, const void *b)
{
	const struct outlier *left = a, *right = b;
	int order = ascending(&right->excess, &left->excess);

	return order ? order : (left->scope > right->scope) - (left->scope < right->scope);
}

outlier_list outliers_find(struct outliers *outliers)
{
	outlier_list found = { 0 };
	size_t nr = 0, last_scope = 0;
	bool *seen;

	vec_each(series, &outliers->series)
		if (series->samples.nr >= LEAST_RANKS)
			find_in(outliers, series, &found);
	if (!found.nr)
		return found;
	qsort(found.at, found.nr, sizeof(*found.at), farthest_first);
	vec_each(outlier, &found)
		last_scope = last_scope > outlier->scope ? last_scope : outlier->scope;
	seen = mem_alloc(last_scope + 1, sizeof(bool));
	vec_each(outlier, &found) {
		if (!seen[outlier->scope])
			found.at[nr++] = *outlier;
		seen[outlier->scope] = true;
	}
	free(seen);
	found.nr = nr;
	return found;
}

void outliers_free(struct outliers *outliers)
{
	vec_each(series, &outliers->series)
		vec_free(&series->samples);
	vec_free(&outliers->series);
	arena_free(&outliers->arena);
}
