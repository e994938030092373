/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/summary.h"

#include <inttypes.h>

#include "profile/paths.h"

/* A gap in the names or lines is worth a note from this share of the samples on. */
#define NOTABLE_PERCENT 5
#define FEW_KERNEL_SAMPLES 10

struct entry {
	const char *name, *label;
	struct weight weight;
	double heat;
};

/* The scopes of one kind. */
struct table {
	VEC(struct entry) entries;
	struct strmap index;
	struct arena names;
};

struct summary {
	struct tally *tally;
	struct functions functions;
	struct weight total;
	long event_counters[MAX_CORES]; /* by source; -1 for none */
	size_t samples_counter;
	struct recording *recording;
	struct counts *counts;
};

static size_t add_event_counter(struct recording *recording, const struct event *event)
{
	struct counter added = { .name = event->name,
				 .pmu = event->pmu,
				 .unit = event->unit,
				 .scale = event->scale,
				 .core = event->core,
				 .row = (int)recording->counters.nr,
				 .group = -1,
				 .has_encoding = true,
				 .encoding = event->encoding };

	vec_each(counter, &recording->counters) {
		if (strcmp(counter->name, event->name) != 0)
			continue;
		if (counter->core == event->core)
			return counter - recording->counters.at;
		added.row = counter->row;
	}
	return recording_add_counter(recording, &added);
}

static size_t add_tool_counter(struct recording *recording, const char *name)
{
	size_t counter = recording_tool_counter(recording, name, NULL);

	recording->counters.at[counter].hidden = false;
	return counter;
}

static void count(struct scope *scope, size_t counter, uint64_t amount)
{
	struct reading *reading = scope_reading(scope, counter);

	reading->present = true;
	reading->count += amount;
}

static struct scope *add_scope(struct summary *summary, const struct entry *entry)
{
	struct scope *scope = counts_scope(summary->counts, entry->name, entry->label);

	for (size_t i = 0; i < MAX_CORES; i++)
		if (summary->event_counters[i] >= 0)
			count(scope, summary->event_counters[i], entry->weight.events[i]);
	count(scope, summary->samples_counter, weight_samples(&entry->weight));
	return scope;
}

/* It frees the name. */
static void table_add(struct table *table, char *name, const char *label,
		      const struct weight *weight)
{
	long index = strmap_find(&table->index, name);

	if ((size_t)index >= table->entries.nr) {
		index = (long)table->entries.nr;
		strmap_put(&table->index, name, index);
		vec_add(&table->entries, (struct entry){ .name = arena_strdup(&table->names, name),
							 .label = label });
	}
	/* A line of a header may have been inlined anywhere. */
	if (table->entries.at[index].label != label)
		table->entries.at[index].label = "(several)";
	weight_add(&table->entries.at[index].weight, weight);
	free(name);
}

static int hotter_first(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return a->heat == b->heat ? strcmp(a->name, b->name) : a->heat > b->heat ? -1 : 1;
}

/* Adds its entries as scopes, and frees it. */
static void table_finish(struct table *table, struct summary *summary)
{
	const struct weight *total = &summary->total;

	/* The sources may count different events, so each has a say by its number of samples. */
	vec_each(entry, &table->entries)
		for (size_t i = 0; i < MAX_CORES; i++)
			if (total->events[i])
				entry->heat += (double)entry->weight.events[i] /
					       (double)total->events[i] * (double)total->samples[i];
	if (table->entries.nr)
		qsort(table->entries.at, table->entries.nr, sizeof(struct entry), hotter_first);
	vec_each(entry, &table->entries)
		add_scope(summary, entry);
	vec_free(&table->entries);
	strmap_free(&table->index);
	arena_free(&table->names);
}

static const struct function *function_at(const struct summary *summary, uint64_t place)
{
	return &summary->functions.all.at[summary->functions.of_place[place]];
}

static double percent(const struct summary *summary, const struct weight *weight)
{
	return 100.0 * (double)weight_samples(weight) / (double)weight_samples(&summary->total);
}

static void note_unnamed(struct summary *summary, const struct module *module, double share)
{
	static const char advice[][112] = {
		[MODULE_UNKNOWN] = "They fell in no mapping that the kernel reported.",
		[MODULE_FILE] =
			"Profile a build that is not stripped, or install its debug symbols.",
		[MODULE_VDSO] = "That is the kernel's code for clock_gettime() and the like.",
		[MODULE_JIT] =
			"That is generated code: have the JIT write that file (node --perf-basic-prof).",
		[MODULE_KERNEL] = "Its names need root, or kernel.kptr_restrict at 0.",
	};

	recording_note(summary->recording, "%.0f%% of the samples have no function name in %s. %s",
		       share, module->path,
		       module->kind == MODULE_FILE && !module->object ?
			       "The file that ran could not be read, or had been replaced." :
			       advice[module->kind]);
}

static void add_functions(struct summary *summary, const struct weight *by_place)
{
	struct weight *weights = mem_alloc(summary->functions.all.nr, sizeof(*weights));
	const struct weight *weight = weights;
	struct table table = { .index.exact = true };

	for (size_t i = 0; i < summary->tally->places.list.nr; i++)
		weight_add(&weights[summary->functions.of_place[i]], &by_place[i]);
	vec_each(function, &summary->functions.all) {
		if (weight_samples(weight))
			table_add(&table, mem_printf("function:%s", function->name),
				  function->module->label, weight);
		if (!function->symbol && percent(summary, weight) >= NOTABLE_PERCENT)
			note_unnamed(summary, function->module, percent(summary, weight));
		weight++;
	}
	table_finish(&table, summary);
	free(weights);
}

