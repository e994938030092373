/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/recording_json.h"

#include <malloc.h>
#include <stdint.h>

#include "import/recording_fields.h"
#include "import/recording_schema.h"

#define COUNTERS "\"counters\":["

struct reader {
	struct input *input;
	struct recording *recording;
	const struct counts_sink *sink;
	struct error *err;
	size_t offset; /* in the current line; past its length once the line end was passed on too
			*/
	size_t fed; /* of the current object */
	unsigned first_line; /* of the current object */
	bool ended;
	bool in_results; /* among the lines of a document that hold one result each */
	int rc; /* of reading lines */
	size_t nr_measurements;
	struct arena objects; /* holds the last one parsed */
	size_t parsed_size;
	VEC(char) list; /* the lines that list the counters, if the recording has a memo */
	bool recalls; /* they are the memo's, and were not parsed */
};

static bool is_between(const struct input *input, const char *start, const char *end)
{
	return !input->unfinished && strncmp(input->text, start, strlen(start)) == 0 &&
	       input->length >= strlen(end) &&
	       strcmp(input->text + input->length - strlen(end), end) == 0;
}

/* The ranks of a job list the same counters, which take longer to parse than all the rest. */
static int skip_known_counters(struct reader *reader)
{
	const char *known = reader->recording->memo->text;
	struct input *input = reader->input;
	int rc;

	input_back(input);
	input_mark(input);
	do {
		rc = input_next(input, reader->err);
		if (rc <= 0)
			break;
		vec_reserve(&reader->list, reader->list.nr + input->length + 2);
		reader->list.nr =
			stpcpy(stpcpy(reader->list.at + reader->list.nr, input->text), "\n") -
			reader->list.at;
	} while (reader->list.nr < RECORDING_MAX_OBJECT &&
		 (strcmp(input->text, COUNTERS) == 0 || is_between(input, "{\"name\":", "},")));
	if (rc < 0)
		return rc;
	if (rc == 0 || !is_between(input, "{\"name\":", "}],"))
		*reader->list.at = '\0';
	reader->recalls = *reader->list.at && known && strcmp(known, reader->list.at) == 0;
	if (!reader->recalls) {
		input_rewind(input);
		return input_next(input, reader->err);
	}
	input_unmark(input);
	input->length = 0;
	*input->text = '\0';
	return 1;
}

static void exchange_counters(struct reader *reader)
{
	struct recording *recording = reader->recording;
	struct counter_memo *memo = recording->memo;
	const struct recording *from = reader->recalls ? memo->holder : recording;

	if (!reader->recalls) {
		counter_memo_free(memo);
		*memo = (struct counter_memo){ mem_strdup(reader->list.at), recording_new() };
	}
	vec_each(counter, &from->counters)
		recording_add_counter(reader->recalls ? recording : memo->holder, counter);
}

/*
 * Results are most of a recording, and of no use here. Where they are laid out as we write them,
 * they never reach the parser. The patterns hold bare quotes, so they cannot be within a string.
 */
static int next_line(struct reader *reader)
{
	struct input *input = reader->input;
	char *results;
	int rc;

	do
		rc = input_next(input, reader->err);
	while (rc > 0 && reader->in_results && is_between(input, "{\"scope\":", "},"));
	if (rc > 0 && reader->recording->memo && !reader->list.nr &&
	    strcmp(input->text, COUNTERS) == 0)
		rc = skip_known_counters(reader);
	if (rc <= 0)
		return rc;
	reader->offset = 0;
	reader->in_results = strcmp(input->text, "\"results\":[") == 0 ||
			     strcmp(input->text, "\"verdicts\":[") == 0;
	if (is_between(input, "{\"type\":\"measurement\",", "]}") &&
	    (results = strstr(input->text, "]}],\"results\":[{\"scope\":")))
		input->length = stpcpy(results, "]}]}") - input->text;
	return 1;
}

