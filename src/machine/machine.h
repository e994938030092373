/* SPDX-License-Identifier: GPL-2.0-only */
/* The running system, as /proc and sysfs describe it. Each fact is read when first needed. */
#ifndef CPUPERF_MACHINE_MACHINE_H
#define CPUPERF_MACHINE_MACHINE_H

#include <stdbool.h>

#include "base/error.h"
#include "counts/platform.h"
#include "machine/cpulist.h"

struct machine;

/* Reads below $CPUPERF_SYSROOT, if that is set, in place of /. */
int machine_new(struct machine **out, struct error *err);
void machine_free(struct machine *machine);

/*
 * All but `cpu`, which the catalog names. The strings belong to the machine. It reads a dozen
 * files, and one more for each die; one for each core only while some CPUs are offline.
 */
const struct platform *machine_platform(struct machine *machine);

/* Just the platform's `cpuid`, from one file. */
const char *machine_cpuid(struct machine *machine);

/* Whether the first CPU's flags in /proc/cpuinfo include this one, such as "hypervisor". */
bool machine_has_flag(struct machine *machine, const char *flag);

/* Never empty. */
const struct cpu_list *machine_online(struct machine *machine);

/* The kernel's ids, which need not be dense; 0 where it gives none. */
struct cpu_place {
	int package, die, core;
};

/* Reads three files on each call. */
struct cpu_place machine_place(struct machine *machine, int cpu);

#define PARANOID_UNKNOWN 99

/* kernel.perf_event_paranoid; PARANOID_UNKNOWN without that file, as when perf events are off. */
int machine_paranoid(struct machine *machine);

/* Whether root or that setting lets us count what other tasks do on a CPU. */
bool machine_may_watch_cpus(struct machine *machine);

/* The path of tracefs's events directory, for sysfs.h; NULL, with errno set, if none is readable.
 */
const char *machine_tracing(struct machine *machine);

/* The id of "sched" and "sched_switch"; or -ENOENT, or -EACCES if tracefs is closed to us. */
long machine_tracepoint(struct machine *machine, const char *system, const char *name);

#endif
