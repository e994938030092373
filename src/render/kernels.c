/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/kernels.h"

#include <strings.h>

bool results_are_dispatch(const struct results *results)
{
	return results->nr_sections && scope_id(results->sections->scope, "dispatch");
}

static struct kernel *kernel_named(struct kernels *kernels, const char *name)
{
	long index;

	kernels->index.exact = true;
	if (kernels->all.nr >= MAX_KERNELS && strmap_find(&kernels->index, name) < 0)
		name = "(other kernels)";
	index = strmap_find(&kernels->index, name);
	if (index >= 0)
		return &kernels->all.at[index];
	strmap_put(&kernels->index, name, (long)kernels->all.nr);
	vec_add(&kernels->all, (struct kernel){ .name = arena_strdup(&kernels->arena, name) });
	return vec_last(&kernels->all);
}

static void mean_add(struct mean *mean, long double value)
{
	mean->sum += (double)value;
	mean->nr++;
}

static void add_dispatch(struct kernels *kernels, const struct section *section,
			 const struct recording *recording)
{
	const struct scope *scope = section->scope;
	struct kernel *kernel = kernel_named(kernels, scope->label ?: "(unnamed)");

	kernel->calls++;
	vec_each(row, rows_of(section)) {
		if (row->kind == ROW_METRIC && strcmp(row->name, "duration_ns") == 0) {
			if (row_is_known(row))
				vec_add(&kernel->durations_ns, (double)row->value);
		} else {
			struct mean *mean =
				vec_slot(&kernel->figures, roster_index(&kernels->roster, row));

			if (row_is_known(row))
				mean_add(mean, row->value);
		}
	}
	for (size_t i = 0; i < scope->readings.nr; i++) {
		const struct reading *reading = &scope->readings.at[i];

		if (recording->counters.at[i].instance && reading->present &&
		    reading->status == STATUS_OK)
			mean_add(vec_slot(&kernel->instances, i), reading->count);
	}
}

void kernels_add(struct kernels *kernels, const struct results *results)
{
	for (size_t i = 0; i < results->nr_sections; i++)
		add_dispatch(kernels, &results->sections[i], results->recording);
}

static int ascending(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static int longest_first(const void *left, const void *right)
{
	const struct kernel *a = left, *b = right;
	double x = fmax(a->total_s, -1), y = fmax(b->total_s, -1);

	return ascending(&y, &x)				     ?:
		       (a->calls < b->calls) - (a->calls > b->calls) ?:
								       strcmp(a->name, b->name);
}

static void time_kernel(struct kernel *kernel)
{
	double *durations = kernel->durations_ns.at, total = 0;
	size_t nr = kernel->durations_ns.nr;

	kernel->total_s = kernel->median_s = kernel->p95_s = NAN;
	if (!nr)
		return;
	qsort(durations, nr, sizeof(*durations), ascending);
	for (size_t i = 0; i < nr; i++)
		total += durations[i];
	kernel->total_s = total / 1e9;
	kernel->median_s = (durations[(nr - 1) / 2] + durations[nr / 2]) / 2e9;
	/* By nearest rank, so that it is a duration that occurred. */
	kernel->p95_s = durations[(95 * nr + 99) / 100 - 1] / 1e9;
}

void kernels_rank(struct kernels *kernels)
{
	vec_each(kernel, &kernels->all) {
		time_kernel(kernel);
		kernels->total_s += fmax(kernel->total_s, 0);
	}
	if (kernels->all.nr)
		qsort(kernels->all.at, kernels->all.nr, sizeof(struct kernel), longest_first);
}

void kernels_free(struct kernels *kernels)
{
	vec_each(kernel, &kernels->all) {
		vec_free(&kernel->durations_ns);
		vec_free(&kernel->figures);
		vec_free(&kernel->instances);
	}
	vec_free(&kernels->all);
	roster_free(&kernels->roster);
	strmap_free(&kernels->index);
	arena_free(&kernels->arena);
}

double kernel_mean(const struct kernel *kernel, size_t figure)
{
	if (figure >= kernel->figures.nr || !kernel->figures.at[figure].nr)
		return NAN;
	return kernel->figures.at[figure].sum / (double)kernel->figures.at[figure].nr;
}

struct imbalance kernel_imbalance(const struct kernel *kernel, const struct roster_entry *figure,
				  const struct recording *recording)
{
	struct imbalance imbalance = { .ratio = NAN };
	double total = 0, most = 0;

	for (size_t i = 0; i < kernel->instances.nr && figure->kind == ROW_COUNT; i++) {
		const struct counter *counter = &recording->counters.at[i];
		const struct mean *mean = &kernel->instances.at[i];
		double value;

		if (!mean->nr || strcasecmp(counter->name, figure->name) != 0)
			continue;
		value = mean->sum / (double)mean->nr;
		total += value;
		imbalance.nr++;
		if (value > most) {
			most = value;
			imbalance.busiest = counter->instance - 1;
		}
	}
	if (imbalance.nr > 1 && total > 0)
		imbalance.ratio = most * imbalance.nr / total;
	return imbalance;
}
