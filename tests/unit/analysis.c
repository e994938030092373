/* SPDX-License-Identifier: GPL-2.0-only */
/* The analysis of made-up runs, whose true counts are known. */
#include "unit.h"

#include <math.h>

#include "analyze/analysis.h"
#include "analyze/finding.h"
#include "plan/plan.h"

#define GHZ 4
#define TURN_MS 4
#define MS 1e6

/* A stretch of a program, in shares of the slots. */
struct phase {
	double ms, retiring, bad, frontend, memory, core;
	enum core_type on;
};

struct run {
	struct cpu cpu;
	struct recording *recording;
	struct counts counts;
	struct analysis *analysis;
	struct results *results;
	struct error err;
};

/* Per cycle, on a core of `width` slots. What is not listed follows the cycles. */
static double rate_of(const char *name, const struct phase *p, double width)
{
	const struct {
		const char *name;
		double rate;
	} rates[] = {
		{ "cycles", 1 },
		{ "slots", width },
		{ "TOPDOWN.SLOTS", width },
		{ "instructions", width * p->retiring },
		{ "topdown-retiring", width * p->retiring },
		{ "topdown-bad-spec", width * p->bad },
		{ "topdown-fe-bound", width * p->frontend },
		{ "topdown-be-bound", width * (p->memory + p->core) },
		{ "topdown-mem-bound", width * p->memory },
		{ "topdown-br-mispredict", width * p->bad },
		{ "topdown-fetch-lat", width * p->frontend },
		{ "EXE_ACTIVITY.BOUND_ON_LOADS", 0.9 * p->memory },
		{ "MEMORY_ACTIVITY.STALLS_L1D_MISS", 0.8 * p->memory },
		{ "MEMORY_ACTIVITY.STALLS_L2_MISS", 0.7 * p->memory },
		{ "MEMORY_ACTIVITY.STALLS_L3_MISS", 0.6 * p->memory },
		{ "ex_ret_ops", width * p->retiring },
		{ "de_src_op_disp.all", width * (p->retiring + p->bad) },
		{ "de_no_dispatch_per_slot.no_ops_from_frontend", width * p->frontend },
		{ "de_no_dispatch_per_slot.backend_stalls", width * (p->memory + p->core) },
		{ "ex_no_retire.not_complete", p->memory + p->core },
		{ "ex_no_retire.load_not_complete", p->memory },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rates); i++)
		if (strcasecmp(rates[i].name, name) == 0)
			return rates[i].rate;
	return 1e-5;
}

static void play_millisecond(struct run *run, const struct plan *plan, const struct phase *phase,
			     unsigned turn)
{
	struct scope *total = counts_scope(&run->counts, "", NULL);
	unsigned nr_turns = 0, place = 0;

	vec_each(group, &plan->groups)
		nr_turns += group->kind == EVENT_CORE && !group->pinned && group->core == phase->on;
	vec_each(group, &plan->groups) {
		bool runs = group->kind == EVENT_CORE && group->core == phase->on &&
			    (group->pinned || plan->nr_passes > 1 ||
			     (nr_turns && place++ == turn % nr_turns));

		vec_each(member, &group->members) {
			struct reading *reading = scope_reading(total, member->counter);

			reading->present = true;
			reading->enabled_ns += MS;
			reading->running_ns += runs ? MS : 0;
			reading->count +=
				runs && phase->retiring > 0 ?
					rint(GHZ * MS * rate_of(member->event.name, phase, 6)) :
					0;
		}
	}
}

static void analyse(struct run *run)
{
	if (!run->analysis)
		assert_ok(analysis_new(&run->analysis, run->recording, &run->err), run->err);
	assert_ok(analysis_run(run->analysis, &run->counts, &run->results, &run->err), run->err);
}

static void start(struct run *run, const char *cpu, struct selection selection)
{
	*run = (struct run){ .recording = recording_new() };
	counts_init(&run->counts);
	assert_ok(cpu_by_name(&run->cpu, cpu, &run->err), run->err);
	run->recording->platform = (struct platform){ .cpu = cpu,
						      .threads_per_core = 1,
						      .hybrid = run->cpu.nr_cores > 1 };
	run->recording->selection = selection;
}

