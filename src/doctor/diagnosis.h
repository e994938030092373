/* SPDX-License-Identifier: GPL-2.0-only */
/* Why the kernel will not count something: the real cause, and one fix. It opens no counter. */
#ifndef CPUPERF_DOCTOR_DIAGNOSIS_H
#define CPUPERF_DOCTOR_DIAGNOSIS_H

#include <stdbool.h>

#include "base/error.h"
#include "catalog/cpu.h"
#include "catalog/event.h"

/* A perf_event_open() that failed. */
struct refusal {
	int error; /* the errno, of either sign */
	const struct event *event; /* with the exclude bits that were tried; NULL if none applies */
	bool system_wide; /* whole CPUs or a cgroup */
	int pid; /* a task that we did not start; else 0 */
	bool sampling;
};

enum cause {
	CAUSE_OTHER,
	CAUSE_NO_PERF_EVENTS, /* the kernel was built without them */
	CAUSE_SYSCALL_FILTER,
	CAUSE_PARANOID,
	CAUSE_SECURITY_POLICY, /* SELinux, AppArmor or lockdown */
	CAUSE_FOREIGN_TASK,
	CAUSE_HPM_FORBIDDEN, /* a POWER partition that may not collect performance data */
	CAUSE_NO_PMU,
	CAUSE_DEAD_PMU,
	CAUSE_UNSUPPORTED_EVENT,
	CAUSE_BUSY,
	CAUSE_DESCRIPTORS,
	CAUSE_GONE, /* the task or CPU */
	NR_CAUSES
};

/* For JSON: "other", "no_perf_events", "syscall_filter", ... */
extern const char *const cause_names[NR_CAUSES];

struct diagnosis {
	enum cause cause;
	enum status status; /* for the figures that are missing because of it */
	char why[256]; /* a clause in lower case, with no full stop, that does not name the event */
	char fix[256]; /* a sentence; if system-wide counting is refused, it has the -- COMMAND form
			*/
};

/* `cpu` is the running one, in all of these. */
struct diagnosis diagnose_refusal(const struct cpu *cpu, const struct refusal *refusal);

/* For a CPU whose cores are `absent`. */
struct diagnosis diagnose_no_pmu(const struct cpu *cpu);

/* For hardware counters that opened and ran, but stayed 0 while a program ran. */
struct diagnosis diagnose_dead_pmu(const struct cpu *cpu);

/* Stores "cannot WHAT: WHY. FIX" and returns rc. `what` is like "count cycles". */
int diagnosis_error(const struct diagnosis *diagnosis, int rc, const char *what, struct error *err);

#endif
