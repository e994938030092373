/* SPDX-License-Identifier: GPL-2.0-only */
/* cpuperf plan: the groups that a measurement would open. */
#include <errno.h>

#include "base/quote.h"
#include "cli/definitions.h"
#include "cli/options.h"
#include "render/output.h"
#include "render/plan_view.h"

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_PERF };

static const char *const format_names[] = { "text", "csv", "json", "perf" };

struct plan_options {
	struct selection selection;
	struct definition_options definitions;
	const char *cpu, *path;
	enum format format;
	bool watchdog, system_wide;
};

static int set_format(void *field, const char *value, struct error *err)
{
	int format =
		value ? kind_by_name(format_names, ARRAY_SIZE(format_names), value) : FORMAT_PERF;

	if (format < 0)
		return error_set(err, -EINVAL,
				 "'%s' is not a format of plan: give text, csv, json or perf",
				 value);
	*(enum format *)field = (enum format)format;
	return 0;
}

#define AT(field) offsetof(struct plan_options, field)

static const struct cli_option options[] = {
	{ "cpu", 0, "NAME", option_text, AT(cpu), "plan for this model, not for this machine" },
	{ "level", 'l', "N|all", option_level, AT(selection.level),
	  "top-down levels; the default is 2" },
	{ "node", 0, "NAME", option_text, AT(selection.node), "only this subtree" },
	{ "event", 'e', "EVENTS", option_joined, AT(selection.events), "these events" },
	{ NULL, 'M', "METRICS", option_joined, AT(selection.metrics),
	  "these metrics and metric groups" },
	{ "preset", 0, "NAME", option_text, AT(selection.preset),
	  "a set of events: default or panel" },
	{ "core", 0, "pcore|ecore", option_core, AT(selection.core), "only this core type" },
	{ "no-multiplex", 0, NULL, option_flag, AT(selection.no_multiplex),
	  "one pass for each group" },
	{ "all-cpus", 'a', NULL, option_flag, AT(system_wide),
	  "for whole CPUs, not for a command" },
	{ "watchdog", 0, NULL, option_flag, AT(watchdog), "leave a counter to the NMI watchdog" },
	{ "format", 0, "FORMAT", set_format, AT(format), "text, csv, json or perf" },
	{ "perf", 0, NULL, set_format, AT(format),
	  "the equivalent perf stat command: --format=perf" },
	{ "output", 'o', "FILE", option_text, AT(path), "write there, not to standard output" },
	{ 0 },
};

/* Where this machine has no PMU, a plan for its model says more than a list of unsupported events.
 */
static int choose_cpu(const struct plan_options *values, struct machine **machine, struct cpu *cpu,
		      struct platform *platform, struct error *err)
{
	int rc;

	if (values->cpu)
		return cpu_by_name(cpu, values->cpu, err);
	rc = machine_new(machine, err);
	if (rc < 0)
		return rc;
	cpu_detect(cpu, *machine);
	*platform = *machine_platform(*machine);
	if (!cpu->cores[0].absent)
		return 0;
	if (!cpu->name)
		return error_set(
			err, -ENODEV,
			"this machine has no PMU and its model is unknown; name one with --cpu");
	return cpu_by_name(cpu, cpu->name, err);
}

static int show(const struct plan_options *values, const struct plan *plan,
		const struct demand *demand, const char *workload, struct error *err)
{
	struct output *output;
	struct text text;
	int rc = output_open(&output, values->path ? values->path : "-", false, err);

	if (rc < 0)
		return rc;
	text = output_text(output);
	if (values->format == FORMAT_TEXT)
		plan_view_text(&text, plan, demand->cpu);
	else if (values->format == FORMAT_CSV)
		plan_view_csv(text.file, plan, demand->cpu);
	else if (values->format == FORMAT_JSON)
		plan_view_json(text.file, plan, demand->cpu);
	else
		plan_view_perf(text.file, plan, demand, workload);
	rc = output_commit(output, err);
	output_close(output);
	return rc;
}

static int run(void *options_in, int argc, char **argv, struct error *err)
{
	struct plan_options *values = options_in;
	struct selection *selection = &values->selection;
	struct platform platform = { 0 };
	struct arena arena = { 0 };
	struct machine *machine = NULL;
	struct demand *demand = NULL;
	struct plan *plan = NULL;
	struct cpu cpu;
	int rc = definitions_load(&values->definitions, &arena, &selection->definitions, err);

	if (!selection->events && !selection->metrics && !selection->preset)
		selection->mode = values->definitions.files.nr + values->definitions.formulas.nr &&
						  !selection->level ?
					  MODE_STAT :
					  MODE_TOPDOWN;
	if (rc == 0)
		rc = choose_cpu(values, &machine, &cpu, &platform, err);
	if (rc == 0)
		rc = demand_new(&demand, &cpu, &platform, selection, values->system_wide, err);
	if (rc == 0)
		rc = plan_new(
			&plan, demand,
			&(struct plan_limits){ .watchdog = values->watchdog || platform.watchdog,
					       .per_task = !values->system_wide },
			err);
	if (rc == 0 && !plan->groups.nr && !plan->dropped.nr)
		rc = error_set(
			err, -ENOENT,
			"none of the events that this needs can be planned; uncore events need the machine that has them");
	if (rc == 0)
		rc = show(values, plan, demand,
			  arena_printf(&arena, "%s-- %s", values->system_wide ? "-a " : "",
				       argc ? quote_words(&arena, (const char *const *)argv,
							  (size_t)argc) :
					      "COMMAND"),
			  err);
	plan_free(plan);
	demand_free(demand);
	machine_free(machine);
	vec_free(&selection->definitions);
	arena_free(&arena);
	return rc;
}

const struct command command_plan = {
	.name = "plan",
	.summary = "Show the groups, counters and encodings of a measurement",
	.usage = "[--cpu NAME] [-l N | -e EVENTS | -M METRICS] [[--] COMMAND...]",
	.epilogue = "Nothing is run. A COMMAND only completes the line that --perf prints.\n\n"
		    "  cpuperf plan --cpu raptorlake --core=pcore -l 3\n"
		    "  cpuperf plan --cpu zen4 --perf -- ./bench\n",
	.sets =
		(const struct option_set[]){
			{ "Options", options, 0 },
			{ "Your own metrics", definition_option_table, AT(definitions) },
			{ 0 },
		},
	.options_size = sizeof(struct plan_options),
	.runs_command = true,
	.run = run,
};
