/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/wording.h"

#include <stdio.h>

#include "base/quote.h"
#include "render/rows.h"

static void add(struct phrases *phrases, const char *phrase)
{
	if (phrase && *phrase && phrases->nr < MAX_PHRASES)
		phrases->at[phrases->nr++] = phrase;
}

const char *words_title(const struct recording *recording, struct arena *arena)
{
	const char *command = quote_words(arena, recording->command.at, recording->command.nr);

	if (recording->target && *command)
		return arena_printf(arena, "%s, during %s", recording->target, command);
	return *command ? command : recording->target ?: recording->source ?: "cpuperf";
}

struct phrases words_origin(const struct recording *recording, unsigned nr_runs,
			    struct arena *arena)
{
	struct phrases phrases = { 0 };

	if (recording->source) {
		add(&phrases, "Recorded elsewhere");
		if (recording->command.nr || recording->target)
			add(&phrases, recording->source);
		add(&phrases, recording->platform.host);
		add(&phrases, recording->started);
		if (recording->rank >= 0)
			add(&phrases, arena_printf(arena, "rank %d", recording->rank));
	}
	if (nr_runs > 1)
		add(&phrases, arena_printf(arena, "mean of %u runs, with 95%% confidence intervals",
					   nr_runs));
	return phrases;
}

/* "busy_cpus" follows its unit, as in "0.98 CPUs busy". */
static const char *spaced(const char *name, struct arena *arena)
{
	char *words = arena_strdup(arena, strcmp(name, "busy_cpus") == 0 ? "busy" : name);

	for (char *at = words; (at = strchr(at, '_'));)
		*at = ' ';
	return words;
}

struct phrases words_level0(const struct results *results, const struct section *section,
			    enum core_type core, struct arena *arena)
{
	struct phrases phrases = { 0 };

	vec_each(row, rows_of(section)) {
		const char *phrase;

		if (results->nr_runs > 1 || row->core != core || !row_is_known(row) ||
		    !row_in_group(row, GROUP_LEVEL0))
			continue;
		phrase = arena_printf(arena, "%s %s",
				      number_in_unit((double)row->value, row->unit).text,
				      spaced(row->name, arena));
		add(&phrases, phrase);
	}
	return phrases;
}

const char *words_core_type(enum core_type type)
{
	static const char *const names[NR_CORE_TYPES] = { "", "P-core", "E-core", "LP-core" };

	return names[type];
}

static const char *share_of_time(double share, struct arena *arena)
{
	if (share > 0 && share < 0.005)
		return "under 1% of CPU time";
	if (share < 1 && share > 0.995)
		return "over 99% of CPU time";
	return arena_printf(arena, "%.0f%% of CPU time", 100 * share);
}

struct phrases words_core(const struct core_result *core, bool has_tree, struct arena *arena)
{
	const char *title = core->core->title, *type = words_core_type(core->core->type);
	struct phrases phrases = { 0 };

	add(&phrases, title && *type ? arena_printf(arena, "%s (%s)", title, type) : title ?: type);
	if (!phrases.nr)
		add(&phrases, "CPU");
	if (*type && isfinite(core->time_share))
		add(&phrases, share_of_time(core->time_share, arena));
	if (has_tree && isfinite(core->cycles))
		add(&phrases, arena_printf(arena, "%s cycles", number_human(core->cycles).text));
	if (has_tree && isfinite(core->ipc))
		add(&phrases, arena_printf(arena, "IPC %.2f", core->ipc));
	return phrases;
}

const char *words_status(enum status status)
{
	static const char *const words[NR_STATUSES] = { "",
							"scaled",
							"approximate",
							"suspect",
							"not counted",
							"not supported",
							"not permitted" };

	return words[status];
}

const char *words_verdict(const struct core_result *core, struct arena *arena)
{
	switch (core->ran ? core->verdict : VERDICT_IDLE) {
	case VERDICT_BOTTLENECK:
		return core->bottleneck->name;
	case VERDICT_TIE:
		return arena_printf(arena, "%s or %s", core->bottleneck->name, core->rival->name);
	case VERDICT_IDLE:
		return "idle";
	case VERDICT_SUSPECT:
		return "suspect counts";
	default:
		return "not counted";
	}
}

