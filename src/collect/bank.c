/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/bank.h"

#include <errno.h>
#include <unistd.h>

#include "collect/runner.h"

#define READ_PATIENCE_NS (2 * NS_PER_S)
#define ATTACH_PATIENCE_NS (250 * NS_PER_MS)
#define CHECK_PATIENCE_NS (2 * NS_PER_MS)
#define TRIES_PER_THREAD 20

/*
 * A thread that forks while its group is being built gives the child half a group, which can never
 * be read, or swaps contexts with it, which fails the next member (perf_event_context_sched_out).
 */
static int open_on_running_thread(struct group *group, const struct plan_group *plan,
				  struct place place, unsigned flags, struct group_failure *failure)
{
	for (int tries = 1;; tries++) {
		int rc = group_open(group, plan, place, flags, failure);

		if (tries == TRIES_PER_THREAD)
			return rc;
		if (rc < 0 &&
		    (failure->member == plan->members.at || (rc != -EINVAL && rc != -ENODEV)))
			return rc;
		if (rc < 0)
			continue;
		if (group->events.nr == 1 || group_read(group, CHECK_PATIENCE_NS))
			return 0;
		group_close(group);
	}
}

static int open_group(struct bank *bank, const struct plan_group *plan, const struct site *site,
		      const struct bank_request *request, struct group_failure *failure)
{
	const struct target *target = request->target;
	struct bank_group opened = { .site = *site };
	bool on_task = site->place.cpu < 0;
	unsigned flags = on_task && target->inherit ? GROUP_INHERIT : 0;
	int rc;

	if (on_task && target->kind == TARGET_TASKS) {
		rc = open_on_running_thread(&opened.group, plan, site->place, flags, failure);
		if (rc == -ESRCH)
			return 0;
	} else {
		opened.starts_at_exec = on_task && request->start_at_exec;
		flags |= opened.starts_at_exec ? GROUP_START_AT_EXEC : 0;
		rc = group_open(&opened.group, plan, site->place, flags, failure);
	}
	if (rc < 0)
		return rc;
	vec_add(&bank->groups, opened);
	vec_each(member, &plan->members)
		layout_named_site(&bank->layout, *site, member->event.place);
	bank->has_metrics |= plan->has_metrics;
	bank->has_uncore |= plan->kind == EVENT_UNCORE;
	return 0;
}

static const struct pmu *pmu_of(const struct plan_group *plan, const struct cpu *cpu)
{
	return pmu_find(cpu->machine, plan->members.at[0].event.pmu);
}

/* A core PMU of a hybrid refuses the other type's CPUs. */
static bool counts_at(const struct plan_group *plan, const struct site *site, const struct cpu *cpu)
{
	const struct pmu *pmu;

	if (plan->kind == EVENT_TOOL || plan->kind == EVENT_UNCORE)
		return false;
	if (site->place.cpu < 0 || plan->kind == EVENT_SOFTWARE)
		return true;
	pmu = pmu_of(plan, cpu);
	return !pmu || !pmu->cpus.nr || cpu_list_has(&pmu->cpus, site->place.cpu);
}

static int open_uncore(struct bank *bank, const struct plan_group *plan,
		       const struct bank_request *request, struct group_failure *failure)
{
	const struct pmu *pmu = pmu_of(plan, request->cpu);
	site_list sites = { 0 };
	int rc = 0;

	if (pmu)
		layout_uncore_sites(&bank->layout, pmu, &sites);
	for (size_t i = 0; rc == 0 && i < sites.nr; i++)
		rc = open_group(bank, plan, &sites.at[i], request, failure);
	vec_free(&sites);
	return rc;
}

static int open_everywhere(struct bank *bank, const struct plan *plan, unsigned pass,
			   const struct bank_request *request, struct group_failure *failure)
{
	layout_init(&bank->layout, request->target, request->cpu->machine, request->command);
	vec_each(site, &bank->layout.sites)
		vec_each(group, &plan->groups)
			if (group->pass == pass && counts_at(group, site, request->cpu) &&
			    open_group(bank, group, site, request, failure) < 0)
				return failure->error;
	vec_each(group, &plan->groups)
		if (group->pass == pass && group->kind == EVENT_UNCORE &&
		    open_uncore(bank, group, request, failure) < 0)
			return failure->error;
	return 0;
}

