/* SPDX-License-Identifier: GPL-2.0-only */
#include "analyze/finding.h"

#include "base/quote.h"

/* It needs a command to run again. */
#define NO_MULTIPLEX "--no-multiplex"
#define MOSTLY_WAITING 0.5
/* In a shorter run, starting the process is most of the wait. */
#define NOTICEABLE_S 0.02

static const struct row *find_row(const struct section *section, const char *name,
				  enum core_type core)
{
	for (const struct row *row = section->rows; row < section->rows + section->nr_rows; row++)
		if (row->kind == ROW_METRIC && strcmp(row->name, name) == 0 &&
		    (row->core == CORE_ANY || row->core == core))
			return row;
	return NULL;
}

/* The command line that runs a subcommand on the same program, or on the same CPUs. */
static const char *command_for(const struct results *results, const struct core_result *core,
			       const char *words, struct arena *arena)
{
	const struct recording *recording = results->recording;
	const char *workload = quote_words(arena, recording->command.at, recording->command.nr);
	const char *only = "";

	if (core->core->type != CORE_ANY &&
	    (recording->selection.core != CORE_ANY || !(core->time_share > 0.99) ||
	     recording->selection.each_core))
		only = arena_printf(arena, " --core=%s", core_type_names[core->core->type]);
	if (!recording->command.nr && (!recording->system_wide || strstr(words, NO_MULTIPLEX)))
		workload = "COMMAND";
	return arena_printf(arena, "cpuperf %s%s%s%s%s", words, only,
			    recording->system_wide ? " -a" : "",
			    *workload == '-' ? " -- " :
			    *workload	     ? " " :
					       "",
			    workload);
}

static bool has_unshown_children(const struct section *section, const struct core_result *core,
				 const struct row *node)
{
	size_t next = node->metric->index + 1;

	if (next == model_size(core->model) ||
	    model_metric(core->model, next)->parent != node->metric)
		return false;
	return node + 1 == section->rows + section->nr_rows ||
	       node[1].metric->parent != node->metric;
}

static bool has_uncounted_child(const struct section *section, const struct row *node)
{
	for (const struct row *row = node + 1; row < section->rows + section->nr_rows; row++)
		if (row->metric->parent == node->metric && row->status == STATUS_NOT_COUNTED)
			return true;
	return false;
}

static void suggest_next(struct finding *finding, const struct results *results,
			 const struct section *section, const struct core_result *core,
			 struct arena *arena)
{
	const struct row *node = core->bottleneck;
	const char *name = quote_words(arena, &node->name, 1);
	const char **next = finding->next;
	bool tied = core->verdict == VERDICT_TIE && node->status == STATUS_SCALED;

	if (!results->recording->selection.no_multiplex &&
	    (tied || has_uncounted_child(section, node)))
		*next++ = command_for(results, core,
				      arena_printf(arena, "topdown -l %u " NO_MULTIPLEX,
						   node->metric->level + !tied),
				      arena);
	else if (has_unshown_children(section, core, node))
		*next++ = command_for(results, core,
				      arena_printf(arena, "topdown -l %u", node->metric->level + 1),
				      arena);
	*next = command_for(results, core,
			    node->metric->def.sample ?
				    arena_printf(arena, "profile --node %s", name) :
				    "profile",
			    arena);
}

static struct finding describe_bottleneck(const struct results *results,
					  const struct section *section,
					  const struct core_result *core, struct arena *arena)
{
	const struct definition *def = &core->bottleneck->metric->def;
	struct finding finding;

	model_load_advice(core->model);
	finding = (struct finding){ .summary = def->about,
				    .cause = def->cause,
				    .remedy = def->remedy };
	if (!finding.summary)
		finding.summary = arena_printf(arena, "The largest loss is %s.", def->name);
	if (core->verdict == VERDICT_TIE)
		finding.summary = arena_printf(
			arena,
			"%s and %s are within their errors of each other, so either may be the bottleneck. If it is %s: %s",
			def->name, core->rival->name, def->name, finding.summary);
	suggest_next(&finding, results, section, core, arena);
	return finding;
}

/* Whether the machine or its permissions keep a node of level 1 from being counted. */
static bool lacks_level_1(const struct section *section, const struct core_result *core)
{
	for (const struct row *row = section->rows; row < section->rows + section->nr_rows; row++)
		if (row->kind == ROW_NODE && row->core == core->core->type &&
		    row->metric->level == 1 && row->status > STATUS_NOT_COUNTED)
			return true;
	return false;
}

static struct finding describe_verdict(const struct results *results, const struct section *section,
				       const struct core_result *core, struct arena *arena)
{
	bool imported = results->recording->selection.mode == MODE_IMPORT;

	switch (core->verdict) {
	case VERDICT_IDLE:
		return (struct finding){
			.summary = results->recording->system_wide ?
					   "These CPUs were idle, so there is no tree to show." :
					   "The program was idle, so there is no tree to show.",
			.next = { "cpuperf topdown -- COMMAND" },
		};
	case VERDICT_INCOMPLETE:
		if (lacks_level_1(section, core))
			return (struct finding){
				.summary =
					"No bottleneck is named: part of level 1 cannot be counted here.",
				.next = { "cpuperf doctor" }
			};
		if (results->recording->selection.node || results->recording->selection.metrics)
			return (struct finding){
				.summary =
					"This is only a part of the tree, so no bottleneck is named.",
				.next = { command_for(results, core, "topdown", arena) }
			};
		return (struct finding){
			.summary =
				"No bottleneck is named: a node that was not counted could be the largest.",
			.next = { command_for(results, core,
					      imported ? "topdown" : "topdown " NO_MULTIPLEX,
					      arena) },
		};
	case VERDICT_SUSPECT:
		return (struct finding){
			.summary = "No bottleneck is named: these counts are implausible.",
			.cause =
				imported ?
					"The counts may be from another CPU than the one given, or from different runs." :
					"A hypervisor or an emulator may not pass these events on, or the run was too uneven for its groups.",
			.next = { imported ? NULL : "cpuperf doctor" },
		};
	case VERDICT_BOTTLENECK:
	case VERDICT_TIE:
		return describe_bottleneck(results, section, core, arena);
	default:
		return (struct finding){ 0 };
	}
}

static const struct core_result *busiest(const struct section *section)
{
	const struct core_result *most = section->cores;

	for (const struct core_result *core = most; core < section->cores + section->nr_cores;
	     core++)
		if (core->time_share > most->time_share)
			most = core;
	return most;
}

struct finding finding_describe(const struct results *results, const struct section *section,
				const struct core_result *core, struct arena *arena)
{
	struct finding finding = describe_verdict(results, section, core, arena);
	const struct row *elapsed = find_row(section, "elapsed", core->core->type);
	const struct row *busy = find_row(section, "busy_cpus", core->core->type);

	if (busy && busy->value < MOSTLY_WAITING && elapsed && elapsed->value > NOTICEABLE_S &&
	    !results->recording->system_wide && core->ran && core == busiest(section))
		finding.summary = arena_printf(
			arena,
			"The program was on a CPU for only %.0Lf%% of the time, so look first at what it waits for.%s%s",
			100 * busy->value, finding.summary ? " While it runs: " : "",
			finding.summary ? finding.summary : "");
	return finding;
}
