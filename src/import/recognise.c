/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/recognise.h"

#include "import/recording_json.h"

/* How far past a line that could be counts to look for some that certainly are. */
#define MAX_LOOK_AHEAD ((size_t)1 << 20)
#define MAX_HEADING_LINES 200
#define MAX_SKIPPED_LINES 1000000
#define MAX_SKIPPED_BYTES ((size_t)128 << 20)
#define HEADING_WEIGHT 1000000

static enum evidence sniff_recording(char *line)
{
	const char *start = line + strspn(line, " \t");

	if (*start == '{' && !start[1 + strspn(start + 1, " \t")])
		return start == line ? EVIDENCE_WEAK : EVIDENCE_NONE;
	if (!strstr(line, "\"cpuperf-recording\""))
		return EVIDENCE_NONE;
	return *start == '{' ? EVIDENCE_STARTS : EVIDENCE_CONFIRMS;
}

const struct reader recording_reader = { sniff_recording, recording_json_read };

/* Of equal evidence, the earlier wins. A row of -x with tabs would pass for text too. */
static const struct reader *const readers[] = { &recording_reader, &perf_json_reader,
						&perf_csv_reader,  &perf_text_reader,
						&table_reader,	   &rocprof_reader };

struct search {
	struct input *input;
	bool marked;
	struct {
		size_t weight;
		size_t nr_others; /* lines since the first, but for blank ones */
		unsigned first_line;
	} clues[ARRAY_SIZE(readers)];
	VEC(char) copy;
};

static void note_clue(struct search *search, size_t index, enum evidence evidence)
{
	size_t *weight = &search->clues[index].weight;
	bool is_json = readers[index] == &recording_reader || readers[index] == &perf_json_reader;
	bool outweighs = evidence == EVIDENCE_HEADING && *weight < HEADING_WEIGHT;

	if (!search->clues[index].first_line || outweighs || evidence == EVIDENCE_STARTS ||
	    (evidence == EVIDENCE_WEAK && readers[index] == &recording_reader))
		search->clues[index].first_line = search->input->line;
	/* A brace alone proves nothing. */
	*weight += outweighs ? HEADING_WEIGHT : !is_json;
}

/* Returns the reader that this line makes certain, or -1. */
static long weigh_line(struct search *search)
{
	struct input *input = search->input;

	vec_reserve(&search->copy, input->length + 1);
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		enum evidence evidence =
			readers[i]->sniff(memcpy(search->copy.at, input->text, input->length + 1));

		search->clues[i].nr_others +=
			evidence == EVIDENCE_NONE && search->clues[i].first_line && input->length;
		if (evidence == EVIDENCE_NONE)
			continue;
		note_clue(search, i, evidence);
		if (!search->marked) {
			input_back(input);
			input_mark(input);
			input_next(input, &(struct error){ 0 });
			search->marked = true;
		}
		if (evidence >= EVIDENCE_CONFIRMS)
			return (long)i;
	}
	return -1;
}

static long likeliest(const struct search *search, size_t least_weight)
{
	long best = -1;

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		if (search->clues[i].weight >= least_weight &&
		    (best < 0 || search->clues[i].weight > search->clues[best].weight))
			best = (long)i;
	return best;
}

/* A table's header stands once enough follows it. Lesser clues are then of the workload's output.
 */
static long stop_looking_ahead(struct search *search)
{
	long best = likeliest(search, HEADING_WEIGHT);

	if (best >= 0 && (input_held(search->input) > MAX_LOOK_AHEAD ||
			  search->input->line > search->clues[best].first_line + MAX_HEADING_LINES))
		return best;
	if (input_held(search->input) > 16 * MAX_LOOK_AHEAD) {
		input_unmark(search->input);
		search->marked = false;
		memset(search->clues, 0, sizeof(search->clues));
	}
	return -1;
}

/* Any long text has a line or two that look like a row of a table. */
static bool is_chance(const struct search *search, long found)
{
	return readers[found] == &table_reader &&
	       search->clues[found].weight < search->clues[found].nr_others;
}

static int refuse_known_kind(const struct input *input, struct error *err)
{
	static const struct {
		const char *magic, *advice;
	} kinds[] = {
		{ "PERFILE2", "perf.data. If perf stat record wrote it, try: "
			      "perf stat report -i FILE 2>&1 | cpuperf report" },
		{ "\x1f\x8b", "compressed. Try: zcat FILE | cpuperf report" },
		{ "PK\3\4", "a workbook or an archive. Save the table as CSV." },
		{ "{\"format\":\"cpuperf-comparison\"",
		  "a comparison, which keeps no raw counts. To have them, save each command with "
		  "cpuperf stat -r N --save FILE, and compare those files." },
		{ "SQLite format 3", "a database. Run rocprofv3 with --output-format csv." },
		{ "dispatch[", "rocprof's text. Run rocprof with -o FILE.csv." },
		{ "\"Name\",\"Calls\",",
		  "rocprof's summary. Give the file that has a row for each dispatch." },
		{ "\177ELF", "a program. To measure it, use cpuperf stat or cpuperf topdown." },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (strncmp(input->text, kinds[i].magic, strlen(kinds[i].magic)) == 0)
			return error_set(err, -EINVAL, "%s is %s", input->name, kinds[i].advice);
	return 0;
}

static int refuse(const struct input *input, struct error *err)
{
	return error_set(
		err, -EINVAL,
		"%s %s. cpuperf reads its own recordings, perf stat's text, -x and -j "
		"(written to standard error: use perf stat -o FILE), name,value tables and "
		"rocprof's tables.",
		input->name, input->line ? "has no counts that cpuperf knows" : "is empty");
}

int recognise(struct input *input, const struct reader **reader, struct error *err)
{
	struct search search = { .input = input };
	size_t skipped = 0;
	long found = -1;
	int rc = 0;

	while (found < 0 && skipped < MAX_SKIPPED_BYTES && input->line < MAX_SKIPPED_LINES &&
	       (rc = input_next(input, err)) > 0) {
		if (input->line == 1 && refuse_known_kind(input, err) < 0)
			return -EINVAL;
		skipped += input->length;
		found = weigh_line(&search);
		if (found < 0 && search.marked)
			found = stop_looking_ahead(&search);
	}
	vec_free(&search.copy);
	if (rc < 0)
		return rc;
	if (found < 0 && rc > 0)
		return input_error(input, err, "no counts within the limit of %d lines or %zu MiB",
				   MAX_SKIPPED_LINES, MAX_SKIPPED_BYTES >> 20);
	if (found < 0)
		found = likeliest(&search, 1);
	if (found < 0 || is_chance(&search, found))
		return refuse(input, err);
	input_rewind(input);
	while (input->line + 1 < search.clues[found].first_line)
		input_next(input, err);
	*reader = readers[found];
	return 0;
}
