// SPDX-License-Identifier: GPL-2.0-only
/*
 * The rules are those of isa207_get_constraint() and power_check_constraints(). The kernel can
 * pick alternative codes itself, but then misjudges L2/L3 events, so it is never left to.
 */
#include "plan/power.h"

#include <limits.h>
#include <linux/perf_event.h>

#define BITS(low, high) ((UINT64_C(2) << (high)) - (UINT64_C(1) << (low)))

#define SELECTOR BITS(0, 7)
#define MARK BITS(8, 8)
#define RADIX_SCOPE BITS(9, 9)
#define PMC_SHIFT 16
#define PMC BITS(PMC_SHIFT, 19)
#define L1_QUALIFIER BITS(20, 21)
#define USES_L1_QUALIFIER BITS(22, 22)
#define SAMPLE_MODE BITS(24, 28)
#define THRESHOLD_SELECT BITS(29, 31)
#define THRESHOLD BITS(29, 49)
#define POWER10_THRESHOLD BITS(29, 39)
#define POWER10_L2L3_SELECT BITS(40, 44)

#define NR_GENERAL 4 /* PMC5 and PMC6 count one event each */
#define MAX_CODES 4

enum { POWER8 = 1, POWER9 = 2, POWER10 = 4, EVERY = POWER8 | POWER9 | POWER10 };

static const struct alternative {
	unsigned generations;
	uint32_t one, other;
	bool per_task; /* they differ only in idle time, which no task has */
} alternatives[] = {
	{ EVERY, 0x200f4, 0x600f4, false }, /* PM_RUN_CYC */
	{ EVERY, 0x400fa, 0x500fa, false }, /* PM_RUN_INST_CMPL */
	{ POWER8 | POWER9, 0x1e, 0x600f4, true }, /* PM_CYC */
	{ POWER8 | POWER9, 0x2, 0x500fa, true }, /* PM_INST_CMPL */
	{ POWER10, 0x1e, 0x600f4, false },
	{ POWER10, 0x2, 0x500fa, false },
	{ EVERY, 0x1001e, 0x1e, false }, /* libpfm4 pins both to PMC1 */
	{ EVERY, 0x10002, 0x2, false },
	{ POWER8 | POWER9, 0x20036, 0x40036, false }, /* PM_BR_2PATH */
	{ POWER8 | POWER9, 0x200f2, 0x300f2, false }, /* PM_INST_DISP */
	{ POWER8 | POWER9, 0x3e054, 0x400f0, false }, /* PM_LD_MISS_L1 */
	{ POWER8, 0x10134, 0x301e2, false }, /* PM_MRK_ST_CMPL */
	{ POWER8, 0x10138, 0x40138, false }, /* PM_BR_MRK_2PATH */
	{ POWER8, 0x18082, 0x3e05e, false }, /* PM_L3_CO_MEPF */
	{ POWER8, 0x1d14e, 0x401e8, false }, /* PM_MRK_DATA_FROM_L2MISS */
	{ POWER8, 0x1e054, 0x4000a, false }, /* PM_CMPLU_STALL */
	{ POWER8, 0x2013c, 0x3012e, false }, /* PM_MRK_FILT_MATCH */
};

/* One way to count a member. */
struct choice {
	uint64_t code;
	uint64_t shared; /* the bits that program a register of the whole PMU */
	uint64_t compare; /* POWER10's threshold, from config1 */
};

struct search {
	unsigned generation;
	unsigned nr_general; /* that may be used */
	size_t nr;
	struct choice choices[POWER_MAX_MEMBERS][MAX_CODES];
	unsigned nr_choices[POWER_MAX_MEMBERS];
	struct choice tried[POWER_MAX_MEMBERS], best[POWER_MAX_MEMBERS];
	unsigned best_cost;
};

static unsigned generation_of(const struct cpu *cpu)
{
	if (cpu->name && !strcmp(cpu->name, "power8"))
		return POWER8;
	return cpu->name && !strcmp(cpu->name, "power9") ? POWER9 : POWER10;
}

/* From 1; 0 is any of the general counters. */
static unsigned pmc_of(uint64_t code)
{
	return (code & PMC) >> PMC_SHIFT;
}

static unsigned unit_of(uint64_t code)
{
	return (code >> 12) & 0xf;
}

