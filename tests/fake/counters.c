/* SPDX-License-Identifier: GPL-2.0-only */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fake.h"

#define CYCLES_PER_NS 2
#define ROUND_NS 100e6
#define COMMAND_ROUNDS 100
#define KERNEL_SHARE 0.1

/* A task, or all CPUs together: its groups share one clock. */
struct target {
	int pid;
	bool is_command;
	unsigned round, nr_contexts;
	double now_ns;
	struct target *next;
};

/* The groups that compete for one set of counters. */
struct context {
	struct target *target;
	int cpu;
	bool shared_out;
	struct group *groups;
	struct context *next;
};

static struct target *targets;
static struct context *contexts;

#define unlink_from(head, item) \
	do { \
		__typeof__(item) *link = &(head); \
		while (*link != (item)) \
			link = &(*link)->next; \
		*link = (item)->next; \
	} while (0)

/* Each counter's holder, as the set of counters that it could move to; 0 if free. */
struct assignment {
	uint64_t holder[64];
};

/* Finds a counter, moving other events if that helps. */
static bool place(struct assignment *assignment, uint64_t allowed, uint64_t *tried)
{
	for (int i = 0; i < 64; i++) {
		if (!((allowed & ~*tried) >> i & 1))
			continue;
		*tried |= UINT64_C(1) << i;
		if (!assignment->holder[i] || place(assignment, assignment->holder[i], tried)) {
			assignment->holder[i] = allowed;
			return true;
		}
	}
	return false;
}

static bool assign(struct assignment *assignment, uint64_t allowed)
{
	uint64_t tried = 0;

	return !allowed || place(assignment, allowed, &tried);
}

/* All of the group, or none. */
static bool assign_group(struct assignment *assignment, const struct group *group)
{
	struct assignment trial = *assignment;

	for (const struct event *event = group->leader; event; event = event->next)
		if (!assign(&trial, event->counters))
			return false;
	*assignment = trial;
	return true;
}

static struct assignment taken_by_others(const struct pmu *core)
{
	uint64_t cycles = (uint64_t)rule_value("generic", core, PERF_COUNT_HW_CPU_CYCLES, 0);
	struct assignment assignment = { 0 };

	if (description()->watchdog)
		assign(&assignment, (uint64_t)rule_value("counters", core, cycles, 0));
	for (int i = 0; i < description()->hidden; i++)
		assign(&assignment, (uint64_t)rule_value("counters", core, 0xfe, 0));
	return assignment;
}

/* One full rotation: each group goes first once, and the first misfit shuts out the rest. */
static void share_out(struct context *context, const struct pmu *core)
{
	struct assignment pinned = taken_by_others(core);
	struct group *flexible[MAX_MEMBERS];
	size_t nr = 0, nr_turns;

	for (struct group *group = context->groups; group; group = group->next) {
		if (group->core != core || !group->on)
			continue;
		group->turns = group->leader->attr.pinned && assign_group(&pinned, group);
		if (!group->leader->attr.pinned && nr < MAX_MEMBERS)
			flexible[nr++] = group;
	}
	nr_turns = description()->brief && nr ? 1 : nr;
	for (size_t turn = 0; turn < nr_turns; turn++) {
		struct assignment assignment = pinned;

		for (size_t i = 0; i < nr && assign_group(&assignment, flexible[(turn + i) % nr]);
		     i++)
			flexible[(turn + i) % nr]->turns++;
	}
	for (size_t i = 0; i < nr; i++)
		flexible[i]->turns /= (double)nr_turns;
}

static double share_of_counters(struct group *group)
{
	struct context *context = group->context;

	if (!group->core)
		return 1;
	for (const struct pmu *pmu = description()->pmus; pmu && !context->shared_out;
	     pmu = pmu->next)
		if (pmu_is(pmu, "core"))
			share_out(context, pmu);
	context->shared_out = true;
	return group->turns;
}

/* How much of a task's time is spent where the group can count. */
static double share_of_cpus(const struct group *group)
{
	const struct description *machine = description();
	const struct context *context = group->context;
	double here = 0, anywhere = 0;
	bool hybrid = false;
	cpu_set_t allowed;

	if (context->target->pid < 0)
		return 1;
	for (const struct pmu *pmu = machine->pmus; pmu; pmu = pmu->next)
		hybrid |= strcmp(pmu->name, "cpu_atom") == 0;
	affinity_get(context->target->pid, &allowed);
	for (int cpu = 0; cpu < machine->nr_cpus; cpu++) {
		double weight = cpu < machine->nr_cpus / 2 ? machine->pshare : 1 - machine->pshare;

		weight = CPU_ISSET(cpu, &allowed) ? (hybrid ? weight : 1) : 0;
		anywhere += weight;
		if ((context->cpu < 0 || context->cpu == cpu) &&
		    (!group->core ||
		     (cpu >= group->core->first_cpu && cpu <= group->core->last_cpu)))
			here += weight;
	}
	return anywhere > 0 ? here / anywhere : 0;
}