/* Stops at the next thing that is not white space. Returns 1, 0 at the end, or a negative errno. */
static int skip_space(struct reader *reader)
{
	for (;;) {
		const struct input *input = reader->input;
		int rc;

		if (reader->offset < input->length)
			reader->offset += strspn(input->text + reader->offset, " \t");
		if (reader->offset < input->length)
			return 1;
		rc = next_line(reader);
		if (rc <= 0)
			return rc;
	}
}

/* Never more than one line at a time, so that a stream's next object stays unread. */
static size_t feed(void *buffer, size_t size, void *context)
{
	struct reader *reader = context;
	struct input *input = reader->input;

	if (reader->offset > input->length ||
	    (reader->offset == input->length && input->unfinished)) {
		reader->rc = next_line(reader);
		reader->ended = reader->rc == 0;
		if (reader->rc <= 0)
			return 0;
	}
	if (reader->fed > RECORDING_MAX_OBJECT || reader->parsed_size > RECORDING_MAX_PARSED) {
		reader->rc = input_error(
			input, reader->err,
			"this JSON object is over the limit of %zu MiB, or %zu MiB once parsed",
			RECORDING_MAX_OBJECT >> 20, RECORDING_MAX_PARSED >> 20);
		return 0;
	}
	if (reader->offset == input->length) {
		*(char *)buffer = '\n';
		size = 1;
	} else {
		if (size > input->length - reader->offset)
			size = input->length - reader->offset;
		memcpy(buffer, input->text + reader->offset, size);
	}
	reader->offset += size;
	reader->fed += size;
	return size;
}

/* jansson's allocator takes no context, so for the length of one call it is found here. */
static struct reader *parsing;

static void *parser_alloc(size_t size)
{
	parsing->parsed_size += size;
	return arena_alloc(&parsing->objects, 1, size);
}

static void parser_free(void *block)
{
}

/* An arena spares a fifth of the time, which would go to thousands of small blocks. */
static const json_t *parse(struct reader *reader, json_error_t *problem)
{
	const json_t *object;

	arena_free(&reader->objects);
	reader->parsed_size = 0;
	parsing = reader;
	json_set_alloc_funcs(parser_alloc, parser_free);
	object = json_load_callback(feed, reader, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES,
				    problem);
	json_set_alloc_funcs(malloc, free);
	parsing = NULL;
	return object;
}

/* The object lasts until the next call. Returns 1, 0 at the end, -ENODATA if the input ends within
 * the object, or another failure. */
static int next_object(struct reader *reader, const json_t **object)
{
	json_error_t problem;
	int rc = skip_space(reader);

	if (rc <= 0)
		return rc;
	reader->fed = 0;
	reader->first_line = reader->input->line;
	*object = parse(reader, &problem);
	if (*object) {
		reader->offset -= reader->fed - problem.position;
		return 1;
	}
	if (reader->rc < 0)
		return reader->rc;
	if (reader->ended)
		return error_set(reader->err, -ENODATA, "%s:%u: the recording is cut off here",
				 reader->input->name, reader->input->line);
	rc = input_error(reader->input, reader->err, "this is not valid JSON: %s", problem.text);
	/* After a crash, a file may end in bytes that were never written. */
	return reader->input->unfinished ? -ENODATA : rc;
}

static int located(const struct reader *reader, int rc)
{
	if (rc < 0)
		error_prepend(reader->err, "%s:%u: ", reader->input->name, reader->first_line);
	return rc;
}

static bool says(const json_t *object, const char *key, const char *word)
{
	return strcmp(json_string_value(json_object_get(object, key)) ?: "", word) == 0;
}

static int check_version(const json_t *object, struct error *err)
{
	double version = json_number_value(json_object_get(object, "version"));

	if (!says(object, "format", RECORDING_FORMAT))
		return error_set(
			err, -EINVAL,
			"this JSON is not a recording of cpuperf: it lacks \"format\": \"" RECORDING_FORMAT
			"\"");
	if (version < 1)
		return error_set(err, -EINVAL, "the recording has no valid \"version\"");
	if (version > RECORDING_VERSION)
		return error_set(
			err, -EINVAL,
			"the recording is of format version %g, and this cpuperf reads up to %d; use a newer cpuperf",
			version, RECORDING_VERSION);
	return 0;
}

