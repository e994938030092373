/* SPDX-License-Identifier: GPL-2.0-only */
/* Codes are from Intel's and AMD's manuals, and counters from the kernel's constraint tables. */
#include <errno.h>
#include <inttypes.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "catalog/resolve.h"
#include "unit.h"

#define FIXED COUNTER_FIXED
#define USER_ONLY (EXCLUDE_KERNEL | EXCLUDE_HV)
#define KERNEL_ONLY (EXCLUDE_USER | EXCLUDE_HV)

struct found {
	struct cpu cpu;
	struct arena arena;
	event_list events;
	struct error err;
};

static int find(struct found *found, const char *model, enum core_type type, const char *list)
{
	*found = (struct found){ 0 };
	assert_ok(cpu_by_name(&found->cpu, model, &found->err), found->err);
	return resolve_list(&found->cpu, type ? cpu_core(&found->cpu, type) : NULL, list,
			    &found->arena, &found->events, &found->err);
}

static void release(struct found *found)
{
	vec_free(&found->events);
	arena_free(&found->arena);
}

#define P "raptorlake", CORE_P
#define E "raptorlake", CORE_E
#define ON(model) model, CORE_ANY

static const struct code_case {
	const char *model;
	enum core_type type;
	enum extra_register extra;
	const char *name;
	uint64_t config, config1, counters;
} code_cases[] = {
	{ P, EXTRA_NONE, "cycles", 0x3c, 0, 0xff | FIXED(1) },
	{ E, EXTRA_NONE, "CPU_CLK_UNHALTED.THREAD", 0x3c, 0, 0x3f | FIXED(1) },
	{ P, EXTRA_NONE, "inst_retired.any", 0xc0, 0, 0xff | FIXED(0) },
	{ P, EXTRA_NONE, "r5300c0", 0xc0, 0, 0xff | FIXED(0) },
	{ P, EXTRA_NONE, "cpu/instructions,cmask=1,inv/", 0x18000c0, 0, 0xff },
	{ E, EXTRA_NONE, "r0300", 0x300, 0, FIXED(2) },
	{ P, EXTRA_NONE, "ref-cycles", 0x13c, 0, 0xff | FIXED(2) },
	{ P, EXTRA_NONE, "TOPDOWN.SLOTS", 0x400, 0, FIXED(3) },
	{ P, EXTRA_NONE, "tma_slots", 0x400, 0, FIXED(3) },
	{ P, EXTRA_NONE, "cpu_core/topdown-mem-bound/", 0x8700, 0, COUNTER_METRIC(7) },
	{ E, EXTRA_NONE, "tma_memory_bound", 0x274, 0, 0x3f },
	{ E, EXTRA_NONE, "mem_load_retired.l2_miss", 0x10d1, 0, 0x3f },
	{ P, EXTRA_NONE, "mem_load_retired.l2_miss", 0x10d1, 0, 0xf },
	{ P, EXTRA_NONE, "TOPDOWN.BAD_SPEC_SLOTS", 0x4a4, 0, 0x1 },
	{ P, EXTRA_NONE, "machine_clears", 0x10401c3, 0, 0xff },
	{ P, EXTRA_NONE, "cpu_core/event=0xad,umask=0x10/", 0x10ad, 0, 0xff },
	{ P, EXTRA_NONE, "cpu/INT_MISC.UOP_DROPPING,cmask=0/", 0x10ad, 0, 0xff },
	{ P, EXTRA_FRONTEND, "UOPS_RETIRED.MS/cmask=1,edge/", 0x10404c2, 0x8, 0xff },
	{ P, EXTRA_OFFCORE, "cpu/r12b,offcore_rsp=0x10001/", 0x12a, 0x10001, 0xf },
	{ P, EXTRA_OFFCORE, "LLC-loads", 0x12a, 0x10001, 0xf },
	{ E, EXTRA_OFFCORE, "OCR:DEMAND_DATA_RD_ANY_RESPONSE", 0x1b7, 0x10001, 0x3f },
	{ P, EXTRA_LDLAT, "mem-loads", 0x1cd, 3, 0xff },
	{ P, EXTRA_NONE, "l1d-miss-read", 0xe124, 0, 0xf },
	{ E, EXTRA_NONE, "adl_grt::INST_RETIRED:ANY_P:u", 0xc0, 0, 0x3f | FIXED(0) },
	{ P, EXTRA_NONE, "UOPS_ISSUED:ANY:c=1:i:e", 0x18401ae, 0, 0xff },
	{ P, EXTRA_NONE, "MEM_LOAD_RETIRED:L1_MISS:FB_HIT", 0x48d1, 0, 0xf },
	{ P, EXTRA_NONE, "perf::PERF_COUNT_HW_BRANCH_MISSES", 0xc5, 0, 0xff },
	{ ON("skylake"), EXTRA_NONE, "CPU_CLK_UNHALTED.THREAD_ANY", 0x20003c, 0, 0xf | FIXED(1) },
	{ ON("haswell"), EXTRA_NONE, "L1D_PEND_MISS.PENDING", 0x148, 0, 0x4 },
	{ ON("icelake"), EXTRA_NONE, "r14a3", 0x14a3, 0, 0xff },
	{ ON("zen4"), EXTRA_NONE, "branch_misses", 0xc3, 0, 0x3f },
	{ ON("zen4"), EXTRA_NONE, "tma_backend_bound", 0x100001ea0, 0, 0x3f },
	{ ON("zen4"), EXTRA_NONE, "cpu/event=0x1a0,umask=1,cmask=6/", 0x1060001a0, 0, 0x3f },
	{ ON("zen4"), EXTRA_NONE, "fp_ret_sse_avx_ops.all", 0x1f03, 0, 0x15 },
	{ ON("zen5"), EXTRA_NONE, "amd.frontend_empty_cycles", 0x1080001a0, 0, 0x3f },
	{ ON("zen5"), EXTRA_NONE, "RETIRED_OPS", 0xc1, 0, 0x3f },
	{ ON("power9"), EXTRA_NONE, "PM_CMPLU_STALL", 0x1e054, 0, 0x1 },
	{ ON("power9"), EXTRA_NONE, "power9::PM_CYC", 0x1e, 0, 0xf },
	{ ON("power9"), EXTRA_NONE, "r600f4", 0x600f4, 0, 0x20 },
#ifdef __x86_64__ /* libpfm4 is built with the tables of one architecture */
	{ ON("zen4"), EXTRA_NONE, "RETIRED_OPS", 0xc1, 0, 0x3f },
	{ ON("zen4"), EXTRA_NONE, "amd64_fam19h_zen4::RETIRED_OPS:c=2:k", 0x20000c1, 0, 0x3f },
#endif
};

