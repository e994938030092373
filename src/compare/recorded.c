/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/recorded.h"

#include <math.h>
#include <sys/stat.h>

#include "analyze/analysis.h"

struct reader {
	struct side *side;
	struct analysis *analysis;
	unsigned run;
	struct counts whole, intervals; /* of that run: the total scope only */
};

bool recorded_is_file(const char *operand)
{
	static const char *const endings[] = { ".json", ".jsonl", ".csv", ".tsv", ".txt" };
	const char *ending = strrchr(operand, '.');
	bool is_data = ending && kind_by_name(endings, ARRAY_SIZE(endings), ending) >= 0;
	struct stat status;

	if (strcmp(operand, "-") == 0)
		return true;
	/* "wc data.csv" is a command, and so is "test" beside a directory of that name. */
	if (stat(operand, &status) < 0 || S_ISDIR(status.st_mode))
		return is_data && !strpbrk(operand, " \t<>");
	return is_data || !S_ISREG(status.st_mode) ||
	       !(status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH));
}

static int finish_run(struct reader *reader, const struct recording *recording, struct error *err)
{
	struct counts *counts = reader->whole.scopes.nr ? &reader->whole : &reader->intervals;
	struct results *results;
	int rc = 0;

	if (!counts->scopes.nr)
		return 0;
	if (!reader->analysis)
		rc = analysis_new(&reader->analysis, recording, err);
	if (rc == 0)
		rc = analysis_run(reader->analysis, counts, &results, err);
	if (rc == 0)
		side_add(reader->side, results);
	counts_free(&reader->whole);
	counts_free(&reader->intervals);
	return rc;
}

static int take(void *context, const struct recording *recording, const struct counts *counts,
		struct error *err)
{
	struct reader *reader = context;
	struct counts *sum = isnan(counts->time_s) ? &reader->whole : &reader->intervals;
	int rc = counts->run == reader->run ? 0 : finish_run(reader, recording, err);

	reader->run = counts->run;
	if (counts->scopes.nr && !*counts->scopes.at[0].name) {
		struct scope *total = counts_scope(sum, "", NULL);

		total->nr_cpus = counts->scopes.at[0].nr_cpus;
		scope_add(total, &counts->scopes.at[0], recording);
	}
	return rc;
}

int recorded_read(struct side *side, const struct import_options *options, struct error *err)
{
	struct recording *recording = recording_new();
	struct reader reader = { .side = side };
	int rc;

	counts_init(&reader.whole);
	counts_init(&reader.intervals);
	rc = import_file(side->label, options, recording, &(struct counts_sink){ take, &reader },
			 err);
	if (rc == 0)
		rc = finish_run(&reader, recording, err);
	if (rc == 0 && !side->runs.nr)
		rc = error_set(err, -EINVAL,
			       "%s has no total to compare; cpuperf report shows its parts",
			       side->label);
	counts_free(&reader.whole);
	counts_free(&reader.intervals);
	analysis_free(reader.analysis);
	recording_free(recording);
	return rc;
}
