/* SPDX-License-Identifier: GPL-2.0-only */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fake.h"

struct rule {
	char kind[16], pmu[64];
	uint64_t config, mask;
	double value;
	struct rule *next;
};

static struct description machine;
static struct rule *rules; /* the last comes first */

FILE *description_open(const char *name, const char *mode)
{
	const char *root = getenv("CPUPERF_SYSROOT");
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/fake/%s", root ? root : "", name);
	return fopen(path, mode);
}

double description_number(const char *name, double otherwise)
{
	FILE *file = description_open(name, "re");
	char line[64];

	if (!file)
		return otherwise;
	if (fgets(line, sizeof(line), file))
		otherwise = strtod(line, NULL);
	fclose(file);
	return otherwise;
}

static void copy_word(char *to, size_t size, char **line)
{
	snprintf(to, size, "%s", strsep(line, " "));
}

/* "pmu NAME KIND TYPE FIRST_CPU LAST_CPU", or a rule: "KIND PMU CONFIG MASK VALUE". */
static void parse_line(char *line)
{
	if (strncmp(line, "pmu ", 4) == 0) {
		struct pmu *pmu = calloc(1, sizeof(*pmu));

		line += 4;
		copy_word(pmu->name, sizeof(pmu->name), &line);
		copy_word(pmu->kind, sizeof(pmu->kind), &line);
		pmu->type = (unsigned)strtoul(line, &line, 0);
		pmu->first_cpu = (int)strtol(line, &line, 0);
		pmu->last_cpu = (int)strtol(line, &line, 0);
		pmu->next = machine.pmus;
		machine.pmus = pmu;
	} else {
		struct rule *rule = calloc(1, sizeof(*rule));

		copy_word(rule->kind, sizeof(rule->kind), &line);
		copy_word(rule->pmu, sizeof(rule->pmu), &line);
		rule->config = strtoull(line, &line, 0);
		rule->mask = strtoull(line, &line, 0);
		rule->value = strtod(line, &line);
		rule->next = rules;
		rules = rule;
	}
}

const struct description *description(void)
{
	char line[256];
	FILE *file;

	if (machine.nr_cpus)
		return &machine;
	machine = (struct description){
		.nr_cpus = (int)description_number("cpus", 1),
		.paranoid = (int)description_number("paranoid", -1),
		.hidden = (int)description_number("hidden", 0),
		.watchdog = description_number("watchdog", 0) != 0,
		.idle = description_number("idle", 0) != 0,
		.dead = description_number("dead", 0) != 0,
		.filter = description_number("filter", 0) != 0,
		.brief = description_number("brief", 0) != 0,
		.real_software = description_number("real_software", 0) != 0,
		.real_core = description_number("real_core", 0) != 0,
		.pshare = description_number("pshare", 0.75),
	};
	file = description_open("rules", "re");
	while (file && fgets(line, sizeof(line), file))
		parse_line(line);
	if (file)
		fclose(file);
	return &machine;
}

const struct pmu *pmu_of_type(unsigned type)
{
	const struct pmu *pmu = description()->pmus;

	while (pmu && pmu->type != type)
		pmu = pmu->next;
	return pmu;
}

bool pmu_is(const struct pmu *pmu, const char *kind)
{
	return strcmp(pmu->kind, kind) == 0;
}

double rule_value(const char *kind, const struct pmu *pmu, uint64_t config, double otherwise)
{
	for (const struct rule *rule = rules; rule; rule = rule->next)
		if ((config & rule->mask) == rule->config && strcmp(rule->kind, kind) == 0 &&
		    strcmp(rule->pmu, pmu->name) == 0)
			return rule->value;
	return otherwise;
}

/* In a file, since a child may set its own after the fork. */
static FILE *affinity_open(int pid, const char *mode)
{
	char name[32];

	snprintf(name, sizeof(name), "affinity.%d", pid ? pid : getpid());
	return description_open(name, mode);
}

void affinity_get(int pid, cpu_set_t *cpus)
{
	FILE *file = affinity_open(pid, "re");

	if (!file)
		file = affinity_open(0, "re");
	if (!file || fread(cpus, sizeof(*cpus), 1, file) != 1) {
		CPU_ZERO(cpus);
		for (int cpu = 0; cpu < description()->nr_cpus; cpu++)
			CPU_SET(cpu, cpus);
	}
	if (file)
		fclose(file);
}

void affinity_set(int pid, const cpu_set_t *cpus)
{
	FILE *file = affinity_open(pid, "we");

	if (file) {
		fwrite(cpus, sizeof(*cpus), 1, file);
		fclose(file);
	}
}
