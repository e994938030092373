/* SPDX-License-Identifier: GPL-2.0-only */
#include <math.h>
#include <unistd.h>

#include "cli/compare_runs.h"
#include "cli/definitions.h"
#include "cli/options.h"
#include "compare/recorded.h"
#include "render/compare.h"
#include "render/output.h"

#define EXIT_GATE 1
#define DEFAULT_LEVEL 2
#define DEFAULT_PRECISION 1
#define BUDGET_PER_SIDE_S 5

struct options {
	struct run_options runs;
	struct definition_options definitions;
	struct text_list gates;
	const char *warm_ups, *cores, *cpus;
	const char *format, *path, *save;
};

static int option_percent(void *field, const char *value, struct error *err)
{
	char *end;
	double percent = strtod(value, &end);

	if (end[*end == '%'] || !(percent > 0 && percent < 100))
		return error_set(err, -EINVAL, "'%s' is not a percentage, such as 1 or 0.5", value);
	*(double *)field = percent;
	return 0;
}

#define AT(member) offsetof(struct options, member)
#define SELECTION(member) AT(runs.trial.selection.member)

static const struct cli_option run_table[] = {
	{ "repeat", 'r', "N", option_positive, AT(runs.stopping.nr_rounds),
	  "run each exactly N times" },
	{ "precision", 0, "PERCENT", option_percent, AT(runs.stopping.precision),
	  "stop when the change in time is known this closely (default 1)" },
	{ "duration", 0, "SECONDS", option_seconds, AT(runs.stopping.budget_s),
	  "or after this long (default 5 for each command)" },
	{ "warmup", 0, "N", option_text, AT(warm_ups), "unmeasured runs of each (default 1)" },
	{ "pre", 0, "COMMAND", option_text, AT(runs.trial.pre), "run this before every run" },
	{ "show-output", 0, NULL, option_flag, AT(runs.trial.show_output),
	  "do not discard what the commands write" },
	{ "ignore-failure", 0, NULL, option_flag, AT(runs.trial.ignore_failure),
	  "accept any exit status" },
	{ "event", 'e', "EVENTS", option_joined, SELECTION(events),
	  "count these, not the default set" },
	{ "preset", 0, "NAME", option_text, SELECTION(preset), "count this set of events" },
	{ "no-multiplex", 0, NULL, option_flag, SELECTION(no_multiplex),
	  "make each run several, one for each group of events" },
	{ 0 },
};

static const struct cli_option figure_table[] = {
	{ "level", 'l', "N", option_level, SELECTION(level),
	  "top-down levels, or all (default 2)" },
	{ NULL, 'M', "METRICS", option_joined, SELECTION(metrics),
	  "these metrics or metric groups" },
	{ "core", 0, "TYPE", option_joined, AT(cores),
	  "pcore or ecore, for all or as a list; each compares the two" },
	{ "cpu", 0, "NAME", option_joined, AT(cpus), "the files' CPU, for all or as a list" },
	{ "fail-if", 0, "EXPR", option_texts, AT(gates),
	  "exit 1 on a significant change such as 'instructions > +2%'" },
	{ 0 },
};

static const struct cli_option output_table[] = {
	{ "format", 0, "FORMAT", option_text, AT(format),
	  "text (the default), markdown, html, csv or json" },
	{ "output", 'o', "FILE", option_text, AT(path), "write to FILE; - is standard output" },
	{ "save", 0, "FILE", option_text, AT(save),
	  "also write the JSON, with every run's values" },
	{ 0 },
};

static const char *const format_names[] = { "text", "markdown", "html", "csv", "json" };
static void (*const format_writers[])(struct compare_view *) = { compare_text, compare_markdown,
								 compare_html, compare_csv,
								 compare_json };

struct job {
	struct options *options;
	bool of_files;
	struct side sides[MAX_SIDES];
	const char *cpus[MAX_SIDES];
	size_t nr_sides;
	gate_list gates;
	int format;
	struct output *output, *save;
	struct arena arena;
};

static int classify(struct job *job, int argc, char **argv, struct error *err)
{
	if (argc == 0)
		return error_set(
			err, -EINVAL,
			"give two commands, each in quotes, or two files; see cpuperf compare --help");
	job->of_files = recorded_is_file(argv[0]);
	for (int i = 0; i < argc; i++) {
		if (!argv[i][strspn(argv[i], " \t\n")])
			return error_set(err, -EINVAL, "operand %d is empty", i + 1);
		if (recorded_is_file(argv[i]) != job->of_files)
			return error_set(
				err, -EINVAL,
				"'%s' is taken for a file of counts and '%s' for a command; give only one kind, and quote a command with its arguments",
				argv[job->of_files ? 0 : i], argv[job->of_files ? i : 0]);
	}
	return 0;
}

/* One item for each operand, from a list that has that many, or one for all, or is NULL. */
static int spread_list(struct job *job, const char *option, const char *list, const char **items,
		       size_t nr, struct error *err)
{
	char *rest = arena_strdup(&job->arena, list);
	size_t nr_given = 0;

	while (rest && nr_given < nr)
		items[nr_given++] = strsep(&rest, ",");
	if (rest || (nr_given > 1 && nr_given < nr))
		return error_set(err, -EINVAL,
				 "%s takes one value, or one for each of the %zu operands", option,
				 nr);
	for (size_t i = nr_given; i < nr; i++)
		items[i] = list;
	return 0;
}