/* Plans the run's selection, and plays the phases, which end with one of 0 ms, on rotating groups.
 */
static void play_phases(struct run *run, const struct phase *phases)
{
	const struct recording *recording = run->recording;
	struct demand *demand;
	struct plan *plan;
	unsigned now = 0;

	assert_ok(demand_new(&demand, &run->cpu, &recording->platform, &recording->selection,
			     recording->system_wide, &run->err),
		  run->err);
	assert_ok(plan_new(&plan, demand, &(struct plan_limits){ .per_task = true }, &run->err),
		  run->err);
	plan_describe(plan, demand, run->recording);
	for (; phases->ms; phases++)
		for (unsigned i = 0; i < phases->ms; i++)
			play_millisecond(run, plan, phases, now++ / TURN_MS);
	plan_free(plan);
	demand_free(demand);
	analyse(run);
}

static void play(struct run *run, const char *cpu, struct selection selection,
		 const struct phase *phases)
{
	start(run, cpu, selection);
	vec_add(&run->recording->command, "program");
	play_phases(run, phases);
}

static void finish(struct run *run)
{
	analysis_free(run->analysis);
	counts_free(&run->counts);
	recording_free(run->recording);
}

static const struct row *find(const struct run *run, const char *name, enum core_type core)
{
	const struct section *section = &run->results->sections[0];

	for (size_t i = 0; i < section->nr_rows; i++)
		if (section->rows[i].core == core && strcasecmp(section->rows[i].name, name) == 0)
			return &section->rows[i];
	return NULL;
}

static const struct row *row(const struct run *run, const char *name, enum core_type core)
{
	const struct row *found = find(run, name, core);

	ck_assert_msg(found, "there is no row for %s", name);
	return found;
}

static const struct core_result *first_core(const struct run *run)
{
	return &run->results->sections[0].cores[0];
}

static bool warned(const struct run *run, const char *part)
{
	for (size_t i = 0; i < run->results->nr_warnings; i++)
		if (strstr(run->results->warnings[i], part))
			return true;
	return false;
}

#define STALLED 0.1, 0.02, 0.03, 0.8, 0.05
/* The CPU is idle, or in a privilege level that is not counted. */
#define UNSEEN 0, 0, 0, 0, 0
#define BUSY 0.7, 0.1, 0.1, 0.02, 0.08
#define assert_near(value, expected, tolerance) \
	ck_assert_double_eq_tol((double)(value), expected, tolerance)

/* 43% stalled, in phases that no rotation samples evenly: scaling by time is off by points. */
TEST(deep_nodes_follow_their_parent_not_the_time)
{
	static const struct phase phases[] = { { 13, STALLED, CORE_P },
					       { 40, BUSY, CORE_P },
					       { 30, STALLED, CORE_P },
					       { 17, BUSY, CORE_P },
					       { .ms = 0 } };
	const double memory = 0.43 * 80 + 0.57 * 2;
	struct run run;

	play(&run, "raptorlake",
	     (struct selection){ .mode = MODE_TOPDOWN, .level = 3, .core = CORE_P }, phases);
	assert_near(row(&run, "memory_bound", CORE_P)->value, memory, 1e-3);
	ck_assert_double_eq(row(&run, "memory_bound", CORE_P)->running, 100);
	assert_near(row(&run, "dram_bound", CORE_P)->value, 0.6 * memory, 0.01);
	ck_assert_int_eq(row(&run, "dram_bound", CORE_P)->status, STATUS_SCALED);
	ck_assert_double_gt(row(&run, "dram_bound", CORE_P)->error, 0);
	ck_assert_str_eq(first_core(&run)->bottleneck->name, "dram_bound");
	finish(&run);
}

TEST(zen_level_1_is_exact_and_level_2_within_its_error)
{
	static const struct phase phases[] = { { 130, STALLED, CORE_ANY },
					       { 401, BUSY, CORE_ANY },
					       { 300, STALLED, CORE_ANY },
					       { 169, BUSY, CORE_ANY },
					       { .ms = 0 } };
	const struct row *memory;
	struct run run;

	play(&run, "zen4", (struct selection){ .mode = MODE_TOPDOWN }, phases);
	assert_near(row(&run, "backend_bound", CORE_ANY)->value, 0.43 * 85 + 0.57 * 10, 1e-3);
	assert_near(row(&run, "bad_speculation", CORE_ANY)->value, 0.43 * 2 + 0.57 * 10, 0.01);
	memory = row(&run, "backend_bound_memory", CORE_ANY);
	assert_near(memory->value, 0.43 * 80 + 0.57 * 2, memory->error);
	ck_assert_double_lt(memory->error, 1);
	finish(&run);
}

