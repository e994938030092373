// SPDX-License-Identifier: GPL-2.0-only
/* The POWER9 rows are what Linux 6.12's driver accepts and refuses on an emulated POWER9. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include "plan/power.h"
#include "unit.h"

static const struct group_case {
	enum { TASK, SYSTEM, ONE_SPARE } setting;
	const char *what, *cpu;
	const char *codes;
	const char *opened; /* CODE@PMC, in order; NULL if they cannot share a group */
} group_cases[] = {
	{ TASK, "one event a counter", "power9", "1e054 100f8", NULL },
	{ TASK, "free events fill the gaps", "power9", "4080 1e054 408c 30028",
	  "4080@2 1e054@1 408c@4 30028@3" },
	{ TASK, "four general counters", "power9", "4080 408c 408e 4084 4088", NULL },
	{ ONE_SPARE, "a spare counter", "power9", "4080 408c 408e 4084", NULL },
	{ TASK, "run events move to PMC5 and PMC6", "power9", "200f4 400fa", "600f4@6 500fa@5" },
	{ TASK, "a task's cycles ride free", "power9", "1e 2 1e054 2c012 30028 4d01a",
	  "600f4@6 500fa@5 1e054@1 2c012@2 30028@3 4d01a@4" },
	{ SYSTEM, "a CPU's cycles include idle time", "power9", "1e 2", "1e@1 2@2" },
	{ TASK, "run cycles keep PMC6", "power9", "1e 200f4", "1e@1 600f4@6" },
	{ TASK, "libpfm4's cycles and instructions", "power9", "1001e 10002", "1e@1 2@2" },
	{ TASK, "an alternative makes room", "power9", "200f2 2c012", "300f2@3 2c012@2" },
	{ TASK, "L2 event gets a partner", "power9", "16880", "46880@4 16880@1" },
	{ TASK, "PMC4's L2 event leads", "power9", "16880 600f4 46080", "46080@4 16880@1 600f4@6" },
	{ TASK, "the partner needs PMC4", "power9", "16880 4d01a", NULL },
	{ TASK, "an alternative leaves PMC4 to the partner", "power9", "400f0 16880",
	  "46880@4 3e054@3 16880@1" },
	{ TASK, "L2 selectors differ", "power9", "16880 46882", NULL },
	{ TASK, "the kernel's own search refuses this", "power9", "46080 16080 200f4 20036",
	  "46080@4 16080@1 600f4@6 20036@2" },
	{ TASK, "L1 qualifiers differ", "power9", "11c040 2c012", NULL },
	{ TASK, "PMC5 has no L1 qualifier", "power9", "11c040 500fa", "11c040@1 500fa@5" },
	{ TASK, "sample modes differ", "power9", "10132 1020132", NULL },
	{ TASK, "only marked events have a sample mode", "power9", "1e054 1020132",
	  "1e054@1 1020132@2" },
	{ TASK, "thresholds differ", "power9", "34340401e0 67340301ea", NULL },
	{ TASK, "POWER8 needs no partner", "power8", "17080", "17080@1" },
	{ TASK, "POWER8 has more alternatives", "power8", "4000a 4c042", "1e054@1 4c042@4" },
	{ TASK, "POWER10's L2 selects differ", "power10", "10000016080 20000026080", NULL },
	{ SYSTEM, "POWER10's cycles are run cycles", "power10", "1e", "600f4@6" },
};

static size_t parse_members(const char *codes, struct plan_member *members)
{
	size_t nr = 0;

	for (char *end; *codes; codes = end, nr++) {
		uint64_t code = strtoull(codes, &end, 16);

		members[nr] = (struct plan_member){ .item = (long)nr };
		members[nr].event.encoding.config = members[nr].event.attr_config = code;
		members[nr].event.attr_type = PERF_TYPE_RAW;
	}
	return nr;
}

TEST_ROWS(arranges_groups_as_the_kernel_needs, group_cases)
{
	const struct group_case *c = &group_cases[_i];
	const struct cpu cpu = { .name = c->cpu };
	const struct plan_limits limits = { .per_task = c->setting != SYSTEM,
					    .spare = { c->setting == ONE_SPARE } };
	struct plan_member members[POWER_MAX_MEMBERS];
	size_t nr = parse_members(c->codes, members);
	bool fits = power_arrange(&cpu, members, &nr, &limits);
	char opened[200] = "";

	ck_assert_msg(fits == !!c->opened, "%s: fits is %d", c->what, fits);
	for (size_t i = 0, used = 0; i < nr; i++)
		used += (size_t)snprintf(opened + used, sizeof(opened) - used, "%s%" PRIx64 "@%d",
					 i ? " " : "", members[i].event.attr_config,
					 members[i].slot + 1);
	ck_assert_msg(!fits || !strcmp(opened, c->opened), "%s: got %s", c->what, opened);
}

TEST(generic_event_on_a_free_counter_becomes_raw)
{
	const struct cpu cpu = { .name = "power9" };
	const struct plan_limits limits = { .per_task = true };
	struct plan_member
		members[POWER_MAX_MEMBERS] = { { .event = {
							 .encoding.config = 0x1e,
							 .attr_type = PERF_TYPE_HARDWARE,
							 .attr_config = PERF_COUNT_HW_CPU_CYCLES,
						 } } };
	size_t nr = 1;

	ck_assert(power_arrange(&cpu, members, &nr, &limits));
	ck_assert_uint_eq(members[0].event.attr_type, PERF_TYPE_RAW);
	ck_assert_uint_eq(members[0].event.attr_config, 0x600f4);
	ck_assert_uint_eq(members[0].event.encoding.config, 0x1e);
}
