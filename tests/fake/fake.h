/* SPDX-License-Identifier: GPL-2.0-only */
/* A made-up PMU, preloaded into the program under test. fake.sh says what it does. */
#ifndef CPUPERF_TESTS_FAKE_FAKE_H
#define CPUPERF_TESTS_FAKE_FAKE_H

#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#pragma GCC visibility push(hidden)

/* description.c: the machine that fake.sh wrote. */

struct pmu {
	char name[64];
	char kind[16]; /* "core", "software", "uncore" or "task" */
	unsigned type;
	int first_cpu, last_cpu;
	struct pmu *next;
};

struct description {
	struct pmu *pmus;
	int nr_cpus, paranoid, hidden;
	bool watchdog, idle, dead, filter, brief, real_software, real_core;
	double pshare;
};

const struct description *description(void);
const struct pmu *pmu_of_type(unsigned type);
bool pmu_is(const struct pmu *pmu, const char *kind);

/* The value of the last rule of that kind that matches, or `otherwise`. */
double rule_value(const char *kind, const struct pmu *pmu, uint64_t config, double otherwise);

/* Opens a file of the description; NULL if it is missing. */
FILE *description_open(const char *name, const char *mode);
double description_number(const char *name, double otherwise);

/* The made-up CPUs that a task may run on. Real affinities are left alone. */
void affinity_get(int pid, cpu_set_t *cpus);
void affinity_set(int pid, const cpu_set_t *cpus);

/* counters.c: groups, their turns on the counters, and the passing of time. */

#define MAX_MEMBERS 2048

struct event {
	struct perf_event_attr attr;
	const struct pmu *pmu;
	uint64_t code; /* the raw one, for a generic event too */
	uint64_t counters; /* that it may use; 0 if it needs none */
	uint64_t id;
	double rate, reset_ns;
	struct group *group; /* NULL once its leader is closed */
	struct event *next;
};

struct group {
	struct event *leader;
	const struct pmu *core; /* NULL without a hardware event */
	struct context *context;
	bool on;
	double turns; /* its share of the time on its counters */
	double enabled_ns, running_ns, updated_ns;
	unsigned round; /* in which it was last looked at */
	struct group *next;
};

/* `pid` is -1 for a whole CPU. */
void group_start(struct event *leader, int pid, int cpu);
int group_join(struct group *group, struct event *event);
void group_leave(struct event *event);
void group_switch(struct group *group, bool on);

/* Lets time pass, as a read does. */
void group_observe(struct group *group);
uint64_t event_count(const struct event *event);

#pragma GCC visibility pop

#endif