TEST_ROWS(gives_the_code_and_its_counters, code_cases)
{
	const struct code_case *c = &code_cases[_i];
	const struct event *event;
	struct found found;

	assert_ok(find(&found, c->model, c->type, c->name), found.err);
	ck_assert_uint_eq(found.events.nr, 1);
	event = found.events.at;
	ck_assert_msg(event->status == STATUS_OK && event->encoding.config == c->config &&
			      event->encoding.config1 == c->config1 &&
			      event->counters == c->counters && event->extra == c->extra,
		      "%s: got %#" PRIx64 "/%#" PRIx64 " on %#" PRIx64 ", register %d, status %d",
		      c->name, event->encoding.config, event->encoding.config1, event->counters,
		      event->extra, event->status);
	ck_assert(event->paired == (c->counters == 0x15));
	release(&found);
}

static const struct spelling_case {
	const char *list, *shown;
	unsigned exclude, precise;
} spelling_cases[] = {
	{ " Cycles ", "Cycles", 0, 0 },
	{ "cycles:u", "cycles:u", USER_ONLY, 0 },
	{ "cycles:uk", "cycles:uk", EXCLUDE_HV, 0 },
	{ "cycles:k:pp", "cycles:k:pp", KERNEL_ONLY, 2 },
	{ "cycles:HIP", "cycles:HIP", EXCLUDE_GUEST | EXCLUDE_IDLE, 3 },
	{ "cpu_core/cycles/u", "cycles:u", USER_ONLY, 0 },
	{ "cpu_core/cycles:k/", "cycles:k", KERNEL_ONLY, 0 },
	{ "cpu/event=0x3c/k", "cpu/event=0x3c/k", KERNEL_ONLY, 0 },
	{ "cpu/event=0x3c,name='a,b/c',period=9/", "a,b/c", 0, 0 },
	{ "cycles/name=mine/u", "mine", USER_ONLY, 0 },
	{ "{cycles:k}:u", "cycles:k", EXCLUDE_HV, 0 },
	{ "CPU_CLK_UNHALTED:THREAD_P:u", "CPU_CLK_UNHALTED:THREAD_P:u", USER_ONLY, 0 },
	{ "CPU_CLK_UNHALTED:k=1:THREAD_P", "CPU_CLK_UNHALTED:k=1:THREAD_P", KERNEL_ONLY, 0 },
	{ "CPU_CLK_UNHALTED:THREAD_P:k=0", "CPU_CLK_UNHALTED:THREAD_P:k=0", USER_ONLY, 0 },
};