static int add_sides(struct job *job, const char *label, const char *core, const char *cpu,
		     struct error *err)
{
	bool each = core && strcasecmp(core, "each") == 0;
	enum core_type first = each ? CORE_P : CORE_ANY;

	if (core && *core && !each && option_core(&first, core, err) < 0)
		return error_prefix(err, -EINVAL, "--core: ");
	for (enum core_type type = first; type <= (each ? CORE_E : first); type++) {
		if (job->nr_sides == MAX_SIDES)
			return error_set(err, -E2BIG, "a comparison has at most %d sides",
					 MAX_SIDES);
		job->cpus[job->nr_sides] = cpu && *cpu ? cpu : NULL;
		job->sides[job->nr_sides++] = (struct side){ .label = label, .only = type };
	}
	return 0;
}

static int choose_sides(struct job *job, int argc, char **argv, struct error *err)
{
	const struct options *options = job->options;
	const char **cores = arena_alloc(&job->arena, (size_t)argc, sizeof(*cores));
	const char **cpus = arena_alloc(&job->arena, (size_t)argc, sizeof(*cpus));
	int rc = spread_list(job, "--core", options->cores, cores, (size_t)argc, err) ?:
			 spread_list(job, "--cpu", options->cpus, cpus, (size_t)argc, err);

	for (int i = 0; rc == 0 && i < argc; i++)
		rc = add_sides(job, argv[i], cores[i], cpus[i], err);
	if (rc == 0 && job->nr_sides < 2)
		return error_set(err, -EINVAL,
				 "give a second command or file to compare with, or --core=each");
	return rc;
}

static int refuse_run_options(const struct options *options, struct error *err)
{
	const struct stopping *stopping = &options->runs.stopping;
	const struct trial_options *trial = &options->runs.trial;

	if (stopping->nr_rounds || stopping->precision || stopping->budget_s || options->warm_ups ||
	    trial->pre || trial->show_output || trial->ignore_failure || trial->selection.events ||
	    trial->selection.preset || trial->selection.no_multiplex)
		return error_set(
			err, -EINVAL,
			"the operands are files of counts, so the options for running commands do not apply; a command must be executable");
	return 0;
}

static int settle_run_options(struct options *options, size_t nr_sides, struct error *err)
{
	struct selection *selection = &options->runs.trial.selection;
	struct stopping *stopping = &options->runs.stopping;

	if (options->cpus)
		return error_set(err, -EINVAL,
				 "--cpu is for files; commands run on this machine's CPU");
	if (stopping->nr_rounds && (stopping->precision || stopping->budget_s))
		return error_set(
			err, -EINVAL,
			"-r fixes the number of runs; leave out --precision and --duration");
	if (stopping->nr_rounds > MOST_ROUNDS)
		return error_set(err, -EINVAL, "-r takes at most %d", MOST_ROUNDS);
	if (option_unsigned(&options->runs.nr_warm_ups, options->warm_ups ?: "1", err) < 0)
		return error_prefix(err, -EINVAL, "--warmup: ");
	stopping->precision = stopping->precision ?: DEFAULT_PRECISION;
	stopping->budget_s = stopping->budget_s ?: (double)(BUDGET_PER_SIDE_S * nr_sides);
	if (!selection->events && !selection->preset) {
		selection->preset = "default";
		selection->level = selection->level ?: DEFAULT_LEVEL;
	}
	return 0;
}

static int open_outputs(struct job *job, struct error *err)
{
	const struct options *options = job->options;
	int rc;

	job->format =
		kind_by_name(format_names, ARRAY_SIZE(format_names), options->format ?: "text");
	if (job->format < 0)
		return error_set(
			err, -EINVAL,
			"compare has no format '%s'; use text, markdown, html, csv or json",
			options->format);
	rc = options->path ? output_open(&job->output, options->path, false, err) :
			     output_open_fd(&job->output,
					    job->of_files ? STDOUT_FILENO : STDERR_FILENO, err);
	if (rc == 0 && options->save)
		rc = output_open(&job->save, options->save, false, err);
	if (rc == 0 && job->save && output_same_file(job->output, job->save))
		return error_set(err, -EINVAL, "--save and the results need different files");
	for (const struct side *side = job->sides; rc == 0 && side < job->sides + job->nr_sides;
	     side++)
		if (output_is_file(job->output, side->label) ||
		    (job->save && output_is_file(job->save, side->label)))
			return error_set(err, -EINVAL,
					 "%s is being compared; write to another file",
					 side->label);
	return rc;
}

