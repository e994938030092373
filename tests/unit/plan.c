/* SPDX-License-Identifier: GPL-2.0-only */
#include "unit.h"

#include <stdio.h>

#include "model/bind.h"
#include "model/wanted.h"
#include "plan/plan.h"

struct planned {
	struct cpu cpu;
	struct demand *demand;
	struct plan *plan;
	struct plan_limits limits;
	struct error err;
};

static int try_plan(struct planned *planned, const char *cpu, struct selection selection,
		    unsigned threads_per_core, bool watchdog)
{
	const struct platform platform = { .threads_per_core = threads_per_core };
	int rc;

	*planned = (struct planned){ .limits = { .watchdog = watchdog, .per_task = true } };
	assert_ok(cpu_by_name(&planned->cpu, cpu, &planned->err), planned->err);
	rc = demand_new(&planned->demand, &planned->cpu, &platform, &selection, false,
			&planned->err);
	return rc < 0 ? rc :
			plan_new(&planned->plan, planned->demand, &planned->limits, &planned->err);
}

static void release(struct planned *planned)
{
	plan_free(planned->plan);
	demand_free(planned->demand);
}

static unsigned nr_turns(const struct plan *plan, enum core_type core)
{
	unsigned nr = 0;

	vec_each(group, &plan->groups)
		nr += group->kind == EVENT_CORE && group->core == core && !group->pinned;
	return nr;
}

/* An exhaustive search, unlike the planner's greedy one. */
static bool can_assign(const struct event *const *events, size_t nr, uint64_t available)
{
	for (int bit = 0; nr && bit < 63; bit++) {
		uint64_t taken = (events[0]->paired ? UINT64_C(3) : 1) << bit;

		if ((events[0]->counters >> bit & 1) && (available & taken) == taken &&
		    can_assign(events + 1, nr - 1, available & ~taken))
			return true;
	}
	return nr == 0;
}

static unsigned nr_register_values(const struct event *const *events, size_t nr,
				   enum extra_register which)
{
	unsigned values = 0;

	for (size_t i = 0; i < nr; i++) {
		bool is_new = events[i]->extra == which;

		for (size_t j = 0; j < i; j++)
			is_new &= events[j]->extra != which ||
				  events[j]->encoding.config1 != events[i]->encoding.config1;
		values += is_new;
	}
	return values;
}

static void check_x86_group(const struct planned *planned, const struct plan_group *group)
{
	const struct core *core = cpu_core(&planned->cpu, group->core);
	const struct event watchdog = { .counters = core->counters &
						    (GENERAL_COUNTERS | COUNTER_FIXED(1)) };
	const struct event *events[128];
	size_t nr = 0;

	vec_each(other, &planned->plan->groups) {
		if (other != group &&
		    !(other->pinned && other->core == group->core && other->pass == group->pass))
			continue;
		vec_each(member, &other->members) {
			if (member->copy_of < 0)
				events[nr++] = &member->event;
			if (member->event.counters >= COUNTER_METRIC(0))
				ck_assert_uint_eq(other->members.at[0].event.encoding.config,
						  0x400);
		}
	}
	if (planned->limits.watchdog)
		events[nr++] = &watchdog;
	ck_assert_msg(can_assign(events, nr, core->counters | ~GENERAL_COUNTERS),
		      "%s: the group of %s does not fit", planned->cpu.name,
		      group->members.at[0].event.name);
	ck_assert_uint_le(nr_register_values(events, nr, EXTRA_OFFCORE), 2);
	ck_assert_uint_le(nr_register_values(events, nr, EXTRA_FRONTEND), 1);
	ck_assert_uint_le(nr_register_values(events, nr, EXTRA_LDLAT), 1);
}

/* Every group fits, and every needed event is in one group, or in all of its core's. */
static void check_plan(const struct planned *planned)
{
	const struct demand *demand = planned->demand;
	unsigned *copies = mem_alloc(demand->items.nr, sizeof(unsigned));

	vec_each(group, &planned->plan->groups) {
		if (group->kind == EVENT_CORE && planned->cpu.cores[0].family != FAMILY_POWER)
			check_x86_group(planned, group);
		vec_each(member, &group->members)
			if (member->item >= 0)
				copies[member->item]++;
	}
	vec_each(member, &planned->plan->dropped)
		copies[member->item]++;
	vec_each(item, &demand->items) {
		unsigned nr = copies[item - demand->items.at];

		if (item->need <= NEED_FORMULA)
			ck_assert_msg(nr == 1 || (nr > 1 && (item->carry || demand->no_multiplex)),
				      "%s: %s is counted %u times", planned->cpu.name,
				      item->event.name, nr);
	}
	free(copies);
}