TEST_ROWS(reads_modifiers_and_labels, spelling_cases)
{
	const struct spelling_case *c = &spelling_cases[_i];
	struct found found;

	assert_ok(find(&found, P, c->list), found.err);
	ck_assert_uint_eq(found.events.nr, 1);
	ck_assert_str_eq(found.events.at->name, c->shown);
	ck_assert_uint_eq(found.events.at->encoding.config, 0x3c);
	ck_assert_uint_eq(found.events.at->encoding.exclude, c->exclude);
	ck_assert_uint_eq(found.events.at->precise, c->precise);
	release(&found);
}

static const struct error_case {
	const char *model, *list, *message;
} error_cases[] = {
	{ "zen4", "cs,cycels", "Did you mean cycles" },
	{ "zen4", "cpu/ex_ret_opps/", "Did you mean ex_ret_ops" },
	{ "zen4", "topdown-retiring", "raptorlake has it, but zen4 does not" },
	{ "zen4", "cpu_atom/cycles/", "no cpu_atom PMU" },
	{ "raptorlake", "spr::INST_RETIRED:ANY_P", "unknown event" },
	{ "raptorlake", "RETIRED_OPS", "unknown event" },
	{ "zen4", "cycles:x", "'x' is not one of the modifiers" },
	{ "zen4", "cpu/event=0x76/z", "'z' is not one of the modifiers" },
	{ "zen4", "cpu/event=0x1000/", "does not fit its 12 bits" },
	{ "zen4", "cpu/event=0x76,cmask=-1/", "needs a decimal or 0x number" },
	{ "zen4", "cpu/event=0x76,umsk=1/", "Did you mean umask" },
	{ "zen4", "cpu/event=?/", "needs a value" },
	{ "zen4", "cpu/event=0x76", "closing '/'" },
	{ "zen4", "cpu//", "needs a name or terms" },
	{ "zen4", "r10000000000000000", "unknown event" },
	{ "zen4", "cs/config=1/", "takes no term" },
	{ "skylake", "cpu/LLC-loads,cmask=1/", "only the kernel knows its code" },
	{ "zen4", "", "event 1 of the list has no name" },
	{ "zen4", "cs,,cycles", "event 2 of the list has no name" },
	{ "zen4", "{cs,cycles", "lacks its '}'" },
	{ "zen4", "cs,cycles}", "closes no {group}" },
	{ "zen4", "{cs,{cycles}}", "cannot hold another" },
	{ "zen4", "{cs}u", "after a {group}" },
	{ "zen4", "cycles{cs}", "before a {group}" },
	{ "zen4", "mem:0x10:rx", "a breakpoint is" },
};