static void add_lines(struct summary *summary, const struct weight *by_place)
{
	struct table table = { .index.exact = true };
	struct weight missing = { 0 };

	for (size_t i = 0; i < summary->tally->places.list.nr; i++) {
		const struct function *function = function_at(summary, i);
		struct source_line line;

		if (!weight_samples(&by_place[i]))
			continue;
		line = module_line(function->module, summary->tally->places.list.at[i].second);
		if (line.file)
			table_add(&table, mem_printf("line:%s:%d", line.file, line.number),
				  function->name, &by_place[i]);
		else
			weight_add(&missing, &by_place[i]);
	}
	table_finish(&table, summary);
	if (weight_samples(&missing) && percent(summary, &missing) >= NOTABLE_PERCENT)
		recording_note(
			summary->recording,
			"%.0f%% of the samples have no source line. Code needs -g to have any, "
			"and optimized code has gaps.",
			percent(summary, &missing));
}

static void add_stacks(struct summary *summary)
{
	struct weight rootless = { 0 }, rare = { 0 };
	struct table table = { .index.exact = true };
	struct paths paths;

	paths_find(&paths, summary->tally, &summary->functions, PATHS_MAX_BYTES);
	for (size_t i = 0; i < paths.all.nr; i++) {
		const struct weight *weight = &paths.all.at[i].weight;

		if (!weight_samples(weight))
			continue;
		table_add(&table, paths_scope(&paths, i), NULL, weight);
		if (paths.links.list.at[i].first == NO_CALLER)
			weight_add(&rootless, weight);
		if (weight_samples(weight) < paths.least_samples)
			weight_add(&rare, weight);
	}
	table_finish(&table, summary);
	if (2 * weight_samples(&rootless) > weight_samples(&summary->total))
		recording_note(
			summary->recording,
			"%.0f%% of the stacks have no caller: compile with -fno-omit-frame-pointer.",
			percent(summary, &rootless));
	if (weight_samples(&rare))
		recording_note(
			summary->recording,
			"The stacks are over the limit of %zu MiB, so those with under %" PRIu64
			" samples (%.0f%% of all) are shown below " RARE_CALLERS ".",
			PATHS_MAX_BYTES >> 20, paths.least_samples, percent(summary, &rare));
	paths_free(&paths);
}

static void add_total(struct summary *summary)
{
	const struct tally *tally = summary->tally;
	struct recording *recording = summary->recording;
	struct scope *total;

	summary->samples_counter = add_tool_counter(recording, "samples");
	total = add_scope(summary, &(struct entry){ .name = "", .weight = summary->total });
	count(total, add_tool_counter(recording, "lost_samples"), tally->lost);
	count(total, add_tool_counter(recording, "throttles"), tally->throttled);
	if (tally->lost)
		recording_note(
			recording,
			"%" PRIu64 " samples were lost and %" PRIu64 " kept, so the counts "
			"are too low and the shares may be off. Sample less often: -F or -c.",
			tally->lost, weight_samples(&summary->total));
	if (tally->throttled)
		recording_note(recording,
			       "The kernel throttled sampling %" PRIu64 " times, so the busiest "
			       "stretches have too few samples. Sample less often: -F or -c.",
			       tally->throttled);
}

/* Listing the kernel's symbols takes longer than a short run, and a few samples rank nothing. */
static void spare_kernel_names(struct summary *summary, const struct weight *by_place)
{
	struct tally *tally = summary->tally;
	struct module *kernel = modules_kernel(&tally->modules);
	struct weight weight = { 0 };

	for (size_t i = 0; i < tally->places.list.nr; i++)
		if (tally->places.list.at[i].first == kernel->index)
			weight_add(&weight, &by_place[i]);
	kernel->unnamed =
		weight_samples(&weight) < FEW_KERNEL_SAMPLES &&
		100 * weight_samples(&weight) < NOTABLE_PERCENT * weight_samples(&summary->total);
}

uint64_t summary_write(struct tally *tally, const struct summary_options *options,
		       struct recording *recording, struct counts *counts)
{
	struct summary summary = { .tally = tally, .recording = recording, .counts = counts };
	struct weight *by_place = mem_alloc(tally->places.list.nr, sizeof(*by_place));

	for (size_t i = 0; i < tally->weights.nr; i++) {
		weight_add(&by_place[tally->stacks.list.at[i].second], &tally->weights.at[i]);
		weight_add(&summary.total, &tally->weights.at[i]);
	}
	for (size_t i = 0; i < MAX_CORES; i++)
		summary.event_counters[i] =
			options->events[i] ?
				(long)add_event_counter(recording, options->events[i]) :
				-1;
	add_total(&summary);
	if (!options->stacks)
		spare_kernel_names(&summary, by_place);
	functions_find(&summary.functions, tally);
	add_functions(&summary, by_place);
	if (options->lines)
		add_lines(&summary, by_place);
	if (options->stacks)
		add_stacks(&summary);
	functions_free(&summary.functions);
	free(by_place);
	return weight_samples(&summary.total);
}
