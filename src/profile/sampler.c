/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/sampler.h"

#include <errno.h>

#include "collect/affinity.h"
#include "collect/runner.h"

/* Threads that keep appearing are inheriting events by then. */
#define MAX_SCANS 4
#define CLAIM_NS NS_PER_S

struct ring_place {
	int cpu;
	unsigned source;
};

/* The event whose samples count for one thread on one CPU. */
struct claim {
	uint64_t id, time_ns;
};

static bool is_attached(const struct sampler *sampler)
{
	return sampler->target->kind == TARGET_TASKS;
}

/* The index-th task or cgroup of the target; false past the last. */
static bool place_at(const struct target *target, pid_t command, size_t index, struct place *place)
{
	*place = (struct place){ .task = target->kind == TARGET_COMMAND ? command : -1 };
	if (target->kind == TARGET_TASKS && index < target->tasks.nr)
		place->task = target->tasks.at[index].tid;
	else if (target->kind == TARGET_CGROUPS && index < target->cgroups.nr)
		*place = (struct place){ .task = target->cgroups.at[index].fd, .is_cgroup = true };
	else
		return index == 0 && target->kind != TARGET_TASKS;
	return true;
}

static int settle(struct sampler *sampler, struct source *source, const struct choice *choice,
		  pid_t command, struct error *err)
{
	int rc = error_set(err, -ESRCH, "%s has ended", sampler->target->words);
	struct place place;

	for (size_t i = 0; rc == -ESRCH && place_at(sampler->target, command, i, &place); i++) {
		place.cpu = source->cpus.at[0];
		rc = source_settle(source, sampler->cpu, choice, &sampler->sampling, place,
				   is_attached(sampler), sampler->recording, err);
	}
	source->attr.inherit = sampler->target->inherit &&
			       (is_attached(sampler) || sampler->target->kind == TARGET_COMMAND);
	source->attr.enable_on_exec = sampler->target->kind == TARGET_COMMAND;
	/* Enabling later could miss a thread that was inheriting the event at that moment. */
	source->attr.disabled = source->attr.enable_on_exec;
	return rc;
}

/* A core type with no event is noted. It is a failure only if that is true of all. */
static int settle_all(struct sampler *sampler, const struct choices *choices,
		      const struct cpu_list *cpus, pid_t command, struct error *err)
{
	int first_rc = 0;
	struct error failures[MAX_CORES] = { 0 };
	bool any = false;

	for (unsigned i = 0; i < choices->nr; i++) {
		const struct choice *choice = &choices->at[i];
		struct source *source = &sampler->sources[i];
		struct cpu_list own = affinity_of_core(sampler->cpu, choice->core);
		int rc;

		source->cpus =
			own.nr ? cpu_list_common(cpus, &own, &sampler->recording->arena) : *cpus;
		if (!source->cpus.nr)
			continue;
		rc = settle(sampler, source, choice, command, &failures[i]);
		any |= rc == 0;
		if (rc == 0)
			*failures[i].text = 0;
		if (rc < 0 && (!first_rc || choice->events.nr))
			first_rc = error_set(err, rc, "%s", failures[i].text);
		vec_each(cpu, &source->cpus)
			vec_add(&sampler->places, (struct ring_place){ *cpu, i });
	}
	for (unsigned i = 0; any && i < choices->nr; i++)
		if (*failures[i].text)
			recording_note(sampler->recording, "What ran on %s is left out: %s",
				       choices->at[i].core->title, failures[i].text);
	return any ? 0 : first_rc ? first_rc : error_set(err, -ENODEV, "there is no CPU to sample");
}

/* A mapping is reported only on the CPU where it is made, and the task may come to ours later. */
static void watch_other_cpus(struct sampler *sampler, const struct cpu_list *sampled)
{
	struct perf_event_attr *attr = &sampler->sources[MAX_CORES].attr;

	*attr = sampler->sources[sampler->places.at->source].attr;
	attr->type = PERF_TYPE_SOFTWARE;
	attr->config = PERF_COUNT_SW_DUMMY;
	attr->config1 = attr->config2 = attr->bp_type = attr->precise_ip = 0;
	vec_each(cpu, machine_online(sampler->cpu->machine))
		if (!cpu_list_has(sampled, *cpu))
			vec_add(&sampler->places, (struct ring_place){ *cpu, MAX_CORES });
}