TEST(a_bottleneck_whose_children_had_no_turn_suggests_passes)
{
	static const struct phase phases[] = { { 3, STALLED, CORE_ANY }, { .ms = 0 } };
	struct finding finding;
	struct run run;

	play(&run, "zen4", (struct selection){ .mode = MODE_TOPDOWN }, phases);
	finding = finding_describe(run.results, run.results->sections, first_core(&run),
				   &run.recording->arena);
	ck_assert_str_eq(finding.next[0], "cpuperf topdown -l 2 --no-multiplex program");
	finish(&run);
}

/* The uncounted part falls into the first group's turns. */
TEST(only_a_whole_tasks_cycles_are_taken_to_follow_the_time)
{
	static const struct phase phases[] = { { 4, UNSEEN, CORE_ANY },
					       { 44, BUSY, CORE_ANY },
					       { 4, UNSEEN, CORE_ANY },
					       { 44, BUSY, CORE_ANY },
					       { .ms = 0 } };
	struct run run;
	double error;

	play(&run, "zen4", (struct selection){ .mode = MODE_TOPDOWN, .exclude = EXCLUDE_USER },
	     phases);
	assert_near(row(&run, "backend_bound", CORE_ANY)->value, 10, 1e-3);
	assert_near(row(&run, "retiring", CORE_ANY)->value, 70, 1e-3);
	finish(&run);

	play(&run, "zen4", (struct selection){ .mode = MODE_TOPDOWN, .exclude = EXCLUDE_KERNEL },
	     phases);
	error = row(&run, "backend_bound", CORE_ANY)->error;
	*scope_reading(run.counts.scopes.at,
		       recording_tool_counter(run.recording, "system_time", "ns")) =
		(struct reading){ .count = 8 * MS, .present = true };
	analyse(&run);
	ck_assert_double_gt(row(&run, "backend_bound", CORE_ANY)->error, 3 * error);
	finish(&run);
}

TEST(a_burst_on_idle_cpus_is_as_uncertain_as_a_short_run)
{
	static const struct phase phases[] = {
		{ 6, BUSY, CORE_P }, { 6, STALLED, CORE_P }, { 180, UNSEEN, CORE_P }, { .ms = 0 }
	};
	unsigned withheld = 0;
	struct run run;

	start(&run, "raptorlake",
	      (struct selection){ .mode = MODE_TOPDOWN, .level = 3, .core = CORE_P });
	run.recording->system_wide = true;
	play_phases(&run, phases);
	for (size_t i = 0; i < run.results->sections[0].nr_rows; i++) {
		const struct row *each = &run.results->sections[0].rows[i];

		withheld += each->kind == ROW_NODE && each->status == STATUS_NOT_COUNTED;
		/* Every event has a rate, so a count of 0 comes from a group that saw no work. */
		ck_assert_msg(each->kind != ROW_COUNT || !(each->value == 0) ||
				      !strchr(each->name, '.'),
			      "%s", each->name);
	}
	ck_assert_uint_gt(withheld, 5);
	assert_near(row(&run, "memory_bound", CORE_P)->value, 41, 1e-3);
	ck_assert(warned(&run, "Measure for longer"));
	ck_assert(!warned(&run, "--no-multiplex"));
	finish(&run);
}