static bool is_l2l3(uint64_t code)
{
	return unit_of(code) >= 6 && unit_of(code) <= 9;
}

static uint64_t shared_bits(unsigned generation, uint64_t code)
{
	uint64_t bits = code & MARK ? SAMPLE_MODE : 0;

	if (pmc_of(code) > NR_GENERAL)
		return 0;
	if (generation == POWER8)
		return bits | THRESHOLD |
		       (!is_l2l3(code) && (code & USES_L1_QUALIFIER) ? L1_QUALIFIER : 0);
	if (!is_l2l3(code))
		bits |= L1_QUALIFIER;
	if (generation == POWER9)
		return bits | (is_l2l3(code) ? SELECTOR : 0) |
		       (code & THRESHOLD_SELECT ? THRESHOLD : 0);
	return bits | RADIX_SCOPE | (unit_of(code) == 6 ? POWER10_L2L3_SELECT : 0) |
	       (code & THRESHOLD_SELECT ? POWER10_THRESHOLD : 0);
}

static void add_choice(struct search *search, size_t member, uint64_t code, uint64_t config1)
{
	search->choices[member][search->nr_choices[member]++] = (struct choice){
		.code = code,
		.shared = shared_bits(search->generation, code),
		.compare = search->generation == POWER10 ? config1 : 0,
	};
}

static uint64_t own_code(const struct event *event)
{
	return event->encoding.config & CODE_UNKNOWN ? 0 : event->encoding.config;
}

static void list_choices(struct search *search, size_t member, const struct event *event,
			 bool per_task)
{
	uint64_t code = own_code(event);

	add_choice(search, member, code, event->encoding.config1);
	for (size_t i = 0; i < ARRAY_SIZE(alternatives); i++) {
		const struct alternative *pair = &alternatives[i];

		if ((pair->one == code || pair->other == code) &&
		    (pair->generations & search->generation) && (per_task || !pair->per_task))
			add_choice(search, member, pair->one == code ? pair->other : pair->one, 0);
	}
}

void power_adopt_code(const struct cpu *cpu, struct event *event, const struct event *other,
		      bool per_task)
{
	struct search search = { .generation = generation_of(cpu) };

	if (cpu->cores[0].family != FAMILY_POWER || event->kind != EVENT_CORE ||
	    event->status != STATUS_OK)
		return;
	list_choices(&search, 0, event, per_task);
	list_choices(&search, 1, other, per_task);
	for (unsigned i = 0; i < search.nr_choices[0]; i++)
		for (unsigned j = 0; j < search.nr_choices[1]; j++)
			if (search.choices[0][i].code == search.choices[1][j].code)
				event->encoding.config = other->encoding.config;
}

static bool clash(const struct choice *a, const struct choice *b)
{
	uint64_t shared = a->shared & b->shared;

	return (pmc_of(a->code) && pmc_of(a->code) == pmc_of(b->code)) ||
	       ((a->code ^ b->code) & shared) ||
	       ((shared & THRESHOLD_SELECT) && a->compare != b->compare);
}

/* On POWER9, the event on PMC4 selects the set of L2/L3 events that all counters see. */
static bool selects_l2l3(unsigned generation, uint64_t code)
{
	return generation == POWER9 && is_l2l3(code) && pmc_of(code) == NR_GENERAL;
}

/* The code of the event that these must have on PMC4 and lack, or 0. */
static uint64_t missing_partner(unsigned generation, const struct choice *choices, size_t nr)
{
	uint64_t partner = 0;

	for (size_t i = 0; generation == POWER9 && i < nr; i++) {
		if (selects_l2l3(generation, choices[i].code))
			return 0;
		if (is_l2l3(choices[i].code))
			partner = (choices[i].code & ~PMC) | NR_GENERAL << PMC_SHIFT;
	}
	return partner;
}

static bool has_room(const struct search *search)
{
	bool partner = missing_partner(search->generation, search->tried, search->nr);
	unsigned nr_general = partner;

	for (size_t i = 0; i < search->nr; i++) {
		unsigned pmc = pmc_of(search->tried[i].code);

		if (partner && pmc == NR_GENERAL)
			return false;
		nr_general += pmc <= NR_GENERAL;
	}
	return nr_general <= search->nr_general;
}