/* Relative to the value, unless that is 0 or itself a percentage. Never "0.00", which says exact.
 */
static const char *deviation(const char *sign, double amount, const struct row *row,
			     struct arena *arena)
{
	if (row->value == 0 || strcmp(row->unit, "%") == 0)
		return arena_printf(arena, "%s%.2f", sign, fmax(amount, 0.01));
	return arena_printf(arena, "%s%.2f%%", sign,
			    fmax(100 * amount / fabs((double)row->value), 0.01));
}

struct phrases words_caveats(const struct row *row, bool utf8, struct arena *arena)
{
	struct phrases phrases = { 0 };

	if (!row_is_known(row))
		return phrases;
	if (row->error > 0)
		add(&phrases, deviation(utf8 ? "±" : "+-", row->error, row, arena));
	if (row->spread > 0)
		add(&phrases, deviation("sd ", row->spread, row, arena));
	if (row->kind == ROW_COUNT && row->running < 99.95)
		add(&phrases, arena_printf(arena, "ran %s", number_percent(row->running).text));
	if (row->status > STATUS_SCALED || !phrases.nr)
		add(&phrases, words_status(row->status));
	return phrases;
}

const char *words_scope(const struct scope *scope, unsigned *depth, struct arena *arena)
{
	const char *region = scope_region(scope), *id = strchr(scope->name, ':');

	*depth = 0;
	for (const char *slash; region && (slash = strchr(region, '/')) && slash[1]; ++*depth)
		region = slash + 1;
	if (region && !*depth && scope_id(scope, "thread"))
		return arena_printf(arena, "thread %.*s: %s", (int)strcspn(id + 1, "/"), id + 1,
				    region);
	if (region)
		return region;
	if (!id)
		return *scope->name ? scope->name : "total";
	if (scope_id(scope, "cgroup"))
		return id + 1;
	return arena_printf(arena, "%.*s %s%s%s", (int)(id - scope->name), scope->name, id + 1,
			    scope->label ? " " : "", scope->label ?: "");
}

struct number words_value(const struct row *row)
{
	struct number number;
	/* Where a fraction is usual, a value that happens to be whole keeps its decimals. */
	bool fractional = row->kind != ROW_COUNT ?
				  row->value < 100 || row->value != rintl(row->value) :
				  *row->unit && strcmp(row->unit, "ns") != 0;

	if (!row_is_known(row))
		snprintf(number.text, NUMBER_SIZE, "<%s>",
			 words_status(row->status < STATUS_NOT_COUNTED ? STATUS_NOT_COUNTED :
									 row->status));
	else if (fractional && row->value >= 1 && row->value < 999.995)
		number = number_fixed((double)row->value, 2);
	else
		number = number_grouped(row->value);
	return number;
}

struct number words_cell(const struct row *row)
{
	struct number cell = { "" }, value;

	if (!row)
		return cell;
	if (!row_is_known(row))
		return (struct number){ "n/a" };
	value = fabsl(row->value) < 1e7 ? words_value(row) : number_human((double)row->value);
	if (row->status == STATUS_OK)
		return value;
	snprintf(cell.text, NUMBER_SIZE, "%s%.40s%s",
		 row->status == STATUS_SCALED || row->status == STATUS_APPROXIMATE ? "~" : "",
		 value.text, row->status == STATUS_SUSPECT ? "?" : "");
	return cell;
}

bool block_has(enum block block, enum core_type core, const struct row *row,
	       const struct results *results, const struct section *section)
{
	const struct selection *selection = &results->recording->selection;

	if (row->core != core || row->kind != (block >= BLOCK_COUNTS ? ROW_COUNT : ROW_METRIC))
		return false;
	if (block >= BLOCK_COUNTS)
		return selection_shows_counts(selection) == (block == BLOCK_COUNTS) &&
		       !(row->is_total && section_nr_ran(section) == 1);
	if (row_in_group(row, GROUP_PORTS) != (block == BLOCK_PORTS))
		return false;
	if (row->asked || !row_is_known(row))
		return row->asked;
	if (row_in_group(row, GROUP_LEVEL0))
		return results->nr_runs > 1;
	return selection->mode != MODE_TOPDOWN || block == BLOCK_PORTS;
}
