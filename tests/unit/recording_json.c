/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording, written and read back, and the reader on faulty ones. */
#include "import/recording_json.h"

#include <math.h>

#include "render/escape.h"
#include "render/format.h"
#include "unit.h"

struct taken {
	struct recording *recording;
	struct counts last;
	unsigned nr;
	struct error err;
};

static int keep(void *context, const struct recording *recording, const struct counts *counts,
		struct error *err)
{
	struct taken *taken = context;

	counts_free(&taken->last);
	counts_add(&taken->last, counts, recording);
	taken->last.time_s = counts->time_s;
	taken->last.run = counts->run;
	taken->nr++;
	return 0;
}

static int read_text(struct taken *taken, const char *text, size_t size)
{
	struct input input;
	int rc;

	*taken = (struct taken){ .recording = recording_new() };
	input_open_memory(&input, "r.json", text, size);
	rc = recording_json_read(&input, taken->recording, &(struct counts_sink){ keep, taken },
				 &taken->err);
	input_close(&input);
	return rc;
}

static void forget(struct taken *taken)
{
	counts_free(&taken->last);
	recording_free(taken->recording);
}

static char *write_text(const struct recording *recording, const struct counts *counts,
			unsigned times)
{
	char *text;
	size_t size;
	struct canvas canvas = { .text.file = memory_file(&text, &size),
				 .rank = -1,
				 .state = mem_alloc(1, format_json.state_size) };

	while (times--)
		format_json.show(&canvas,
				 &(struct results){ .recording = recording, .counts = counts });
	format_json.end(&canvas, recording);
	format_json.release(canvas.state);
	free(canvas.state);
	fclose(canvas.text.file);
	return text;
}

static struct recording *full_recording(void)
{
	struct recording *recording = recording_new();

	recording->platform =
		(struct platform){ "cpu", "id", "brand", "host", "6.12", true,	      true,
				   2,	  32,	24,	 3,	 4,	 2995200000.5 };
	recording->selection = (struct selection){ .mode = MODE_TOPDOWN,
						   .events = "e",
						   .metrics = "m",
						   .mentioned = "n",
						   .preset = "panel",
						   .node = "node",
						   .level = 3,
						   .detail = 2,
						   .core = CORE_E,
						   .each_core = true,
						   .exclude = 5,
						   .afterwards = true,
						   .no_multiplex = true,
						   .no_scale = true };
	vec_add(&recording->selection.definitions,
		(struct definition){ DEFINITION_HELPER, "a", "b", "c", "d", "e", "f", 0.1, "g", "h",
				     "i", "j", "k", "l", "m", 7 });
	recording_add_counter(recording, &(struct counter){ "a\"\n",
							    "pmu",
							    "Joules",
							    0x1p-32,
							    CORE_P,
							    1,
							    true,
							    true,
							    -1,
							    2,
							    3,
							    true,
							    { UINT64_MAX, 1, 2, 3 } });
	recording_add_counter(recording, &(struct counter){ .name = "plain" });
	vec_add(&recording->command, "./a b");
	vec_add(&recording->command, "");
	recording->target = "pid 1";
	recording->started = "2026-01-01T00:00:00Z";
	recording->rank = 0;
	recording->nr_runs = 5;
	recording->system_wide = recording->prescaled = recording->inflated = true;
	recording_note(recording, "a note");
	return recording;
}

static void assert_same_recording(const struct recording *a, const struct recording *b)
{
	const struct counter *x = a->counters.at, *y = b->counters.at;

	ck_assert_str_eq(x->name, y->name);
	ck_assert(x->scale == y->scale && x->group == y->group && x->pass == y->pass &&
		  x->instance == y->instance && x->hidden == y->hidden &&
		  x->is_clock == y->is_clock && x->core == y->core &&
		  x->encoding.config == y->encoding.config &&
		  x->encoding.exclude == y->encoding.exclude);
	ck_assert(a->platform.tsc_hz == b->platform.tsc_hz &&
		  a->platform.nr_packages == b->platform.nr_packages);
	ck_assert(a->selection.each_core == b->selection.each_core &&
		  a->selection.core == b->selection.core && b->selection.afterwards);
	ck_assert(a->selection.definitions.at->scale == b->selection.definitions.at->scale);
	ck_assert(a->rank == b->rank && a->inflated == b->inflated && a->nr_runs == b->nr_runs);
	ck_assert_str_eq(a->command.at[0], b->command.at[0]);
	ck_assert_str_eq(a->notes.at[0], b->notes.at[0]);
}