TEST(time_on_the_other_core_type_is_not_multiplexing)
{
	static const struct phase phases[] = { { 700, BUSY, CORE_P },
					       { 300, STALLED, CORE_E },
					       { .ms = 0 } };
	struct run run;

	play(&run, "raptorlake", (struct selection){ .preset = "panel" }, phases);
	assert_near(row(&run, "cycles", CORE_P)->value, 700 * GHZ * MS, 1);
	assert_near(row(&run, "cycles", CORE_E)->value, 300 * GHZ * MS, 1);
	assert_near(row(&run, "cycles", CORE_ANY)->value, 1000 * GHZ * MS, 1);
	assert_near(row(&run, "dtlb_load_misses.walk_completed", CORE_ANY)->value,
		    1e-5 * 1000 * GHZ * MS, 1);
	assert_near(row(&run, "ipc", CORE_P)->value, 4.2, 1e-6);
	assert_near(row(&run, "ipc", CORE_E)->value, 0.6, 1e-6);
	assert_near(row(&run, "frequency", CORE_E)->value, GHZ, 1e-6);
	assert_near(first_core(&run)->time_share, 0.7, 1e-9);
	ck_assert_ptr_null(find(&run, "ipc", CORE_ANY));
	ck_assert_ptr_null(find(&run, "tma_slots", CORE_ANY));
	finish(&run);
}

TEST(a_short_run_withholds_nodes_and_passes_give_them_all)
{
	static const struct phase phases[] = { { 3, STALLED, CORE_P }, { .ms = 0 } };
	struct selection selection = { .mode = MODE_TOPDOWN, .level = 3, .core = CORE_P };
	unsigned withheld = 0;
	struct run run;

	play(&run, "raptorlake", selection, phases);
	for (size_t i = 0; i < run.results->sections[0].nr_rows; i++) {
		const struct row *each = &run.results->sections[0].rows[i];

		withheld += each->kind == ROW_NODE && each->status == STATUS_NOT_COUNTED;
		ck_assert(!isnan(each->value) == (each->status < STATUS_NOT_COUNTED));
	}
	ck_assert_uint_gt(withheld, 10);
	assert_near(row(&run, "backend_bound", CORE_P)->value, 85, 1e-3);
	ck_assert(warned(&run, "--no-multiplex"));
	finish(&run);

	selection.no_multiplex = true;
	play(&run, "raptorlake", selection, phases);
	assert_near(row(&run, "dram_bound", CORE_P)->value, 48, 1e-3);
	ck_assert_int_eq(row(&run, "dram_bound", CORE_P)->status, STATUS_OK);
	ck_assert_uint_eq(run.results->nr_warnings, 0);

	vec_each(counter, &run.recording->counters)
		if (counter->pass == 1)
			run.counts.scopes.at[0]
				.readings.at[counter - run.recording->counters.at]
				.count *= 1.5;
	analyse(&run);
	ck_assert(warned(&run, "50.0% more instructions"));
	assert_near(row(&run, "dram_bound", CORE_P)->value, 48, 1e-3);
	finish(&run);
}

TEST(counters_that_stay_zero_are_withheld)
{
	static const struct phase phases[] = { { 50, BUSY, CORE_ANY }, { .ms = 0 } };
	struct run run;

	play(&run, "zen4", (struct selection){ .events = "cycles,branches" }, phases);
	vec_each(reading, &run.counts.scopes.at[0].readings)
		reading->count = 0;
	analyse(&run);
	ck_assert_int_eq(row(&run, "branches", CORE_ANY)->status, STATUS_NOT_COUNTED);
	ck_assert(warned(&run, "PMU is dead"));
	finish(&run);
}

struct entry {
	const char *name;
	double count, percent; /* of the run, if it was scaled */
};

/* As a file of another tool would give them, on Zen 4 with 1,000 cycles, or 6,000 slots. */
static void import(struct run *run, const struct entry *entries)
{
	start(run, "zen4", (struct selection){ .mode = MODE_IMPORT });
	run->recording->prescaled = true;
	for (int i = 0; entries[i].name; i++) {
		size_t counter = recording_add_counter(
			run->recording,
			&(struct counter){ .name = entries[i].name, .row = i, .group = -1 });

		*scope_reading(counts_scope(&run->counts, "", NULL), counter) =
			(struct reading){ entries[i].count, entries[i].percent ? 1e9 : 0,
					  entries[i].percent * 1e7, STATUS_OK, true };
	}
	analyse(run);
}

#define LEVEL1(retired, dispatched, frontend, backend, percent) \
	{ "cycles", 1000, 0 }, { "ex_ret_ops", retired, 0 }, \
		{ "de_src_op_disp.all", dispatched, 0 }, \
		{ "de_no_dispatch_per_slot.no_ops_from_frontend", frontend, percent }, \
		{ "de_no_dispatch_per_slot.backend_stalls", backend, percent }, \
	{ \
		"de_no_dispatch_per_slot.smt_contention", 0, 0 \
	}

