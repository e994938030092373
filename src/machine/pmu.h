/* SPDX-License-Identifier: GPL-2.0-only */
/* The PMUs that the running kernel offers. Everything returned belongs to the machine. */
#ifndef CPUPERF_MACHINE_PMU_H
#define CPUPERF_MACHINE_PMU_H

#include <stdbool.h>
#include <stdint.h>

#include "machine/field.h"
#include "machine/machine.h"
#include "machine/sysfs.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices"

struct pmu {
	const char *name;
	uint32_t type; /* for perf_event_attr */
	struct cpu_list cpus; /* of its `cpus` or `cpumask` file; empty if it works on every CPU */
	bool uncore; /* it has a `cpumask`: open it with no task, on those CPUs */
	struct machine *machine;
};

struct name_list pmu_names(struct machine *machine);

/* Whether that is "cpu" or the name of a hybrid's core PMU, in any case. */
bool pmu_is_core(const char *name);

/* By its exact name; NULL if there is none. Asking again gives the same answer at no cost. */
const struct pmu *pmu_find(struct machine *machine, const char *name);

/* The files of format/, and the bits that one of them names. */
struct name_list pmu_field_names(const struct pmu *pmu);
bool pmu_field(const struct pmu *pmu, const char *name, struct field *field);

struct pmu_event {
	const char *name; /* in the kernel's case */
	const char *terms; /* "domain=?,offset=0x18,core=?": the user supplies each '?' */
	const char *unit; /* after scaling; or NULL */
	double scale; /* 0 if it has none */
};

/* The files of events/, less the .scale, .unit and such that describe them. */
struct name_list pmu_event_names(const struct pmu *pmu);

/* Ignores case. */
bool pmu_event(const struct pmu *pmu, const char *name, struct pmu_event *event);

#endif
