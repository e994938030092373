/* SPDX-License-Identifier: GPL-2.0-only */
/* The results in a JSON recording. They are there for scripts: a reader computes them anew. */
#include "analyze/finding.h"
#include "render/escape.h"
#include "render/json_parts.h"
#include "render/rows.h"

static void put_key(FILE *out, const char *key)
{
	put_short(out, ",\"");
	put_short(out, key);
	put_short(out, "\":");
}

static void put_text(FILE *out, const char *key, const char *text)
{
	put_key(out, key);
	json_quote(out, text);
}

static void put_number(FILE *out, const char *key, long double value)
{
	put_key(out, key);
	json_figure(out, value);
}

static void open_item(FILE *out, const struct scope *scope, enum core_type core)
{
	put_short(out, "{\"scope\":");
	json_quote(out, scope->name);
	put_text(out, "core", core_type_names[core]);
}

static void put_row(FILE *out, const struct scope *scope, const struct row *row)
{
	open_item(out, scope, row->core);
	put_text(out, "kind", row_kind_names[row->kind]);
	put_text(out, "name", row->name);
	put_number(out, "value", row_value(row));
	put_text(out, "unit", row->unit);
	put_number(out, "error", row->error);
	put_number(out, "running", row->running);
	put_text(out, "status", status_names[row->status]);
	if (!isnan(row->spread))
		put_number(out, "spread", row->spread);
	if (row->kind == ROW_NODE) {
		put_number(out, "level", row->metric->level);
		put_text(out, "parent", row->metric->parent ? row->metric->parent->def.name : NULL);
		put_number(out, "share", row_is_known(row) ? row->share : NAN);
		put_short(out, row->notable ? ",\"notable\":true" : ",\"notable\":false");
	}
	putc_unlocked('}', out);
}

void json_rows(struct json_list *list, const struct results *results)
{
	for (size_t i = 0; i < results->nr_sections; i++)
		vec_each(row, rows_of(&results->sections[i]))
			put_row(json_item(list), results->sections[i].scope, row);
}

static void put_finding(FILE *out, const struct results *results, const struct section *section,
			const struct core_result *core)
{
	struct arena arena = { 0 };
	struct finding finding = finding_describe(results, section, core, &arena);
	struct json_list next = { out, ",", 0 };

	put_text(out, "summary", finding.summary);
	put_text(out, "cause", finding.cause);
	put_text(out, "remedy", finding.remedy);
	fputs(",\"next\":[", out);
	for (size_t i = 0; i < ARRAY_SIZE(finding.next) && finding.next[i]; i++)
		json_quote(json_item(&next), finding.next[i]);
	putc(']', out);
	arena_free(&arena);
}

static void put_verdict(FILE *out, const struct results *results, const struct section *section,
			const struct core_result *core)
{
	static const char *const verdicts[] = {
		[VERDICT_IDLE] = "idle",       [VERDICT_INCOMPLETE] = "incomplete",
		[VERDICT_SUSPECT] = "suspect", [VERDICT_BOTTLENECK] = "bottleneck",
		[VERDICT_TIE] = "tie",
	};

	open_item(out, section->scope, core->core->type);
	put_text(out, "title", core->core->title);
	put_number(out, "time_share", core->time_share);
	put_text(out, "verdict", verdicts[core->verdict]);
	put_text(out, "bottleneck",
		 core->verdict >= VERDICT_BOTTLENECK ? core->bottleneck->name : NULL);
	put_text(out, "rival", core->verdict == VERDICT_TIE ? core->rival->name : NULL);
	if (!results_are_interval(results) && section == results_main(results))
		put_finding(out, results, section, core);
	putc_unlocked('}', out);
}

void json_verdicts(struct json_list *list, const struct results *results)
{
	for (size_t i = 0; i < results->nr_sections; i++) {
		const struct section *section = &results->sections[i];

		for (unsigned c = 0; c < section->nr_cores; c++)
			if (section->cores[c].verdict != VERDICT_NONE)
				put_verdict(json_item(list), results, section, &section->cores[c]);
	}
}
