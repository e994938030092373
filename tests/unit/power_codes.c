// SPDX-License-Identifier: GPL-2.0-only
/* The expectations are from power9-pmu.c and isa207-common.c. */
#include "catalog/power.h"
#include "unit.h"

static const struct code_case {
	const char *what, *pvr;
	uint64_t code;
	const char *reason;
} code_cases[] = {
	{ "PM_FLOP_CMPL on DD2.1", "004e1201", 0x100f4, "DD2.1" },
	{ "PM_FLOP_CMPL on DD2.2", "004e1202", 0x100f4, NULL },
	{ "PM_DTLB_MISS_4K on DD2.2", "004e1202", 0x2c056, "DD2.2" },
	{ "the same on a scale-up chip", "004e2202", 0x2c056, NULL },
	{ "the same on DD2.0", "004e1200", 0x2c056, NULL },
	{ "the same on POWER10", "00800202", 0x2c056, NULL },
	{ "code 0 is not in a short list", "004e1201", 0, NULL },
	{ "PMC5's event", NULL, 0x500fa, NULL },
	{ "another on PMC5", NULL, 0x500f4, "PMC5" },
	{ "PMC7", NULL, 0x700f4, "PMC5" },
	{ "mem-loads", "004e1200", 0x34340401e0, NULL },
	{ "sample mode 3", "004e1200", 0x30401e0, "reserved" },
	{ "sample mode 12", "004e1200", 0xc0401e0, "reserved" },
	{ "threshold stop 15", "004e1200", 0xf000401e0, "threshold" },
};

TEST_ROWS(knows_the_codes_that_linux_refuses, code_cases)
{
	const struct code_case *c = &code_cases[_i];
	const char *reason = power_refusal(c->pvr, c->code);

	ck_assert_msg(c->reason ? reason && strstr(reason, c->reason) : !reason, "%s: %s", c->what,
		      reason ?: "accepted");
}