/*
 * A thread that appears while we attach has inherited the counters if its creator had them by
 * then, and nothing tells whether it had. Attaching to it could count it twice, so start again.
 */
int bank_open(struct bank *bank, const struct plan *plan, unsigned pass,
	      const struct bank_request *request, struct group_failure *failure)
{
	int64_t give_up_ns = monotonic_ns() + ATTACH_PATIENCE_NS;

	for (;;) {
		int rc;

		target_scan(request->target);
		rc = open_everywhere(bank, plan, pass, request, failure);
		if (rc == 0 && request->target->inherit)
			bank->nr_unsure = target_scan(request->target);
		if (rc == 0 && (!bank->nr_unsure || monotonic_ns() > give_up_ns))
			return 0;
		bank_close(bank);
		if (rc < 0)
			return rc;
	}
}

void bank_close(struct bank *bank)
{
	vec_each(open, &bank->groups)
		group_close(&open->group);
	vec_free(&bank->groups);
	layout_free(&bank->layout);
	*bank = (struct bank){ 0 };
}

static bool has_tracepoints(const struct bank *bank)
{
	vec_each(open, &bank->groups)
		vec_each(member, &open->group.plan->members)
			if (member->event.attr_type == PERF_TYPE_TRACEPOINT)
				return true;
	return false;
}

/* Keeps the counters, and nothing else that someone could be waiting on, until `gate` closes. */
static _Noreturn void hold_counters(int gate)
{
	char byte;

	proc_close_all_but_counters(gate);
	_exit(read(gate, &byte, 1) < 0);
}

/* The last close of a tracepoint waits for two RCU grace periods (perf_trace_event_unreg). */
void bank_abandon(struct bank *bank)
{
	int gate[2];

	if (!has_tracepoints(bank) || pipe(gate) < 0) {
		bank_close(bank);
		return;
	}
	if (fork() == 0) {
		close(gate[1]);
		hold_counters(gate[0]);
	}
	bank_close(bank);
	close(gate[0]);
	close(gate[1]);
}

static int enable_group(struct bank_group *open, bool on, struct error *err)
{
	int rc = group_enable(&open->group, on);

	if (rc < 0)
		return error_set(err, rc, "cannot %s counting %s: %s", on ? "start" : "stop",
				 open->group.plan->members.at[0].event.name, strerror(-rc));
	return 0;
}

int bank_start(struct bank *bank, struct error *err)
{
	vec_each(open, &bank->groups)
		if (!open->starts_at_exec && enable_group(open, true, err) < 0)
			return -EIO;
	return 0;
}

int bank_enable(struct bank *bank, bool on, struct error *err)
{
	vec_each(open, &bank->groups)
		if (enable_group(open, on, err) < 0)
			return -EIO;
	return 0;
}

bool bank_read(struct bank *bank)
{
	bool whole = true;

	/* One group that stays unreadable has used up the patience for all. */
	vec_each(open, &bank->groups)
		whole &= group_read(&open->group, whole && !open->group.unreadable ?
							  READ_PATIENCE_NS :
							  CHECK_PATIENCE_NS);
	return whole;
}

void bank_refresh(struct bank *bank)
{
	vec_each(open, &bank->groups)
		if (open->group.plan->has_metrics)
			group_read(&open->group,
				   open->group.unreadable ? CHECK_PATIENCE_NS : READ_PATIENCE_NS);
}

void bank_report(struct bank *bank, struct counts *counts, bool interval, bool counted)
{
	vec_each(open, &bank->groups) {
		const struct plan_group *plan = open->group.plan;

		for (size_t i = 0; i < plan->members.nr; i++) {
			const struct plan_member *member = &plan->members.at[i];
			struct site site =
				layout_named_site(&bank->layout, open->site, member->event.place);
			struct reading gain = group_gain(&open->group, i, interval);

			if (!counted)
				gain.status = STATUS_NOT_COUNTED;
			if (bank->detached && site.place.cpu < 0)
				gain = (struct reading){ .status = STATUS_NOT_PERMITTED };
			layout_add(&bank->layout, counts, &site, member->counter, &gain);
		}
		if (interval && counted)
			group_mark(&open->group);
	}
}