static bool has_exited(int pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

/* Until its exec, a child is the same program as its parent. */
static bool has_started(int pid)
{
	char path[32], own[PATH_MAX] = "", its[PATH_MAX] = "";

	snprintf(path, sizeof(path), "/proc/%d/exe", pid);
	return readlink("/proc/self/exe", own, sizeof(own) - 1) < 0 ||
	       readlink(path, its, sizeof(its) - 1) < 0 || strcmp(own, its) != 0;
}

static void next_round(struct target *target)
{
	double whole_ns;

	target->round++;
	if (!target->is_command) {
		target->now_ns += ROUND_NS;
		return;
	}
	whole_ns = description_number("seconds", 1) * 1e9;
	if (has_exited(target->pid))
		target->now_ns = whole_ns;
	else if (has_started(target->pid) && target->now_ns < whole_ns)
		target->now_ns += whole_ns / COMMAND_ROUNDS;
}

void group_observe(struct group *group)
{
	struct target *target = group->context->target;
	double passed_ns;

	if (!group->on)
		return;
	if (group->round == target->round || (target->is_command && has_exited(target->pid)))
		next_round(target);
	passed_ns = target->now_ns - group->updated_ns;
	group->round = target->round;
	group->updated_ns = target->now_ns;
	group->enabled_ns += passed_ns;
	group->running_ns += passed_ns * share_of_cpus(group) * share_of_counters(group);
}

void group_switch(struct group *group, bool on)
{
	if (group->on == on)
		return;
	group_observe(group);
	group->on = on;
	group->round = group->context->target->round;
	group->updated_ns = group->context->target->now_ns;
	/* Groups are stopped one by one but as if at once, so the rest keep their shares. */
	if (on)
		group->context->shared_out = false;
}

uint64_t event_count(const struct event *event)
{
	const struct group *group = event->group;
	double share = (event->attr.exclude_user ? 0 : 1 - KERNEL_SHARE) +
		       (event->attr.exclude_kernel ? 0 : KERNEL_SHARE);

	if (!pmu_is(event->pmu, "core"))
		share = 1;
	else if (description()->dead || (description()->idle && group->context->target->pid < 0))
		share = 0;
	return (uint64_t)((group->running_ns - event->reset_ns) * CYCLES_PER_NS * event->rate *
				  share +
			  0.5);
}

static struct context *context_find(int pid, int cpu)
{
	struct context *context = contexts;
	struct target *target = targets;

	while (target && target->pid != pid)
		target = target->next;
	if (!target) {
		target = calloc(1, sizeof(*target));
		*target = (struct target){ .pid = pid, .next = targets };
		targets = target;
	}
	while (context && (context->target != target || context->cpu != cpu))
		context = context->next;
	if (!context) {
		context = calloc(1, sizeof(*context));
		*context = (struct context){ .target = target, .cpu = cpu, .next = contexts };
		contexts = context;
		target->nr_contexts++;
	}
	return context;
}

void group_start(struct event *leader, int pid, int cpu)
{
	struct context *context = context_find(pid, cpu);
	struct group *group = calloc(1, sizeof(*group)), **end = &context->groups;

	while (*end)
		end = &(*end)->next;
	*end = leader->group = group;
	group->leader = leader;
	group->context = context;
	group->core = pmu_is(leader->pmu, "core") ? leader->pmu : NULL;
	context->target->is_command |= leader->attr.enable_on_exec && pid > 0;
	group_switch(group, !leader->attr.disabled || leader->attr.enable_on_exec);
}

/* Like the kernel, this checks the group against a PMU that nothing else is using. */
int group_join(struct group *group, struct event *event)
{
	struct assignment empty = { 0 };
	struct event **end = &group->leader;
	bool is_core = pmu_is(event->pmu, "core");

	if ((is_core && group->core && group->core != event->pmu) || !assign_group(&empty, group) ||
	    !assign(&empty, event->counters))
		return -EINVAL;
	while (*end)
		end = &(*end)->next;
	*end = event;
	event->group = group;
	event->reset_ns = group->running_ns;
	if (is_core)
		group->core = event->pmu;
	group->context->shared_out = false;
	return 0;
}

void group_leave(struct event *event)
{
	struct group *group = event->group;
	struct context *context;

	if (!group)
		return;
	context = group->context;
	context->shared_out = false;
	if (event != group->leader) {
		unlink_from(group->leader, event);
		return;
	}
	for (; event; event = event->next)
		event->group = NULL;
	unlink_from(context->groups, group);
	free(group);
	if (context->groups)
		return;
	unlink_from(contexts, context);
	if (--context->target->nr_contexts == 0) {
		unlink_from(targets, context->target);
		free(context->target);
	}
	free(context);
}