static unsigned nr_models(void)
{
	unsigned nr = 0;

	while (cpu_name_at(nr))
		nr++;
	return nr;
}

/* The names of all the metrics of a CPU, joined by commas. */
static char *all_metrics(const char *name, bool *has_tree)
{
	char *list = NULL;
	size_t size;
	FILE *out = open_memstream(&list, &size);
	struct model_set set;
	struct error err;
	struct cpu cpu;

	assert_ok(cpu_by_name(&cpu, name, &err), err);
	assert_ok(model_set_open(&set, &cpu, &(struct selection){ 0 }, &err), err);
	for (unsigned core = 0; core < set.nr; core++) {
		*has_tree |= model_depth(set.models[core]) > 0;
		for (size_t i = 0; i < model_size(set.models[core]); i++)
			fprintf(out, "%s,", model_metric(set.models[core], i)->def.name);
	}
	model_set_close(&set);
	fclose(out);
	return list;
}

TEST_TIMES(every_formula_of_every_model_parses_and_plans, nr_models())
{
	const char *cpu = cpu_name_at((unsigned)_i);
	bool has_tree = false;
	char *metrics = all_metrics(cpu, &has_tree);
	struct planned planned;

	assert_ok(try_plan(&planned, cpu, (struct selection){ .metrics = metrics }, 2, true),
		  planned.err);
	check_plan(&planned);
	release(&planned);
	free(metrics);
	if (!has_tree)
		return;
	assert_ok(try_plan(&planned, cpu,
			   (struct selection){ .mode = MODE_TOPDOWN, .level = LEVEL_ALL }, 1,
			   false),
		  planned.err);
	ck_assert_uint_gt(nr_turns(planned.plan, planned.cpu.cores[0].type), 0);
	check_plan(&planned);
	release(&planned);
}

/* An event of each kind of constraint. */
static const char *const intel_events[] = { "cycles",
					    "instructions",
					    "ref-cycles",
					    "branches",
					    "branch-misses",
					    "cache-misses",
					    "cycles:u",
					    "cpu_core/slots/",
					    "cpu_core/topdown-retiring/",
					    "cpu_core/topdown-mem-bound/u",
					    "INST_RETIRED.PREC_DIST",
					    "CPU_CLK_UNHALTED.REF_TSC",
					    "CPU_CLK_UNHALTED.REF_TSC:k",
					    "TOPDOWN.BAD_SPEC_SLOTS",
					    "TOPDOWN.BR_MISPREDICT_SLOTS",
					    "MEM_LOAD_RETIRED.L1_HIT",
					    "MEM_LOAD_RETIRED.L2_HIT",
					    "L2_RQSTS.MISS",
					    "IDQ.DSB_UOPS",
					    "IDQ.MITE_UOPS",
					    "UOPS_ISSUED.ANY",
					    "UOPS_EXECUTED.THREAD",
					    "FRONTEND_RETIRED.L1I_MISS",
					    "FRONTEND_RETIRED.L2_MISS",
					    "OCR.DEMAND_DATA_RD.DRAM",
					    "OCR.DEMAND_DATA_RD.L3_MISS",
					    "OCR.DEMAND_RFO.L3_MISS",
					    "TOPDOWN_BE_BOUND.ALL",
					    "TOPDOWN_FE_BOUND.ALL",
					    "page-faults",
					    NULL };
static const char *const amd_events[] = { "cycles",
					  "instructions",
					  "branches",
					  "branch-misses",
					  "cache-misses",
					  "instructions:u",
					  "ex_ret_ops",
					  "fp_ret_sse_avx_ops.all",
					  "fp_ret_sse_avx_ops.mac_flops",
					  "fp_ret_sse_avx_ops.div_flops",
					  "de_src_op_disp.all",
					  "ex_no_retire.not_complete",
					  "task-clock",
					  NULL };