/* PMC5 and PMC6 are best, since nothing else can use them, then a code that any counter takes. */
static unsigned cost_of(uint64_t code)
{
	return pmc_of(code) > NR_GENERAL ? 0 : pmc_of(code) ? 3 : 2;
}

/* Of equally cheap choices the first is kept, and a member's own code comes first. */
static void choose(struct search *search, size_t member, unsigned cost)
{
	if (cost >= search->best_cost)
		return;
	if (member == search->nr) {
		if (has_room(search)) {
			memcpy(search->best, search->tried, sizeof(search->best));
			search->best_cost = cost;
		}
		return;
	}
	for (unsigned i = 0; i < search->nr_choices[member]; i++) {
		const struct choice *choice = &search->choices[member][i];
		size_t agreeing = 0;

		while (agreeing < member && !clash(choice, &search->tried[agreeing]))
			agreeing++;
		if (agreeing < member)
			continue;
		search->tried[member] = *choice;
		choose(search, member + 1, cost + cost_of(choice->code));
	}
}

static void set_code(struct event *event, uint64_t code)
{
	event->attr_type = PERF_TYPE_RAW;
	event->attr_config = code;
}

static struct plan_member partner_for(const struct event *like, uint64_t code)
{
	struct plan_member partner = {
		.event = {
			.name = "l2l3_partner",
			.pmu = like->pmu,
			.kind = EVENT_CORE,
			.source = SOURCE_RAW,
			.encoding = { .config = code, .exclude = like->encoding.exclude },
			.has_privilege = like->has_privilege,
			.counters = UINT64_C(1) << (NR_GENERAL - 1),
			.instance = like->instance,
		},
		.item = -1,
		.copy_of = -1,
		.slot = NR_GENERAL - 1,
	};

	set_code(&partner.event, code);
	return partner;
}

/* As isa207_compute_mmcr() does: an event that may use any counter gets the lowest free one. */
static void assign_slots(struct plan_member *members, const struct choice *choices, size_t nr,
			 unsigned taken)
{
	for (size_t i = 0; i < nr; i++)
		if (pmc_of(choices[i].code))
			taken |= 1u << (pmc_of(choices[i].code) - 1);
	for (size_t i = 0; i < nr; i++) {
		unsigned pmc = pmc_of(choices[i].code);

		members[i].slot = pmc ? (int)pmc - 1 : __builtin_ctz(~taken);
		taken |= 1u << members[i].slot;
	}
}

static void move_to_front(struct plan_member *members, size_t index)
{
	struct plan_member moved = members[index];

	memmove(members + 1, members, index * sizeof(*members));
	members[0] = moved;
}

static void apply(const struct search *search, struct plan_member *members, size_t *nr)
{
	uint64_t partner = missing_partner(search->generation, search->best, *nr);
	size_t leader = 0;

	assign_slots(members, search->best, *nr, partner ? 1u << (NR_GENERAL - 1) : 0);
	for (size_t i = 0; i < *nr; i++) {
		struct event *event = &members[i].event;
		uint64_t code = search->best[i].code;

		/* The kernel might give a generic event another of its codes. */
		if (!(event->encoding.config & CODE_UNKNOWN))
			set_code(event, code);
		if (selects_l2l3(search->generation, code))
			leader = i;
	}
	if (partner) {
		leader = (*nr)++;
		members[leader] = partner_for(&members[0].event, partner);
	}
	/* The kernel checks the group anew as each member is opened. */
	move_to_front(members, leader);
}

bool power_arrange(const struct cpu *cpu, struct plan_member members[POWER_MAX_MEMBERS], size_t *nr,
		   const struct plan_limits *limits)
{
	unsigned spare = limits->spare[CORE_ANY];
	struct search search = {
		.generation = generation_of(cpu),
		.nr_general = spare < NR_GENERAL ? NR_GENERAL - spare : 0,
		.nr = *nr,
		.best_cost = UINT_MAX,
	};

	if (!*nr || *nr > POWER_MAX_MEMBERS)
		return !*nr;
	for (size_t i = 0; i < *nr; i++)
		list_choices(&search, i, &members[i].event, limits->per_task);
	choose(&search, 0, 0);
	if (search.best_cost == UINT_MAX ||
	    (*nr == POWER_MAX_MEMBERS && missing_partner(search.generation, search.best, *nr)))
		return false;
	apply(&search, members, nr);
	return true;
}