TEST_ROWS(says_what_is_wrong, error_cases)
{
	const struct error_case *c = &error_cases[_i];
	struct found found;

	ck_assert_msg(find(&found, c->model, CORE_ANY, c->list) < 0, "%s resolves", c->list);
	assert_contains(found.err.text, c->message);
	ck_assert_uint_eq(found.events.nr, 0);
	release(&found);
}

TEST(numbers_names_and_groups)
{
	static const int positions[] = { 0, 1, 1, 2, 3, 4 }, groups[] = { 0, 1, 1, 1, 0, 2 };
	struct found found;

	assert_ok(find(&found, ON("raptorlake"),
		       "cs,{cycles,slots}:W,mem:0x10/8:w,{cpu_atom/r1,edge/}"),
		  found.err);
	ck_assert_uint_eq(found.events.nr, ARRAY_SIZE(positions));
	for (size_t i = 0; i < found.events.nr; i++) {
		ck_assert_int_eq(found.events.at[i].position, positions[i]);
		ck_assert_int_eq(found.events.at[i].user_group, groups[i]);
		ck_assert(found.events.at[i].weak == (groups[i] == 1));
	}
	ck_assert_int_eq(found.events.at[3].core, CORE_P);
	ck_assert_uint_eq(found.events.at[4].bp_type, HW_BREAKPOINT_W);
	ck_assert_uint_eq(found.events.at[4].encoding.config2, 8);
	ck_assert_int_eq(found.events.at[5].core, CORE_E);
	release(&found);
}

TEST(opens_generic_names_as_generic_events)
{
	struct found found;

	assert_ok(find(&found, ON("zen4"), "instructions,dTLB-load-misses,task-clock,user_time:u"),
		  found.err);
	ck_assert_uint_eq(found.events.at[0].attr_type, PERF_TYPE_HARDWARE);
	ck_assert_uint_eq(found.events.at[0].attr_config, PERF_COUNT_HW_INSTRUCTIONS);
	ck_assert_uint_eq(found.events.at[1].attr_type, PERF_TYPE_HW_CACHE);
	ck_assert_uint_eq(found.events.at[1].attr_config, 0x10003);
	ck_assert_str_eq(found.events.at[2].unit, "msec");
	ck_assert_int_eq(found.events.at[3].kind, EVENT_TOOL);
	release(&found);
}

TEST(keeps_a_row_for_the_other_core_types_event)
{
	struct found found;

	assert_ok(find(&found, E, "uops_dispatched.port_0"), found.err);
	ck_assert_uint_eq(found.events.nr, 1);
	ck_assert_int_eq(found.events.at->status, STATUS_NOT_SUPPORTED);
	ck_assert_int_eq(resolve_name(&found.cpu, &found.cpu.cores[1], "uops_dispatched.port_0",
				      &found.arena, &found.events),
			 -ENOENT);
	release(&found);
}

TEST(tells_uncountable_events_apart)
{
	const struct event *at;
	struct found found;

	assert_ok(
		find(&found, "meteorlake", CORE_P,
		     "power/energy-pkg/,power/energy-ram/,power/ENERGY-PKG/,cpu_core/cycles/R,cycles"),
		found.err);
	at = found.events.at;
	ck_assert_int_eq(at[0].status, STATUS_NOT_SUPPORTED);
	ck_assert(at[0].encoding.config != at[1].encoding.config);
	ck_assert(at[0].encoding.config == at[2].encoding.config);
	ck_assert_int_eq(at[3].status, STATUS_NOT_SUPPORTED);
	ck_assert(at[3].encoding.config != at[4].encoding.config);
	release(&found);
}