static int open_on_cpus(struct sampler *sampler, struct place place, struct error *err)
{
	vec_each(at, &sampler->places) {
		const struct source *source = &sampler->sources[at->source];
		struct perf_evsel *event;
		int rc;

		place.cpu = at->cpu;
		rc = kernel_open(&event, &source->attr, place, NULL);
		if (rc == -ESRCH)
			return 0;
		if (rc < 0)
			return source_refused(sampler->cpu, source->event, rc, place,
					      is_attached(sampler), err);
		rc = rings_add(&sampler->rings, at - sampler->places.at, event);
		if (rc < 0)
			return error_set(err, rc, "cannot map a buffer for samples: %s.%s",
					 strerror(-rc),
					 rc == -EPERM ? " Raise kernel.perf_event_mlock_kb." : "");
	}
	return 0;
}

static int open_new_places(struct sampler *sampler, pid_t command, struct error *err)
{
	const struct target *target = sampler->target;
	struct place place;
	int rc = 0;

	for (size_t i = 0; rc == 0 && place_at(target, command, i, &place); i++) {
		size_t known = sampler->attached.list.nr;

		if (pairs_number(&sampler->attached, 0, place.task) == known &&
		    !(place.is_cgroup && target->cgroups.at[i].nested))
			rc = open_on_cpus(sampler, place, err);
	}
	return rc;
}

/* The kernel reports only the mappings that are made from now on. */
static void read_running_processes(struct sampler *sampler)
{
	const struct target *target = sampler->target;
	struct tally *tally = sampler->tally;

	if (!target->pids.nr && !target->tids.nr)
		spaces_read_all(&tally->spaces, &tally->modules);
	vec_each(pid, &target->pids)
		spaces_read(&tally->spaces, *pid, &tally->modules);
	vec_each(tid, &target->tids)
		spaces_read(&tally->spaces, *tid, &tally->modules);
}

int sampler_open(struct sampler *sampler, const struct choices *choices,
		 const struct cpu_list *cpus, pid_t command, struct error *err)
{
	struct target *target = sampler->target;
	int rc;

	if (is_attached(sampler))
		target_scan(target);
	rc = settle_all(sampler, choices, cpus, command, err);
	if (rc == 0 && target->kind != TARGET_COMMAND)
		watch_other_cpus(sampler, cpus);
	if (rc == 0)
		rc = open_new_places(sampler, command, err);
	for (int i = 1; rc == 0 && is_attached(sampler) && i < MAX_SCANS && target_scan(target);
	     i++) {
		sampler->twins = true;
		rc = open_new_places(sampler, command, err);
	}
	if (rc == 0 && target->kind != TARGET_COMMAND)
		read_running_processes(sampler);
	return rc;
}

/* A claim lapses, since the thread's id may have passed to another. */
static bool is_twin(struct sampler *sampler, size_t ring, const struct ring_sample *sample)
{
	uint32_t number = pairs_number(&sampler->claimed, ring, sample->tid);
	struct claim *claim;

	if (number == sampler->claims.nr)
		vec_add(&sampler->claims, (struct claim){ .id = sample->id });
	claim = &sampler->claims.at[number];
	if (claim->id != sample->id && sample->time - claim->time_ns < CLAIM_NS)
		return true;
	*claim = (struct claim){ sample->id, sample->time };
	return false;
}

static void take_record(void *context, size_t ring, const struct perf_event_header *record)
{
	struct sampler *sampler = context;
	unsigned source = sampler->places.at[ring].source;

	if (!sampler->twins || record->type != PERF_RECORD_SAMPLE ||
	    !is_twin(sampler, ring, (const void *)record))
		tally_record(sampler->tally, source, &sampler->sources[source].attr, record);
}

void sampler_drain(struct sampler *sampler)
{
	rings_drain(&sampler->rings, false, take_record, sampler);
}

void sampler_stop(struct sampler *sampler)
{
	rings_disable(&sampler->rings);
	rings_drain(&sampler->rings, true, take_record, sampler);
	sampler->tally->lost += rings_lost(&sampler->rings);
}

void sampler_close(struct sampler *sampler)
{
	rings_free(&sampler->rings);
	vec_free(&sampler->places);
	pairs_free(&sampler->attached);
	pairs_free(&sampler->claimed);
	vec_free(&sampler->claims);
}
