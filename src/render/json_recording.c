/* SPDX-License-Identifier: GPL-2.0-only */
/* The raw side of a JSON recording, written so that it reads back exactly. */
#include <inttypes.h>
#include <math.h>

#include "import/recording_schema.h"
#include "render/escape.h"
#include "render/json_parts.h"
#include "render/number.h"

/* Up to here, tools that hold every number in a double change none. */
#define LARGEST_SAFE 9007199254740992.0

FILE *json_item(struct json_list *list)
{
	if (list->nr++)
		put_short(list->file, list->gap);
	return list->file;
}

static void put_double(FILE *out, double value)
{
	char text[NUMBER_SIZE];

	if (!isfinite(value) || (fabs(value) <= LARGEST_SAFE && value == rint(value))) {
		json_figure(out, value);
		return;
	}
	number_write(text, value, 15);
	if (strtod(text, NULL) != value)
		snprintf(text, sizeof(text), "%.17g", value);
	put_short(out, text);
}

static void put_count(FILE *out, long double count)
{
	if (count == (double)count && (fabsl(count) <= LARGEST_SAFE || fabsl(count) > UINT64_MAX))
		put_double(out, (double)count);
	else
		fprintf(out, "\"%.21Lg\"", count);
}

static void put_texts(struct json_list *list, const char *const *texts, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		json_quote(json_item(list), texts[i]);
}

static void put_value(FILE *out, const struct schema_field *field, const void *place)
{
	const __typeof__(((struct recording *)0)->command) *texts = place;

	switch (field->type) {
	case SCHEMA_TEXT:
		json_quote(out, *(const char *const *)place);
		break;
	case SCHEMA_TEXTS:
		putc('[', out);
		put_texts(&(struct json_list){ out, ",", 0 }, texts->at, 0, texts->nr);
		putc(']', out);
		break;
	case SCHEMA_BOOL:
		fputs("true", out);
		break;
	case SCHEMA_UNSIGNED:
	case SCHEMA_INT:
		fprintf(out, "%d", *(const int *)place);
		break;
	case SCHEMA_DOUBLE:
		put_double(out, *(const double *)place);
		break;
	case SCHEMA_HEX:
		fprintf(out, "\"0x%" PRIx64 "\"", *(const uint64_t *)place);
		break;
	case SCHEMA_ENUM:
		json_quote(out, field->names[*(const int *)place]);
		break;
	}
}

static bool is_default(const struct schema_field *field, const void *place, const void *usual)
{
	if (field->type == SCHEMA_ENUM)
		return !*field->names[*(const int *)place];
	return memcmp(place, usual, field->size) == 0;
}

static void put_fields(struct json_list *list, const struct schema_field *fields,
		       const void *source, const void *defaults)
{
	for (const struct schema_field *field = fields; field->name; field++) {
		const void *place = (const char *)source + field->offset;

		if (is_default(field, place, (const char *)defaults + field->offset))
			continue;
		fprintf(json_item(list), "\"%s\":", field->name);
		put_value(list->file, field, place);
	}
}

static void put_object(FILE *out, const struct schema_field *fields, const void *source,
		       const void *defaults)
{
	putc('{', out);
	put_fields(&(struct json_list){ out, ",", 0 }, fields, source, defaults);
	putc('}', out);
}

void json_header(FILE *out, const struct recording *recording, const char *gap)
{
	static const struct recording defaults = { .rank = -1 };
	struct json_list members = { out, gap, 0 }, selection = { out, ",", 0 },
			 definitions = { out, gap, 0 };

	fprintf(json_item(&members), "\"format\":\"%s\",\"version\":%d,\"generator\":\"%s\"",
		RECORDING_FORMAT, RECORDING_VERSION, PACKAGE_STRING);
	put_fields(&members, schema_recording, recording, &defaults);
	fputs("\"platform\":", json_item(&members));
	put_object(out, schema_platform, &recording->platform, &defaults.platform);
	fputs("\"selection\":{", json_item(&members));
	put_fields(&selection, schema_selection, &recording->selection, &defaults.selection);
	fputs("\"definitions\":[", json_item(&selection));
	vec_each(definition, &recording->selection.definitions)
		put_object(json_item(&definitions), schema_definition, definition,
			   &(struct definition){ 0 });
	fputs("]}", out);
}

void json_counters(struct json_list *list, const struct recording *recording, size_t first)
{
	for (size_t i = first; i < recording->counters.nr; i++)
		put_object(json_item(list), schema_counter, &recording->counters.at[i],
			   &(struct counter){ 0 });
}

void json_notes(struct json_list *list, const struct recording *recording, size_t first)
{
	put_texts(list, recording->notes.at, first, recording->notes.nr);
}

static void put_reading(FILE *out, size_t counter, const struct reading *reading)
{
	putc_unlocked('[', out);
	json_figure(out, counter);
	putc_unlocked(',', out);
	put_count(out, reading->count);
	putc_unlocked(',', out);
	put_double(out, reading->enabled_ns);
	putc_unlocked(',', out);
	put_double(out, reading->running_ns);
	if (reading->status != STATUS_OK)
		fprintf(out, ",\"%s\"", status_names[reading->status]);
	putc_unlocked(']', out);
}

static void put_scope(FILE *out, const struct scope *scope)
{
	struct json_list readings = { out, ",", 0 };

	fputs("{\"scope\":", out);
	json_quote(out, scope->name);
	if (scope->label) {
		fputs(",\"label\":", out);
		json_quote(out, scope->label);
	}
	if (scope->nr_cpus)
		fprintf(out, ",\"cpus\":%u", scope->nr_cpus);
	fputs(",\"readings\":[", out);
	for (size_t i = 0; i < scope->readings.nr; i++)
		if (scope->readings.at[i].present)
			put_reading(json_item(&readings), i, &scope->readings.at[i]);
	fputs("]}", out);
}

void json_counts(FILE *out, const struct counts *counts, const char *gap)
{
	struct json_list scopes = { out, gap, 0 };

	fputs("\"time\":", out);
	put_double(out, counts->time_s);
	if (counts->run)
		fprintf(out, ",\"run\":%u", counts->run);
	fputs(",\"scopes\":[", out);
	vec_each(scope, &counts->scopes)
		put_scope(json_item(&scopes), scope);
	putc(']', out);
}
