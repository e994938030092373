/* SPDX-License-Identifier: GPL-2.0-only */
/* The facts about a machine that its counts need in order to be analysed anywhere. */
#ifndef CPUPERF_COUNTS_PLATFORM_H
#define CPUPERF_COUNTS_PLATFORM_H

#include <stdbool.h>

/* A string is NULL and a number is 0 where unknown. */
struct platform {
	const char *cpu; /* the catalog's name for the model, as --cpu takes it */
	const char *cpuid; /* as perf spells it: "GenuineIntel-6-B7-1", "004e1200" */
	const char *brand;
	const char *host;
	const char *kernel;
	bool hybrid;
	bool watchdog;
	unsigned threads_per_core; /* 1 with SMT off */
	unsigned nr_cpus; /* online */
	unsigned nr_cores, nr_dies, nr_packages;
	double tsc_hz;
};

#endif