static int take_measurement(struct reader *reader, const json_t *object)
{
	struct counts counts;
	int rc;

	counts_init(&counts);
	rc = located(reader,
		     recording_take_counts(reader->recording, object, &counts, reader->err));
	if (rc == 0)
		rc = reader->sink->take(reader->sink->context, reader->recording, &counts,
					reader->err);
	counts_free(&counts);
	reader->nr_measurements++;
	return rc;
}

static int read_document(struct reader *reader, const json_t *document)
{
	const json_t *list = json_object_get(document, "measurements");
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < json_array_size(list); i++)
		rc = take_measurement(reader, json_array_get(list, i));
	return rc;
}

/* Returns 1 after the stream's last object, else 0 or a negative errno. */
static int take_line(struct reader *reader, const json_t *object)
{
	int rc;

	if (says(object, "format", RECORDING_FORMAT))
		return located(
			reader,
			error_set(
				reader->err, -EINVAL,
				"a second recording starts here; keep each in a file of its own"));
	if (!json_is_string(json_object_get(object, "type")))
		return located(reader, error_set(reader->err, -EINVAL,
						 "this line of the recording has no \"type\""));
	rc = located(reader, recording_take_additions(reader->recording, object, reader->err));
	if (rc == 0 && says(object, "type", "measurement"))
		return take_measurement(reader, object);
	return rc ?: says(object, "type", "end");
}

static int read_stream(struct reader *reader)
{
	const json_t *object = NULL;
	int rc;

	while ((rc = next_object(reader, &object)) > 0) {
		rc = take_line(reader, object);
		if (rc != 0)
			return rc < 0 ? rc : 0;
	}
	if (rc < 0 && (rc != -ENODATA || !reader->nr_measurements))
		return rc;
	recording_note(reader->recording,
		       "%s is cut off at line %u; its %zu whole interval%s shown",
		       reader->input->name, reader->input->line, reader->nr_measurements,
		       reader->nr_measurements == 1 ? " is" : "s are");
	return 0;
}

/* Returns 1 if more follows it. */
static int read_recording(struct reader *reader)
{
	struct recording *recording = reader->recording;
	struct error *err = reader->err;
	const json_t *first = NULL;
	int rc = next_object(reader, &first);

	if (rc <= 0)
		return rc ?: error_set(err, -EINVAL, "%s is empty", reader->input->name);
	rc = located(reader, check_version(first, err)				  ?:
				     recording_take_header(recording, first, err) ?:
				     recording_take_additions(recording, first, err));
	if (rc == 0 && recording->memo && reader->list.nr)
		exchange_counters(reader);
	if (rc == 0)
		rc = says(first, "type", "header") ? read_stream(reader) :
						     read_document(reader, first);
	if (rc == 0 && !reader->nr_measurements)
		return input_error(reader->input, err,
				   "the recording ends with no measurement in it");
	return rc ?: skip_space(reader);
}

static int read_file(struct reader *reader)
{
	struct recording *recording = reader->recording;
	int rc = read_recording(reader);

	if (rc > 0 && recording->sequel && recording->selection.mode == MODE_TOPDOWN) {
		reader->recording = recording->sequel;
		reader->recording->source = recording->source;
		reader->nr_measurements = 0;
		rc = read_recording(reader);
		rc = rc ?: reader->recording->selection.mode != MODE_PROFILE;
	}
	if (rc > 0)
		return input_error(
			reader->input, reader->err,
			"more follows the end of the recording; keep each in a file of its own");
	return rc;
}

int recording_json_read(struct input *input, struct recording *recording,
			const struct counts_sink *sink, struct error *err)
{
	struct reader reader = { input, recording, sink, err, .offset = SIZE_MAX };
	int rc;

	/* Else the heap shrinks after each object, and the next one faults it back in. */
	mallopt(M_TOP_PAD, 2 << 20);
	rc = read_file(&reader);
	arena_free(&reader.objects);
	vec_free(&reader.list);
	return rc;
}

void counter_memo_free(struct counter_memo *memo)
{
	free(memo->text);
	recording_free(memo->holder);
}