TEST_TIMES(random_sets_give_valid_plans, 8)
{
	const char *const *names = _i % 2 ? amd_events : intel_events;
	unsigned seed = (unsigned)_i;
	size_t nr_names = 1;

	while (names[nr_names])
		nr_names++;
	for (int round = 0; round < 40; round++) {
		char list[2048] = "", *end = list;
		struct planned planned;

		for (int n = rand_r(&seed) % 30; n >= 0; n--)
			end = stpcpy(stpcpy(end, end == list ? "" : ","),
				     names[(size_t)rand_r(&seed) % nr_names]);
		assert_ok(try_plan(&planned, _i % 2 ? "zen4" : "raptorlake",
				   (struct selection){ .events = list, .no_multiplex = _i & 4 }, 1,
				   _i & 2),
			  planned.err);
		check_plan(&planned);
		release(&planned);
	}
}

static const struct {
	const char *cpu;
	struct selection selection;
	bool watchdog;
	unsigned most_groups;
} sizes[] = {
	{ "raptorlake", { .core = CORE_P }, true, 1 },
	{ "raptorlake", { .core = CORE_E }, true, 1 },
	{ "zen4", { .mode = MODE_STAT }, true, 1 },
	{ "skylake", { .mode = MODE_STAT }, true, 1 },
	{ "raptorlake", { .mode = MODE_TOPDOWN, .core = CORE_P }, true, 1 },
	{ "raptorlake", { .mode = MODE_TOPDOWN, .core = CORE_P, .level = 3 }, false, 7 },
	{ "raptorlake", { .mode = MODE_TOPDOWN, .core = CORE_P, .level = LEVEL_ALL }, false, 16 },
	{ "raptorlake", { .mode = MODE_TOPDOWN, .core = CORE_P, .node = "dram_bound" }, false, 1 },
	{ "raptorlake", { .mode = MODE_TOPDOWN, .core = CORE_E, .level = 1 }, true, 1 },
	{ "zen4", { .mode = MODE_TOPDOWN, .level = 1 }, false, 1 },
	{ "zen4", { .preset = "panel" }, false, 4 },
	/* Three events that each take two of six counters, and one that takes a seventh. */
	{ "zen4", { .events = "r103,r203,r403" }, false, 1 },
	{ "zen4", { .events = "r103,r203,r403,cycles" }, false, 2 },
};

TEST_ROWS(uses_few_groups, sizes)
{
	struct planned planned;
	unsigned nr;

	assert_ok(try_plan(&planned, sizes[_i].cpu, sizes[_i].selection, 1, sizes[_i].watchdog),
		  planned.err);
	check_plan(&planned);
	nr = nr_turns(planned.plan, sizes[_i].selection.core);
	ck_assert_msg(nr >= 1 && nr <= sizes[_i].most_groups, "%u groups", nr);
	release(&planned);
}

static const struct plan_group *group_with(const struct plan *plan, const char *name)
{
	vec_each(group, &plan->groups)
		vec_each(member, &group->members)
			if (strcasecmp(member->event.name, name) == 0)
				return group;
	ck_abort_msg("%s is not planned", name);
}

TEST(a_difference_stays_in_one_group)
{
	struct planned planned;

	assert_ok(try_plan(&planned, "raptorlake",
			   (struct selection){ .mode = MODE_TOPDOWN, .core = CORE_P, .level = 3 },
			   1, false),
		  planned.err);
	ck_assert_ptr_eq(group_with(planned.plan, "IDQ.DSB_CYCLES_ANY"),
			 group_with(planned.plan, "IDQ.DSB_CYCLES_OK"));
	ck_assert_ptr_eq(group_with(planned.plan, "MEMORY_ACTIVITY.STALLS_L1D_MISS"),
			 group_with(planned.plan, "MEMORY_ACTIVITY.STALLS_L2_MISS"));
	release(&planned);
}

TEST(braces_hold_or_are_refused)
{
	struct planned planned;

	assert_ok(try_plan(&planned, "zen4",
			   (struct selection){ .events = "r1,r2,r4,r5,r6,{r7,r8,r9}" }, 1, false),
		  planned.err);
	ck_assert_ptr_eq(group_with(planned.plan, "r7"), group_with(planned.plan, "r9"));
	release(&planned);
	ck_assert_int_lt(try_plan(&planned, "zen4",
				  (struct selection){ .events = "{r1,r2,r4,r5,r6,r7}" }, 1, true),
			 0);
	assert_contains(planned.err.text, "beside the NMI watchdog");
	release(&planned);
	assert_ok(try_plan(&planned, "zen4",
			   (struct selection){ .events = "{r1,r2,r4,r5,r6,r7}:W" }, 1, true),
		  planned.err);
	ck_assert_uint_eq(nr_turns(planned.plan, CORE_ANY), 2);
	release(&planned);
}
