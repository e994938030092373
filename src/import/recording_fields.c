/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/recording_fields.h"

#include <limits.h>
#include <math.h>

#include "import/recording_json.h"
#include "import/recording_schema.h"

#define MAX_NUMBER (1 << 24)
#define MAX_NOTES 1000

#define wrong(err, ...) error_set(err, -EINVAL, __VA_ARGS__)

/* Other tools may write 1 back as 1.0. */
static bool is_whole(const json_t *value, double least, double most)
{
	double number = json_number_value(value);

	return json_is_number(value) && number >= least && number <= most && number == rint(number);
}

/* 0 if it is absent or out of range. */
static int whole_value(const json_t *value)
{
	return is_whole(value, -1, INT_MAX) ? (int)json_number_value(value) : 0;
}

static bool is_texts(const json_t *value)
{
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!json_is_string(json_array_get(value, i)))
			return false;
	return json_is_array(value);
}

static bool take_hex(uint64_t *field, const char *text)
{
	size_t digits;

	if (!text || strncmp(text, "0x", 2) != 0)
		return false;
	digits = strspn(text + 2, "0123456789abcdefABCDEF");
	*field = strtoull(text, NULL, 16);
	return digits >= 1 && digits <= 16 && !text[2 + digits];
}

/* Returns NULL, or what the value should have been. */
static const char *take_field(const struct schema_field *field, void *place, const json_t *value,
			      struct arena *arena)
{
	const char *text = json_string_value(value);
	__typeof__(((struct recording *)0)->command) *texts = place;

	switch (field->type) {
	case SCHEMA_TEXT:
		*(const char **)place = arena_strdup(arena, text);
		return text || json_is_null(value) ? NULL : "a string";
	case SCHEMA_TEXTS:
		if (!is_texts(value))
			return "a list of strings";
		for (size_t i = 0; i < json_array_size(value); i++)
			vec_add(texts,
				arena_strdup(arena, json_string_value(json_array_get(value, i))));
		return NULL;
	case SCHEMA_BOOL:
		*(bool *)place = json_is_true(value);
		return json_is_boolean(value) ? NULL : "true or false";
	case SCHEMA_UNSIGNED:
	case SCHEMA_INT:
		*(int *)place = whole_value(value);
		return is_whole(value, field->type == SCHEMA_INT ? -1 : 0, MAX_NUMBER) ?
			       NULL :
			       "a whole number in its range";
	case SCHEMA_DOUBLE:
		*(double *)place = json_is_null(value) ? NAN : json_number_value(value);
		return json_is_number(value) || json_is_null(value) ? NULL : "a number";
	case SCHEMA_HEX:
		return take_hex(place, text) ? NULL : "a string such as \"0x1a3\"";
	case SCHEMA_ENUM:
		*(int *)place = text ? kind_by_name(field->names, field->nr_names, text) : -1;
		return *(int *)place >= 0 ? NULL : "one of its known words";
	}
	return NULL;
}

static int take_fields(const struct schema_field *fields, void *target, const json_t *object,
		       const char *what, struct arena *arena, struct error *err)
{
	size_t left = json_object_size(object);

	if (!json_is_object(object))
		return wrong(err, "%s is missing or not an object", what);
	for (const struct schema_field *field = fields; field->name && left; field++) {
		const json_t *value = json_object_get(object, field->name);
		const char *wanted =
			value ? take_field(field, (char *)target + field->offset, value, arena) :
				NULL;

		if (wanted)
			return wrong(err, "\"%s\" of %s must be %s", field->name, what, wanted);
		left -= !!value;
	}
	return 0;
}

/* A list that may be absent. */
static int get_list(const json_t *object, const char *name, const json_t **list, struct error *err)
{
	*list = json_object_get(object, name);
	return !*list || json_is_array(*list) ? 0 : wrong(err, "\"%s\" must be a list", name);
}

static int take_definitions(struct recording *recording, const json_t *selection, struct error *err)
{
	const json_t *list;
	int rc = get_list(selection, "definitions", &list, err);

	for (size_t i = 0; rc == 0 && i < json_array_size(list); i++) {
		struct definition definition = { 0 };

		rc = take_fields(schema_definition, &definition, json_array_get(list, i),
				 "a definition", &recording->arena, err);
		if (rc == 0 && !definition.name)
			rc = wrong(err, "definition %zu has no name", i);
		if (rc == 0)
			vec_add(&recording->selection.definitions, definition);
	}
	return rc;
}

int recording_take_header(struct recording *recording, const json_t *object, struct error *err)
{
	const json_t *selection = json_object_get(object, "selection");
	struct arena *arena = &recording->arena;

	return take_fields(schema_recording, recording, object, "the recording", arena, err) ?:
		       take_fields(schema_platform, &recording->platform, json_object_get(object, "platform"), "\"platform\"", arena, err) ?:
		       take_fields(schema_selection, &recording->selection, selection, "\"selection\"", arena, err) ?:
		       take_definitions(recording, selection, err);
}

