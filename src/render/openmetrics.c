/* SPDX-License-Identifier: GPL-2.0-only */
/* --format=openmetrics: a snapshot, in the part of that format which Prometheus's older one shares.
 */
#include "render/format.h"
#include "render/number.h"
#include "render/rows.h"
#include "render/utf8.h"

/* A scope's counts since the start. */
struct totals {
	char *scope;
	VEC(long double) by_figure;
	VEC(unsigned) seen; /* the last snapshot that had each figure */
};

struct openmetrics_state {
	struct roster roster;
	VEC(struct totals) scopes;
	unsigned snapshot;
};

static void put_quoted(FILE *out, const char *value)
{
	putc('"', out);
	while (*value) {
		uint32_t code = utf8_next(&value);
		char escape[UTF8_ESCAPE_SIZE];

		if (code == '\\' || code == '"' || code == '\n')
			fprintf(out, "\\%c", code == '\n' ? 'n' : code);
		else if (utf8_is_control(code))
			fprintf(out, "\\%.*s", utf8_escape(escape, code), escape);
		else
			utf8_put(out, code);
	}
	putc('"', out);
}

static void put_label(FILE *out, const char *name, const char *value)
{
	if (value && *value) {
		fprintf(out, ",%s=", name);
		put_quoted(out, value);
	}
}

/* A total over core types is left out, since sum() would then count everything twice. */
static bool is_exported(const struct row *row)
{
	return row_is_known(row) && row->status != STATUS_SUSPECT && !row->is_total;
}

static long double count_so_far(const struct row *row, long double total)
{
	return row->kind == ROW_COUNT && is_exported(row) ? total : NAN;
}

static long double running_ratio(const struct row *row, long double total)
{
	return row->kind == ROW_COUNT && !row->is_total && row->status <= STATUS_NOT_COUNTED ?
		       row->running / 100 :
		       NAN;
}

static long double metric_value(const struct row *row, long double total)
{
	return row->kind == ROW_METRIC && is_exported(row) ? row->value : NAN;
}

static long double node_ratio(const struct row *row, long double total)
{
	return row->kind == ROW_NODE && is_exported(row) ? row->share : NAN;
}

static const struct family {
	const char *name, *type, *help;
	long double (*value)(const struct row *row, long double total); /* NAN for no sample */
} families[] = {
	{ "cpuperf_events_total", "counter", "Events since the start, scaled where multiplexed.",
	  count_so_far },
	{ "cpuperf_running_ratio", "gauge",
	  "Part of the last interval in which an event was counted.", running_ratio },
	{ "cpuperf_metric", "gauge", "A metric over the last interval.", metric_value },
	{ "cpuperf_topdown_ratio", "gauge",
	  "A top-down node's part of the whole in the last interval.", node_ratio },
};

static void put_sample(FILE *out, const struct family *family, const struct scope *scope,
		       const struct row *row, long double value)
{
	fprintf(out, "%s{name=", family->name);
	put_quoted(out, row->name);
	put_label(out, "scope", scope->name);
	put_label(out, "core", core_type_names[row->core]);
	if (row->kind == ROW_NODE) {
		fprintf(out, ",level=\"%u\"", row->metric->level);
		put_label(out, "parent",
			  row->metric->parent ? row->metric->parent->def.name : NULL);
	} else if (family->value != running_ratio) {
		put_label(out, "unit", row->unit);
	}
	fprintf(out, "} %s\n", number_plain(value).text);
}

static void free_totals(struct openmetrics_state *state)
{
	vec_each(totals, &state->scopes) {
		free(totals->scope);
		vec_free(&totals->by_figure);
		vec_free(&totals->seen);
	}
	vec_free(&state->scopes);
}

/* Lines the totals up with the sections, and forgets the scopes that are gone. */
static void follow_scopes(struct openmetrics_state *state, const struct results *results)
{
	__typeof__(state->scopes) next = { 0 };
	struct strmap places = { .exact = true };

	for (size_t i = 0; i < state->scopes.nr; i++)
		strmap_put(&places, state->scopes.at[i].scope, (long)i);
	for (size_t i = 0; i < results->nr_sections; i++) {
		const char *name = results->sections[i].scope->name;
		long place = strmap_find(&places, name);

		if (place < 0) {
			vec_add(&next, (struct totals){ .scope = mem_strdup(name) });
		} else {
			vec_add(&next, state->scopes.at[place]);
			state->scopes.at[place] = (struct totals){ 0 };
		}
	}
	strmap_free(&places);
	free_totals(state);
	state->scopes = next;
}

static void put_family(struct canvas *canvas, const struct family *family,
		       const struct results *results)
{
	struct openmetrics_state *state = canvas->state;
	FILE *out = canvas->text.file;
	bool any = false;

	state->snapshot++;
	for (size_t i = 0; i < results->nr_sections; i++) {
		struct totals *totals = &state->scopes.at[i];

		vec_each(row, rows_of(&results->sections[i])) {
			size_t figure = roster_index(&state->roster, row);
			long double *total = vec_slot(&totals->by_figure, figure), value;
			unsigned *seen = vec_slot(&totals->seen, figure);

			/* An event that was named twice is still one series. */
			if (*seen == state->snapshot)
				continue;
			*seen = state->snapshot;
			if (family->value == count_so_far && is_exported(row))
				*total += row->value;
			value = family->value(row, *total);
			if (!isfinite((double)value))
				continue;
			if (!any)
				fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", family->name,
					family->help, family->name, family->type);
			any = true;
			put_sample(out, family, results->sections[i].scope, row, value);
		}
	}
}

static void show(struct canvas *canvas, const struct results *results)
{
	follow_scopes(canvas->state, results);
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		put_family(canvas, &families[i], results);
	fputs("# EOF\n", canvas->text.file);
}

static void release(void *context)
{
	struct openmetrics_state *state = context;

	free_totals(state);
	roster_free(&state->roster);
}

const struct format format_openmetrics = {
	.name = "openmetrics",
	.state_size = sizeof(struct openmetrics_state),
	.intervals_only = true,
	.snapshots = true,
	.show = show,
	.release = release,
};
