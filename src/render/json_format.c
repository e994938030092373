/* SPDX-License-Identifier: GPL-2.0-only */
/* --format=json: one document, or for intervals and long inputs an object a line. */
#include "render/escape.h"
#include "render/format.h"
#include "render/json_parts.h"
#include "render/rows.h"

/* Past this, further measurements make it a stream, so that memory stays bounded at both ends. */
#define MOST_HELD (2 << 20)
#define MOST_HELD_RUNS (32 << 20)

enum part { PART_COUNTS, PART_ROWS, PART_VERDICTS, NR_PARTS };

/* A measurement that waits until it is clear which of the two forms it goes into. */
struct held {
	char *parts[NR_PARTS];
};

struct json_state {
	VEC(struct held) held;
	size_t held_size;
	bool streaming;
	VEC(char *) messages; /* yet to be written */
	size_t counters_written, notes_written;
};

static void put_header(struct canvas *canvas, const struct recording *recording, const char *gap)
{
	struct recording ranked = *recording;

	if (!recording->source && recording->rank < 0)
		ranked.rank = canvas->rank;
	putc('{', canvas->text.file);
	json_header(canvas->text.file, &ranked, gap);
}

/* The counters, notes and messages that are new since the last call. */
static void put_additions(struct canvas *canvas, const struct recording *recording, const char *gap)
{
	struct json_state *state = canvas->state;
	FILE *out = canvas->text.file;

	if (state->counters_written < recording->counters.nr) {
		fprintf(out, "%s\"counters\":[%s", gap, gap + 1);
		json_counters(&(struct json_list){ out, gap, 0 }, recording,
			      state->counters_written);
		putc(']', out);
	}
	if (state->notes_written < recording->notes.nr) {
		fprintf(out, "%s\"notes\":[%s", gap, gap + 1);
		json_notes(&(struct json_list){ out, gap, 0 }, recording, state->notes_written);
		putc(']', out);
	}
	if (state->messages.nr) {
		struct json_list list = { out, gap, 0 };

		fprintf(out, "%s\"messages\":[%s", gap, gap + 1);
		vec_each(message, &state->messages) {
			json_quote(json_item(&list), *message);
			free(*message);
		}
		state->messages.nr = 0;
		putc(']', out);
	}
	state->counters_written = recording->counters.nr;
	state->notes_written = recording->notes.nr;
}

static void put_part(FILE *out, enum part part, const struct results *results, const char *gap)
{
	/* The mean of repeated runs has no counts of its own, and a document gives only its
	 * results. */
	if (part == PART_COUNTS && !results->nr_runs)
		json_counts(out, results->counts, gap);
	else if (part == PART_ROWS)
		json_rows(&(struct json_list){ out, gap, 0 }, results);
	else if (part == PART_VERDICTS)
		json_verdicts(&(struct json_list){ out, gap, 0 }, results);
}

static const char *const part_openings[NR_PARTS] = { ",", ",\"results\":[", "],\"verdicts\":[" };

static void put_line(struct canvas *canvas, const struct results *results)
{
	FILE *out = canvas->text.file;

	fprintf(out, "{\"type\":\"%s\"", results->nr_runs ? "mean" : "measurement");
	put_additions(canvas, results->recording, ",");
	for (enum part part = results->nr_runs ? PART_ROWS : PART_COUNTS; part < NR_PARTS; part++) {
		fputs(part_openings[part], out);
		put_part(out, part, results, ",");
	}
	fputs("]}\n", out);
}

static void hold(struct json_state *state, const struct results *results)
{
	struct held held;

	for (enum part part = 0; part < NR_PARTS; part++) {
		size_t size;
		FILE *file = memory_file(&held.parts[part], &size);

		if (part == PART_COUNTS || !results->counts->run || results->nr_runs)
			put_part(file, part, results, ",\n");
		fclose(file);
		state->held_size += size;
	}
	vec_add(&state->held, held);
}

static void drop_held(struct json_state *state)
{

	vec_each(held, &state->held)
		for (enum part part = 0; part < NR_PARTS; part++)
			free(held->parts[part]);
	vec_free(&state->held);
}

static void start_stream(struct canvas *canvas, const struct recording *recording)
{
	struct json_state *state = canvas->state;
	FILE *out = canvas->text.file;

	put_header(canvas, recording, ",");
	fputs(",\"type\":\"header\"", out);
	put_additions(canvas, recording, ",");
	fputs("}\n", out);
	vec_each(held, &state->held) {
		fputs("{\"type\":\"measurement\"", out);
		for (enum part part = 0; part < NR_PARTS; part++) {
			fputs(part_openings[part], out);
			for (const char *at = held->parts[part]; *at; at++)
				if (*at != '\n')
					putc_unlocked(*at, out);
		}
		fputs("]}\n", out);
	}
	drop_held(state);
	state->streaming = true;
}

static void show(struct canvas *canvas, const struct results *results)
{
	struct json_state *state = canvas->state;
	bool repeated = results->counts->run || results->nr_runs;

	if (!state->streaming &&
	    (results->recording->interval_s != 0 || results_are_interval(results) ||
	     state->held_size > (repeated ? MOST_HELD_RUNS : MOST_HELD)))
		start_stream(canvas, results->recording);
	if (state->streaming)
		put_line(canvas, results);
	else
		hold(state, results);
}

static void put_held(FILE *out, const struct json_state *state, enum part part, const char *name)
{
	struct json_list list = { out, ",\n", 0 };

	fprintf(out, ",\n\"%s\":[\n", name);
	vec_each(held, &state->held)
		if (*held->parts[part])
			fprintf(json_item(&list), part == PART_COUNTS ? "{%s}" : "%s",
				held->parts[part]);
	putc(']', out);
}

static void end(struct canvas *canvas, const struct recording *recording)
{
	const struct json_state *state = canvas->state;
	FILE *out = canvas->text.file;

	if (state->streaming) {
		fputs("{\"type\":\"end\"", out);
		put_additions(canvas, recording, ",");
	} else {
		put_header(canvas, recording, ",\n");
		put_additions(canvas, recording, ",\n");
		put_held(out, state, PART_COUNTS, "measurements");
		put_held(out, state, PART_ROWS, "results");
		put_held(out, state, PART_VERDICTS, "verdicts");
	}
	fputs("}\n", out);
}

static void remark(struct canvas *canvas, const char *message)
{
	struct json_state *state = canvas->state;

	vec_add(&state->messages, mem_strdup(message));
}

static void release(void *context)
{
	struct json_state *state = context;

	drop_held(state);
	vec_each(message, &state->messages)
		free(*message);
	vec_free(&state->messages);
}

const struct format format_json = {
	.name = "json",
	.state_size = sizeof(struct json_state),
	.shows_runs = true,
	.streams = true,
	.show = show,
	.end = end,
	.release = release,
	.remark = remark,
};