static int prepare(struct job *job, int argc, char **argv, struct error *err)
{
	struct options *options = job->options;
	int rc = classify(job, argc, argv, err) ?: choose_sides(job, argc, argv, err);

	if (rc == 0)
		rc = job->of_files ? refuse_run_options(options, err) :
				     settle_run_options(options, job->nr_sides, err);
	for (size_t i = 0; rc == 0 && i < options->gates.nr; i++) {
		vec_add(&job->gates, (struct gate){ 0 });
		rc = gate_parse(vec_last(&job->gates), options->gates.at[i], &job->arena, err);
	}
	if (rc == 0)
		rc = definitions_load(&options->definitions, &job->arena,
				      &options->runs.trial.selection.definitions, err);
	return rc ?: open_outputs(job, err);
}

static int read_files(struct job *job, struct error *err)
{
	const struct selection *selection = &job->options->runs.trial.selection;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < job->nr_sides; i++)
		rc = recorded_read(
			&job->sides[i],
			&(struct import_options){ .cpu = job->cpus[i],
						  .core = job->sides[i].only,
						  .level = selection->level,
						  .metrics = selection->metrics,
						  .definitions = &selection->definitions },
			err);
	return rc;
}

static void say_notes(const struct job *job)
{
	struct strmap said = { .exact = true };

	for (const struct side *side = job->sides; side < job->sides + job->nr_sides; side++) {
		vec_each(note, &side->notes) {
			char *text = job->of_files ? mem_printf("%s: %s", side->label, *note) :
						     mem_strdup(*note);

			if (strmap_find(&said, text) < 0)
				cli_complain("%s", text);
			strmap_put(&said, text, 0);
			free(text);
		}
	}
	strmap_free(&said);
}

/* Returns EXIT_GATE, 0, or the first gate's error. */
static int judge(struct job *job, struct comparison *comparison, struct error *err)
{
	bool tripped = false;
	int rc = 0;

	vec_each(gate, &job->gates)
		rc = rc ?: gate_mark(gate, comparison, err);
	comparison_judge(comparison);
	vec_each(gate, &job->gates) {
		rc = rc ?: gate_check(gate, comparison, err);
		tripped |= gate->state == GATE_TRIPPED;
	}
	return rc ?: tripped ? EXIT_GATE : 0;
}

static int write_to(struct output *output, void (*write)(struct compare_view *),
		    struct compare_view *view, struct error *err)
{
	view->text = output_text(output);
	write(view);
	return output_commit(output, err);
}

/* Whatever goes wrong with a gate or an output, the runs are not lost to the other outputs. */
static int conclude(struct job *job, const char *stopped, struct error *err)
{
	struct comparison comparison;
	struct compare_view view = { .comparison = &comparison,
				     .gates = &job->gates,
				     .stopped = stopped };
	int status, saved = 0, written;

	say_notes(job);
	comparison_init(&comparison, job->sides, job->nr_sides, !job->of_files);
	status = judge(job, &comparison, err);
	if (job->save)
		saved = write_to(job->save, compare_json, &view, err);
	written = write_to(job->output, format_writers[job->format], &view, err);
	arena_free(&view.arena);
	comparison_free(&comparison);
	return written ?: saved ?: status;
}

/* A failed or interrupted run decides the exit status, but the rounds before it are shown. */
static int salvage(struct job *job, int status, struct error *err)
{
	size_t nr_rounds = job->sides->runs.nr;
	struct error stopped = *err;

	if (nr_rounds && conclude(job, stopped.text, err) < 0)
		cli_complain("%s", err->text);
	if (nr_rounds)
		cli_complain("%s; the results are of the %zu finished round%s", stopped.text,
			     nr_rounds, nr_rounds == 1 ? "" : "s");
	else
		cli_complain("%s", stopped.text);
	return status;
}

static int run(void *values, int argc, char **argv, struct error *err)
{
	struct job job = { .options = values };
	int rc = prepare(&job, argc, argv, err);

	if (rc == 0)
		rc = job.of_files ? read_files(&job, err) :
				    compare_runs(job.sides, job.nr_sides, &job.options->runs,
						 &job.gates, err);
	if (rc >= 0)
		rc = rc ? salvage(&job, rc, err) : conclude(&job, NULL, err);
	for (size_t i = 0; i < job.nr_sides; i++)
		side_free(&job.sides[i]);
	output_close(job.output);
	output_close(job.save);
	vec_free(&job.gates);
	vec_free(&job.options->runs.trial.selection.definitions);
	arena_free(&job.arena);
	return rc;
}

const struct command command_compare = {
	.name = "compare",
	.summary = "Say whether one command or recording is faster than another, and why",
	.usage = "[OPTIONS] 'COMMAND A' 'COMMAND B'... | FILE...",
	.epilogue =
		"Examples:\n"
		"  cpuperf compare './old input' './new input'\n"
		"  cpuperf compare --fail-if 'instructions > +2%' --format=markdown ./old ./new\n"
		"  cpuperf compare --core=each ./program\n"
		"  cpuperf compare before.json after.json\n",
	.sets = (const struct option_set[]){ { "Options", figure_table, 0 },
					     { "Running commands", run_table, 0 },
					     { "Your own metrics", definition_option_table,
					       AT(definitions) },
					     { "Output", output_table, 0 },
					     { 0 } },
	.options_size = sizeof(struct options),
	.run = run,
};