static const struct {
	long double count;
	double time_s;
} exact_cases[] = {
	{ 0, NAN },	      { UINT64_MAX, NAN }, { 9007199254740993.0L, 0.1 },
	{ 0.1, 1.000000001 }, { 12.5, NAN },	   { 1e17L + 0.5L, 1e17 },
	{ -3, 1e-12 },	      { 1e300, 2 },
};

TEST_ROWS(reads_back_exactly, exact_cases)
{
	struct recording *recording = full_recording();
	struct reading reading = { exact_cases[_i].count, 1e18, 1.0 / 3, STATUS_NOT_PERMITTED,
				   true };
	const struct reading *back;
	struct counts counts;
	struct taken taken;
	char *text, *again;

	counts_init(&counts);
	counts.time_s = exact_cases[_i].time_s;
	counts.run = 3;
	*scope_reading(counts_scope(&counts, "thread:1", "<name>"), 1) = reading;
	counts.scopes.at->nr_cpus = 4;
	text = write_text(recording, &counts, 1);
	assert_ok(read_text(&taken, text, strlen(text)), taken.err);
	assert_same_recording(recording, taken.recording);
	back = taken.last.scopes.at->readings.at;
	ck_assert(!back[0].present && back[1].count == reading.count &&
		  back[1].enabled_ns == reading.enabled_ns &&
		  back[1].running_ns == reading.running_ns && back[1].status == reading.status);
	again = write_text(taken.recording, &taken.last, 1);
	ck_assert_str_eq(again, text);
	free(again);
	free(text);
	forget(&taken);
	counts_free(&counts);
	recording_free(recording);
}

TEST(a_stream_cut_anywhere_gives_its_whole_intervals)
{
	struct recording *recording = full_recording();
	unsigned objects = 0;
	struct counts counts;
	char *text;

	counts_init(&counts);
	counts.time_s = 0.5;
	*scope_reading(counts_scope(&counts, "", NULL), 0) =
		(struct reading){ .count = 1234, .present = true };
	text = write_text(recording, &counts, 3);
	for (size_t size = 1; text[size]; size++) {
		struct taken taken;
		int rc = read_text(&taken, text, size);

		objects += text[size] == '\n';
		ck_assert_msg((rc == 0) == (objects > 1), "at %zu: %s", size, taken.err.text);
		if (rc == 0) {
			ck_assert_int_eq(taken.nr, objects < 5 ? objects - 1 : 3);
			ck_assert_int_eq(!!strstr(*vec_last(&taken.recording->notes), "cut off"),
					 objects < 5);
		}
		forget(&taken);
	}
	free(text);
	counts_free(&counts);
	recording_free(recording);
}

#define HEAD \
	"{\"format\":\"cpuperf-recording\",\"version\":1,\"platform\":{},\"selection\":{},\"counters\":[{\"name\":\"a\"}]"
#define WITH(readings) \
	HEAD ",\"measurements\":[{\"scopes\":[{\"scope\":\"\",\"readings\":[" readings "]}]}]}"

static const struct {
	const char *text, *message;
} faulty_cases[] = {
	{ "{\"a\":1}", "r.json:1: this JSON is not a recording" },
	{ "\n{\"format\":\"cpuperf-recording\",\"version\":2}",
	  "r.json:2: the recording is of format version 2" },
	{ HEAD ",\n\"rank\":\n}\n", "r.json:3: this is not valid JSON" },
	{ HEAD ",\n\"rank\":1,\n", "r.json:2: the recording is cut off" },
	{ HEAD ",\"rank\":\"x\"}", "\"rank\" of the recording must be a whole number" },
	{ HEAD "}", "no measurement" },
	{ WITH("[1,5,0,0]"), "none of the 1 counters" },
	{ WITH("[0,5,0,0],[0,6,0,0]"), "read twice" },
	{ WITH("[0,\"many\",0,0]"), "a reading must be" },
	{ WITH("[0,5,-1,0]"), "a reading must be" },
	{ WITH("[0,5,0,0,\"fine\"]"), "a reading must be" },
	{ WITH("") WITH(""), "more follows the end" },
	{ HEAD
	  ",\"type\":\"header\"}\n{\"type\":\"measurement\",\"scopes\":[]}\n{oops}\n{\"type\":\"end\"}\n",
	  "r.json:3: this is not valid" },
};

TEST_ROWS(names_the_fault, faulty_cases)
{
	struct taken taken;

	ck_assert_int_lt(read_text(&taken, faulty_cases[_i].text, strlen(faulty_cases[_i].text)),
			 0);
	assert_contains(taken.err.text, faulty_cases[_i].message);
	forget(&taken);
}