static const struct {
	struct entry entries[10];
	enum verdict verdict;
	const char *bottleneck;
} verdicts[] = {
	{ { LEVEL1(3300, 3400, 600, 2000, 0) }, VERDICT_BOTTLENECK, "backend_bound" },
	{ { LEVEL1(5400, 5500, 200, 300, 0) }, VERDICT_BOTTLENECK, "retiring" },
	/* Only frontend_bound passes its threshold, but the back end loses more. */
	{ { LEVEL1(3600, 3900, 960, 1140, 0) }, VERDICT_BOTTLENECK, "backend_bound" },
	{ { LEVEL1(1000, 1100, 2400, 2500, 0) }, VERDICT_BOTTLENECK, "backend_bound" },
	{ { LEVEL1(1000, 1100, 2400, 2500, 20) }, VERDICT_TIE, "backend_bound" },
	{ { LEVEL1(3000, 3100, 3000, 4800, 0) }, VERDICT_SUSPECT, NULL },
	{ { LEVEL1(3300, 3400, 600, 2000, 0), { "instructions", 40000, 0 } },
	  VERDICT_SUSPECT,
	  NULL },
	{ { LEVEL1(0, 0, 0, 0, 0) }, VERDICT_SUSPECT, NULL },
	{ { LEVEL1(3300, 3400, 600, 2000, 0),
	    { "ex_no_retire.not_complete", 100, 0 },
	    { "ex_no_retire.load_not_complete", 90, 0 } },
	  VERDICT_BOTTLENECK,
	  "backend_bound_memory" },
	{ { LEVEL1(3300, 3400, 600, 2000, 0),
	    { "ex_no_retire.not_complete", 1, 0 },
	    { "ex_no_retire.load_not_complete", 400, 0 } },
	  VERDICT_BOTTLENECK,
	  "backend_bound" },
	{ { { "cycles", 1000, 0 }, { "ex_ret_ops", 1200, 0 } }, VERDICT_INCOMPLETE, NULL },
	{ { { "cycles:k", 1000, 0 }, { "ex_ret_ops:u", 1200, 0 } }, VERDICT_NONE, NULL },
};

TEST_ROWS(names_a_bottleneck_only_when_sure, verdicts)
{
	struct arena arena = { 0 };
	struct finding finding;
	struct run run;

	import(&run, verdicts[_i].entries);
	ck_assert_int_eq(first_core(&run)->verdict, verdicts[_i].verdict);
	ck_assert_pstr_eq(first_core(&run)->bottleneck ? first_core(&run)->bottleneck->name : NULL,
			  verdicts[_i].bottleneck);
	finding =
		finding_describe(run.results, &run.results->sections[0], first_core(&run), &arena);
	ck_assert((finding.summary != NULL) == (verdicts[_i].verdict != VERDICT_NONE));
	if (verdicts[_i].verdict == VERDICT_TIE)
		assert_contains(finding.summary,
				"backend_bound and frontend_bound are within their errors");
	arena_free(&arena);
	finish(&run);
}

static const char *const named_cpus[] = { "raptorlake", "zen4", "zen5" };

TEST_ROWS(every_node_to_level_3_has_advice, named_cpus)
{
	struct run run;

	start(&run, named_cpus[_i], (struct selection){ 0 });
	for (unsigned core = 0; core < run.cpu.nr_cores; core++) {
		struct model *model;

		assert_ok(model_new(&model, &run.cpu.cores[core], NULL, &run.err), run.err);
		model_load_advice(model);
		ck_assert_uint_ge(model_depth(model), 2);
		for (size_t i = 0; i < model_size(model); i++) {
			const struct metric *node = model_metric(model, i);

			if (node->level < 1 || node->level > 3)
				continue;
			ck_assert_msg(node->def.cause && node->def.remedy &&
					      strstr(node->def.file, ".advice"),
				      "%s", node->def.name);
			ck_assert_msg(!node->parent || node->def.remedy != node->parent->def.remedy,
				      "%s", node->def.name);
		}
		model_free(model);
	}
	finish(&run);
}
