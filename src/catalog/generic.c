/* SPDX-License-Identifier: GPL-2.0-only */
#include "catalog/generic.h"

#include <ctype.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <strings.h>

#include "base/mem.h"

#define HARDWARE(id) "PERF_COUNT_HW_" #id, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) "PERF_COUNT_SW_" #id, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id
#define TOOL(number) "", GENERIC_TOOL, number

/* Names are separated by spaces. */
static const struct symbol {
	const char *names, *constant;
	uint32_t type, config;
	const char *unit, *brief;
} symbols[] = {
	{ "cycles cpu-cycles", HARDWARE(CPU_CYCLES), NULL, "Core cycles" },
	{ "instructions", HARDWARE(INSTRUCTIONS), NULL, "Instructions retired" },
	{ "branches branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), NULL, "Branches retired" },
	{ "branch-misses", HARDWARE(BRANCH_MISSES), NULL, "Mispredicted branches" },
	{ "cache-references", HARDWARE(CACHE_REFERENCES), NULL,
	  "Accesses to the last-level cache on Intel, the L2 on AMD, the L1 on POWER" },
	{ "cache-misses", HARDWARE(CACHE_MISSES), NULL, "Misses of the cache of cache-references" },
	{ "ref-cycles", HARDWARE(REF_CPU_CYCLES), NULL, "Cycles at the nominal frequency" },
	{ "bus-cycles", HARDWARE(BUS_CYCLES), NULL, "Cycles of the reference clock" },
	{ "stalled-cycles-frontend idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND), NULL,
	  "Cycles in which the front end delivered nothing" },
	{ "stalled-cycles-backend idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND), NULL,
	  "Cycles in which the back end was stalled" },
	{ "task-clock", SOFTWARE(TASK_CLOCK), "msec", "Time that the tasks spent on a CPU" },
	{ "cpu-clock", SOFTWARE(CPU_CLOCK), "msec", "Time by each CPU's own clock" },
	{ "page-faults faults", SOFTWARE(PAGE_FAULTS), NULL, "Page faults" },
	{ "minor-faults", SOFTWARE(PAGE_FAULTS_MIN), NULL, "Page faults that needed no I/O" },
	{ "major-faults", SOFTWARE(PAGE_FAULTS_MAJ), NULL, "Page faults that waited for I/O" },
	{ "context-switches cs", SOFTWARE(CONTEXT_SWITCHES), NULL, "Context switches" },
	{ "cpu-migrations migrations", SOFTWARE(CPU_MIGRATIONS), NULL, "Moves to another CPU" },
	{ "cgroup-switches", SOFTWARE(CGROUP_SWITCHES), NULL, "Switches to another cgroup's task" },
	{ "alignment-faults", SOFTWARE(ALIGNMENT_FAULTS), NULL,
	  "Unaligned accesses that the kernel completed" },
	{ "emulation-faults", SOFTWARE(EMULATION_FAULTS), NULL,
	  "Instructions that the kernel emulated" },
	{ "dummy", SOFTWARE(DUMMY), NULL, "Counts nothing" },
	{ "bpf-output", SOFTWARE(BPF_OUTPUT), NULL, "Carries a BPF program's output" },
	{ "duration_time", TOOL(1), "ns", "Elapsed time" },
	{ "user_time", TOOL(2), "ns", "CPU time in user mode" },
	{ "system_time", TOOL(3), "ns", "CPU time in the kernel" },
	{ "idle_time", TOOL(4), "ns", "Time that the CPUs were idle, when counting system-wide" },
	{ "wait_time", TOOL(5), "ns", "Time that the tasks waited for a CPU" },
	{ "blocked_time", TOOL(6), "ns", "Time that the tasks slept or waited for I/O" },
	{ "max_rss", TOOL(7), "bytes", "Peak resident memory of the largest process" },
	{ "calls", TOOL(8), NULL, "Times that a region was entered" },
	{ "samples", TOOL(9), NULL, "Samples that a profile took" },
	{ "lost_samples", TOOL(10), NULL, "Samples that a profile lost" },
};

#define LOAD (1 << PERF_COUNT_HW_CACHE_OP_READ)
#define STORE (1 << PERF_COUNT_HW_CACHE_OP_WRITE)
#define PREFETCH (1 << PERF_COUNT_HW_CACHE_OP_PREFETCH)

/* In the order of the kernel's numbers. */
static const struct cache {
	const char *names;
	unsigned operations;
} caches[] = {
	{ "L1-dcache L1-data l1-d l1d", LOAD | STORE | PREFETCH },
	{ "L1-icache L1-instruction l1-i l1i", LOAD | PREFETCH },
	{ "LLC L2", LOAD | STORE | PREFETCH },
	{ "dTLB d-tlb Data-TLB", LOAD | STORE | PREFETCH },
	{ "iTLB i-tlb Instruction-TLB", LOAD },
	{ "branch branches bpu btb bpc", LOAD },
	{ "node", LOAD | STORE | PREFETCH },
};
static const char *const operations[] = { "load loads read", "store stores write",
					  "prefetch prefetches speculative-read speculative-load" };
static const char *const results[] = { "refs Reference ops access", "misses miss" };

static int folded(char c)
{
	return c == '_' ? '-' : tolower((unsigned char)c);
}

static bool has_name(const char *names, const char *name)
{
	while (*names) {
		size_t length = strcspn(names, " "), same = 0;

		while (same < length && folded(names[same]) == folded(name[same]))
			same++;
		if (same == length && !name[length])
			return true;
		names += length + (names[length] == ' ');
	}
	return false;
}

static void from_symbol(const struct symbol *symbol, struct generic *generic)
{
	bool is_clock = symbol->type == PERF_TYPE_SOFTWARE && symbol->unit;

	*generic = (struct generic){ .type = symbol->type,
				     .config = symbol->config,
				     .unit = symbol->unit,
				     .scale = is_clock ? 1e-6 : 0,
				     .brief = symbol->brief };
	memcpy(generic->name, symbol->names, strcspn(symbol->names, " "));
}

static bool from_cache(unsigned cache, unsigned operation, bool miss, struct generic *generic)
{
	const char *names = caches[cache].names, *verbs = operations[operation];
	const char *plural = 1 << operation == PREFETCH ? "es" : "s";

	*generic = (struct generic){
		.type = PERF_TYPE_HW_CACHE,
		.config = cache | operation << 8 | (unsigned)miss << 16,
		.brief = "One of perf's cache events, whose meaning the kernel picks for each CPU",
	};
	snprintf(generic->name, sizeof(generic->name), "%.*s-%.*s%s", (int)strcspn(names, " "),
		 names, (int)strcspn(verbs, " "), verbs, miss ? "-misses" : plural);
	return caches[cache].operations & 1U << operation;
}

/* If the text goes on with one of the names, moves past that and the '-' after it. */
static bool take_word(const char **text, const char *names)
{
	while (*names) {
		size_t length = strcspn(names, " ");
		const char *after = strncasecmp(*text, names, length) == 0 ? *text + length : NULL;

		if (after && (!*after || (*after == '-' && after[1]))) {
			*text = after + (*after == '-');
			return true;
		}
		names += length + (names[length] == ' ');
	}
	return false;
}

static int take_choice(const char **text, const char *const *choices, int nr)
{
	while (--nr >= 0 && !take_word(text, choices[nr]))
		;
	return nr;
}

/* CACHE[-OPERATION][-RESULT], the last two in either order; loads and accesses by default. */
static bool find_cache(const char *name, struct generic *generic)
{
	unsigned cache = 0;
	int operation, result;

	while (!take_word(&name, caches[cache].names))
		if (++cache == ARRAY_SIZE(caches))
			return false;
	operation = take_choice(&name, operations, ARRAY_SIZE(operations));
	result = take_choice(&name, results, ARRAY_SIZE(results));
	if (operation < 0)
		operation = take_choice(&name, operations, ARRAY_SIZE(operations));
	return !*name && from_cache(cache, operation < 0 ? 0 : operation, result > 0, generic);
}

bool generic_find(const char *name, struct generic *generic)
{
	for (const struct symbol *symbol = symbols; symbol < symbols + ARRAY_SIZE(symbols);
	     symbol++)
		if (has_name(symbol->names, name) || has_name(symbol->constant, name)) {
			from_symbol(symbol, generic);
			return true;
		}
	return find_cache(name, generic);
}

bool generic_is_hardware(const struct generic *generic)
{
	return generic->type == PERF_TYPE_HARDWARE || generic->type == PERF_TYPE_HW_CACHE;
}

bool generic_at(size_t index, struct generic *generic)
{
	if (index < ARRAY_SIZE(symbols)) {
		from_symbol(&symbols[index], generic);
		return true;
	}
	index -= ARRAY_SIZE(symbols);
	for (unsigned cache = 0; cache < ARRAY_SIZE(caches); cache++)
		for (unsigned kind = 0; kind < 2 * ARRAY_SIZE(operations); kind++)
			if (from_cache(cache, kind / 2, kind % 2, generic) && index-- == 0)
				return true;
	return false;
}
