/* SPDX-License-Identifier: GPL-2.0-only */
/* A CPU model and its core types: the running one, or any that the catalog knows. */
#ifndef CPUPERF_CATALOG_CPU_H
#define CPUPERF_CATALOG_CPU_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "counts/kinds.h"
#include "counts/platform.h"
#include "machine/machine.h"

#define MAX_CORES (NR_CORE_TYPES - 1)

/* Counters are the bits of one mask, numbered as the kernel numbers them. POWER's PMC1 is bit 0. */
#define COUNTER_FIXED(n) (UINT64_C(1) << (32 + (n)))
#define COUNTER_METRIC(n) (UINT64_C(1) << (48 + (n)))
#define GENERAL_COUNTERS (COUNTER_FIXED(0) - 1)

/* Which kernel driver's rules decide what fits in a group. */
enum pmu_family { FAMILY_UNKNOWN, FAMILY_INTEL, FAMILY_AMD, FAMILY_POWER };

struct core {
	const char *title; /* "Raptor Cove" */
	const char *pmu; /* "cpu", "cpu_core" or "cpu_atom" */
	const char *model_file; /* its file in topdown/ */
	enum core_type type; /* CORE_ANY unless the CPU is hybrid */
	bool efficient; /* an E-core, hybrid or not */
	enum pmu_family family;
	unsigned width; /* the most instructions that it can retire in a cycle; 0 if unknown */
	uint64_t counters; /* those that one thread has; a safe guess for an unknown model */
	bool absent; /* the running kernel has no PMU for it, as in most VMs */
	unsigned table; /* private to the catalog */
};

struct cpu {
	const char *name; /* as --cpu takes it; NULL if the catalog does not know the model */
	struct core cores[MAX_CORES]; /* at least one, the P-core first */
	unsigned nr_cores;
	unsigned threads_per_core; /* as the model is sold: the platform has the running value */
	struct machine *machine; /* NULL unless this is the running CPU */
};

/*
 * The running CPU. It borrows the machine. A hybrid model whose kernel offers fewer than two core
 * PMUs, as in a VM or with the E-cores off, has one core of type CORE_ANY.
 */
void cpu_detect(struct cpu *cpu, struct machine *machine);

/* A catalog model, with SMT as it is sold. An unknown name gets the nearest ones. */
int cpu_by_name(struct cpu *cpu, const char *name, struct error *err);

/*
 * The CPU of a recording, by its name or else its cpuid. With no known model, only generic names
 * resolve on it. A platform that has a cpuid and is not hybrid has one core, as when it ran.
 */
void cpu_from_platform(struct cpu *cpu, const struct platform *platform);

/* The name of the index-th catalog model, or NULL past the last. */
const char *cpu_name_at(unsigned index);

/* The core that --core means, or NULL. On a CPU with one type, CORE_ANY means that too. */
const struct core *cpu_core(const struct cpu *cpu, enum core_type type);

struct counter_name {
	char text[20];
};

/* Of the counter that has that bit of a mask: "gp0", "fixed1", "metric2" or "pmc3". */
struct counter_name cpu_counter_name(const struct cpu *cpu, int bit);

#endif