static int take_counter(struct recording *recording, const json_t *object, struct error *err)
{
	struct counter counter = { 0 };
	int rc = take_fields(schema_counter, &counter, object, "a counter", &recording->arena, err);

	if (rc < 0)
		return rc;
	if (!counter.name || !*counter.name)
		return wrong(err, "counter %zu has no name", recording->counters.nr);
	if (counter.row < 0 || counter.pass < 0 || counter.instance < 0 || !(counter.scale >= 0))
		return wrong(err, "counter %zu has a negative row, pass, instance or scale",
			     recording->counters.nr);
	if (recording->counters.nr >= RECORDING_MAX_COUNTERS)
		return wrong(err, "there are more than %d counters", RECORDING_MAX_COUNTERS);
	vec_add(&recording->counters, counter);
	return 0;
}

int recording_take_additions(struct recording *recording, const json_t *object, struct error *err)
{
	const json_t *counters, *notes = json_object_get(object, "notes");
	int rc = get_list(object, "counters", &counters, err);

	for (size_t i = 0; rc == 0 && i < json_array_size(counters); i++)
		rc = take_counter(recording, json_array_get(counters, i), err);
	if (rc == 0 && notes && !is_texts(notes))
		return wrong(err, "\"notes\" must be a list of strings");
	for (size_t i = 0; rc == 0 && i < json_array_size(notes); i++) {
		if (recording->notes.nr >= MAX_NOTES)
			return wrong(err, "there are more than %d notes", MAX_NOTES);
		recording_note(recording, "%s", json_string_value(json_array_get(notes, i)));
	}
	return rc;
}

/* NAN unless it is a number, or a string that holds one which JSON parsers would round. */
static long double exact_number(const json_t *value)
{
	const char *text = json_string_value(value);
	long double number;
	char *end;

	if (json_is_integer(value))
		return json_integer_value(value);
	if (!text)
		return json_is_real(value) ? json_real_value(value) : NAN;
	number = strtold(text, &end);
	return end > text && !*end && isfinite((double)number) ? number : NAN;
}

static int take_reading(const struct recording *recording, const json_t *list, struct scope *scope,
			struct error *err)
{
	const json_t *index = json_array_get(list, 0), *word = json_array_get(list, 4);
	struct reading reading = { .count = exact_number(json_array_get(list, 1)),
				   .enabled_ns = (double)exact_number(json_array_get(list, 2)),
				   .running_ns = (double)exact_number(json_array_get(list, 3)),
				   .present = true };
	int status = word ? kind_by_name(status_names, NR_STATUSES, json_string_value(word) ?: "") :
			    STATUS_OK;
	struct reading *place;

	if (isnan(reading.count) || !(reading.enabled_ns >= 0) || !(reading.running_ns >= 0) ||
	    status < 0)
		return wrong(
			err,
			"a reading must be [counter, count, enabled_ns, running_ns], with no negative time, and then perhaps a status");
	if (!is_whole(index, 0, (double)recording->counters.nr - 1))
		return wrong(err, "a reading is of none of the %zu counters",
			     recording->counters.nr);
	place = scope_reading(scope, whole_value(index));
	if (place->present)
		return wrong(err, "counter %d is read twice", whole_value(index));
	reading.status = status;
	*place = reading;
	return 0;
}

static int take_scope(const struct recording *recording, const json_t *object,
		      struct counts *counts, struct error *err)
{
	const char *name = json_string_value(json_object_get(object, "scope"));
	const json_t *label = json_object_get(object, "label"),
		     *cpus = json_object_get(object, "cpus");
	const json_t *readings = json_object_get(object, "readings");
	size_t before = counts->scopes.nr;
	struct scope *scope;
	int rc = 0;

	if (!name || !json_is_array(readings) || (label && !json_is_string(label)) ||
	    (cpus && !is_whole(cpus, 0, MAX_NUMBER)))
		return wrong(
			err,
			"a scope must have a name and a list of readings; its label is a string and its cpus a number");
	scope = counts_scope(counts, name, json_string_value(label));
	if (counts->scopes.nr == before || (before && !*name))
		return wrong(err, "the scope \"%s\" is repeated or out of place", name);
	scope->nr_cpus = whole_value(cpus);
	for (size_t i = 0; rc == 0 && i < json_array_size(readings); i++)
		rc = take_reading(recording, json_array_get(readings, i), scope, err);
	return rc < 0 ? error_prefix(err, rc, "in the scope \"%s\", ", name) : 0;
}

int recording_take_counts(const struct recording *recording, const json_t *object,
			  struct counts *counts, struct error *err)
{
	const json_t *time = json_object_get(object, "time"), *run = json_object_get(object, "run");
	const json_t *scopes = json_object_get(object, "scopes");
	size_t readings = 0;

	if (time && !json_is_null(time) && !(json_is_number(time) && json_number_value(time) >= 0))
		return wrong(err, "\"time\" must be null or a number of seconds");
	if (run && !is_whole(run, 0, INT_MAX))
		return wrong(err, "\"run\" must be a whole number");
	if (!json_is_array(scopes))
		return wrong(err, "a measurement must have a list of \"scopes\"");
	counts->time_s = json_is_number(time) ? json_number_value(time) : NAN;
	counts->run = whole_value(run);
	for (size_t i = 0; i < json_array_size(scopes); i++) {
		int rc = take_scope(recording, json_array_get(scopes, i), counts, err);

		if (rc < 0)
			return rc;
		readings += vec_last(&counts->scopes)->readings.nr;
		if (readings > RECORDING_MAX_READINGS)
			return wrong(err,
				     "a measurement is over the limit of %zu scopes times counters",
				     RECORDING_MAX_READINGS);
	}
	return 0;
}
