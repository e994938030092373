/* SPDX-License-Identifier: GPL-2.0-only */
#include <strings.h>
#include <unistd.h>

#include "analyze/ranks.h"
#include "catalog/cpu.h"
#include "cli/definitions.h"
#include "cli/present.h"
#include "import/import.h"
#include "import/recording_json.h"

#define MAX_PASSES 256

struct report_options {
	struct import_options import;
	struct definition_options definitions;
	struct output_options output;
};

#define FIELD(name) offsetof(struct import_options, name)

static const struct cli_option selection_options[] = {
	{ "cpu", 0, "NAME", option_text, FIELD(cpu), "the model that counted, such as raptorlake" },
	{ "core", 0, "TYPE", option_core, FIELD(core),
	  "only pcore or ecore; or the type of a table" },
	{ "level", 'l', "N|all", option_level, FIELD(level), "the deepest top-down level to show" },
	{ "node", 0, "NAME", option_text, FIELD(node), "show only this node and those below it" },
	{ NULL, 'M', "METRICS", option_joined, FIELD(metrics), "show these metrics or groups" },
	{ 0 },
};

static const struct option_set sets[] = {
	{ "What to show", selection_options, offsetof(struct report_options, import) },
	{ "Your own metrics", definition_option_table,
	  offsetof(struct report_options, definitions) },
	{ "Output", output_option_table, offsetof(struct report_options, output) },
	{ 0 },
};

struct report {
	const struct import_options *options;
	struct presenter *presenter;
	struct counts_sink sink;
	enum rank_detail detail;
	char **paths;
	size_t nr;
	struct input *inputs; /* the first is open */
	struct recording *recording; /* unless ranks are merged */
};

static int report_passes(struct report *report, struct error *err)
{
	size_t nr_open = 1;
	int rc = 0;

	if (report->nr > MAX_PASSES)
		return error_set(err, -E2BIG, "over the limit of %d pass files", MAX_PASSES);
	while (rc == 0 && nr_open < report->nr) {
		rc = input_open(&report->inputs[nr_open], report->paths[nr_open], err);
		nr_open += rc == 0;
	}
	if (rc == 0)
		rc = import_passes(report->inputs, report->nr, report->options, report->recording,
				   &report->sink, err);
	while (--nr_open)
		input_close(&report->inputs[nr_open]);
	return rc;
}

static int report_ranks(struct report *report, struct error *err)
{
	struct ranks *ranks = ranks_new();
	struct counts_sink sink = ranks_sink(ranks);
	const struct recording *last = NULL;
	struct counter_memo memo = { 0 };
	int rc = 0;

	for (size_t i = 0; i < report->nr && rc == 0; i++) {
		struct recording *recording = recording_new();

		recording->memo = &memo;
		rc = i ? import_file(report->paths[i], report->options, recording, &sink, err) :
			 import_input(report->inputs, report->options, recording, &sink, err);
		if (rc == 0)
			rc = ranks_add(ranks, recording, err);
		else
			recording_free(recording);
	}
	if (rc == 0)
		rc = ranks_finish(ranks, report->detail, &report->sink, &last, err);
	if (rc == 0)
		rc = presenter_finish(report->presenter, last, err);
	presenter_free(report->presenter);
	report->presenter = NULL;
	ranks_free(ranks);
	counter_memo_free(&memo);
	return rc;
}

static int report_files(struct report *report, struct error *err)
{
	bool are_passes = false;
	int rc = input_open(report->inputs, report->paths[0], err);

	if (rc < 0)
		return rc;
	if (report->nr == 1)
		rc = import_input(report->inputs, report->options, report->recording, &report->sink,
				  err);
	else if ((rc = import_is_pass(report->inputs, &are_passes, err)) == 0)
		rc = are_passes ? report_passes(report, err) : report_ranks(report, err);
	if (rc == 0 && report->presenter)
		rc = presenter_finish(report->presenter, report->recording, err);
	input_close(report->inputs);
	return rc;
}

static enum rank_detail detail_for(const struct output_options *output)
{
	const char *format = output->format ?: "text";

	if (!output->save && strcasecmp(format, "csv") == 0)
		return RANKS_ONE_BY_ONE;
	if (!output->save && strcasecmp(format, "text") == 0 && !output->all_nodes)
		return RANKS_OUTLIERS;
	return RANKS_TOGETHER;
}

static int run(void *context, int argc, char **argv, struct error *err)
{
	static char *standard_input[] = { "-" };
	struct report_options *options = context;
	struct report report = { .options = &options->import,
				 .paths = argc ? argv : standard_input,
				 .nr = argc ? (size_t)argc : 1 };
	definition_list definitions = { 0 };
	struct arena arena = { 0 };
	struct cpu cpu;
	int rc = options->import.cpu ? cpu_by_name(&cpu, options->import.cpu, err) : 0;

	if (!argc && isatty(STDIN_FILENO))
		return error_set(err, -EINVAL, "name a file of counts, or pipe one in");
	options->import.definitions = &definitions;
	report.detail = detail_for(&options->output);
	report.inputs = mem_alloc(MAX_PASSES, sizeof(struct input));
	report.recording = recording_new();
	report.recording->sequel = recording_new();
	if (rc == 0)
		rc = definitions_load(&options->definitions, &arena, &definitions, err);
	if (rc == 0)
		rc = presenter_new(&report.presenter, &options->output, false, err);
	if (rc == 0) {
		report.sink = presenter_sink(report.presenter);
		rc = report_files(&report, err);
	}
	presenter_free(report.presenter);
	recording_free(report.recording);
	free(report.inputs);
	vec_free(&definitions);
	arena_free(&arena);
	return rc;
}

const struct command command_report = {
	.name = "report",
	.summary = "Analyse saved counts: ours, perf stat's, a table's or rocprof's",
	.usage = "[OPTION...] [FILE...]",
	.epilogue = "Examples:\n"
		    "  cpuperf report run.json\n"
		    "  cpuperf report --cpu zen4 perf-stat.txt\n"
		    "  cpuperf report run.*.json                 merge the ranks of a job\n"
		    "  cpuperf report --metrics metrics.xml --section gfx908 pmc_*.csv\n",
	.sets = sets,
	.options_size = sizeof(struct report_options),
	.run = run,
};
