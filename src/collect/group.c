/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/group.h"

#include <errno.h>
#include <unistd.h>

#include "collect/attr.h"
#include "collect/runner.h"

#define EAGER_READS 4
#define READ_PAUSE_US 20

static size_t values_size(const struct group *group)
{
	return sizeof(struct group_values) + group->events.nr * sizeof(uint64_t);
}

struct perf_event_attr group_attr(const struct event *event, unsigned flags, bool leads)
{
	struct perf_event_attr attr = attr_of_event(event);

	attr.inherit = !!(flags & GROUP_INHERIT);
	/* Only the leader is stopped: the kernel leaves stopped members out of its check for fit.
	 */
	if (leads) {
		attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				   PERF_FORMAT_TOTAL_TIME_RUNNING;
		attr.disabled = true;
		attr.enable_on_exec = !!(flags & GROUP_START_AT_EXEC);
		attr.pinned = !!(flags & GROUP_PINNED);
	}
	return attr;
}

static int open_event(struct perf_evsel **out, const struct event *event, struct place place,
		      unsigned flags, struct perf_evsel *leader)
{
	struct perf_event_attr attr = group_attr(event, flags, !leader);

	return kernel_open(out, &attr, place, leader);
}

int group_open(struct group *group, const struct plan_group *plan, struct place place,
	       unsigned flags, struct group_failure *failure)
{
	*group = (struct group){ .plan = plan,
				 .event_of_member = mem_alloc(plan->members.nr, sizeof(size_t)) };
	flags |= plan->pinned ? GROUP_PINNED : 0;
	for (size_t i = 0; i < plan->members.nr; i++) {
		const struct plan_member *member = &plan->members.at[i];
		struct perf_evsel *event;
		int rc;

		if (member->copy_of >= 0)
			continue;
		rc = open_event(&event, &member->event, place, flags,
				group->events.nr ? group->events.at[0] : NULL);
		if (rc < 0) {
			*failure = (struct group_failure){ rc, plan, member, place, flags };
			group_close(group);
			return rc;
		}
		group->event_of_member[i] = group->events.nr;
		vec_add(&group->events, event);
	}
	for (size_t i = 0; i < plan->members.nr; i++)
		if (plan->members.at[i].copy_of >= 0)
			group->event_of_member[i] =
				group->event_of_member[plan->members.at[i].copy_of];
	group->fd = kernel_fd(group->events.at[0]);
	group->now = mem_alloc(1, values_size(group));
	group->mark = mem_alloc(1, values_size(group));
	if (place.is_cgroup)
		group->excess = mem_alloc(1, values_size(group));
	return 0;
}

void group_close(struct group *group)
{
	/* The leader goes last, or each of the others would be scheduled by itself. */
	while (group->events.nr)
		kernel_close(group->events.at[--group->events.nr]);
	vec_free(&group->events);
	free(group->event_of_member);
	free(group->now);
	free(group->mark);
	free(group->excess);
}

int group_try_event(const struct event *event, const struct event *leader, struct place place,
		    unsigned flags)
{
	struct perf_evsel *first = NULL, *tried = NULL;
	int rc = leader ? open_event(&first, leader, place, flags, NULL) : 0;

	if (rc == 0)
		rc = open_event(&tried, event, place, flags, first);
	kernel_close(tried);
	kernel_close(first);
	return rc;
}

/* A read that meets an exiting child can miss it, and so fall behind the read before. */
static uint64_t ahead(uint64_t now, uint64_t mark)
{
	return now > mark ? now - mark : 0;
}

/* `sum` may be `before`. */
static void add_gain(struct group_values *sum, const struct group_values *now,
		     const struct group_values *before)
{
	sum->enabled_ns += ahead(now->enabled_ns, before->enabled_ns);
	sum->running_ns += ahead(now->running_ns, before->running_ns);
	for (size_t i = 0; i < now->nr; i++)
		sum->counts[i] += ahead(now->counts[i], before->counts[i]);
}

static void take_off(struct group_values *now, const struct group_values *excess)
{
	now->enabled_ns = ahead(now->enabled_ns, excess->enabled_ns);
	now->running_ns = ahead(now->running_ns, excess->running_ns);
	for (size_t i = 0; i < now->nr; i++)
		now->counts[i] = ahead(now->counts[i], excess->counts[i]);
}

/*
 * When a cgroup's first counter starts, the kernel can add all the time since its last one stopped.
 * That would spoil the scaling, so counting begins with a read.
 */
int group_enable(struct group *group, bool on)
{
	struct group_values *excess = group->excess, *now = group->now, *before;
	int rc;

	if (!on || !excess || !group_read(group, 0))
		return kernel_enable(group->events.at[0], on);
	before = memcpy(mem_alloc(1, values_size(group)), now, values_size(group));
	rc = kernel_enable(group->events.at[0], on);
	if (rc == 0 && group_read(group, 0))
		add_gain(excess, now, before);
	free(before);
	return rc;
}

bool group_read(struct group *group, int64_t patience_ns)
{
	size_t size = values_size(group);
	int64_t give_up_ns = 0;
	ssize_t got;

	/* ECHILD: a child's copy of the group is half built or half gone (__perf_read_group_add).
	 */
	for (int tries = 1;; tries++) {
		got = read(group->fd, group->now, size);
		if (got >= 0 || (errno != ECHILD && errno != EINTR))
			break;
		if (tries == 1)
			give_up_ns = monotonic_ns() + patience_ns;
		if (tries < EAGER_READS)
			continue;
		if (monotonic_ns() > give_up_ns)
			break;
		usleep(READ_PAUSE_US);
	}
	/* Short: a pinned group lost its counters, or the group fell apart with its CPU offline. */
	group->unreadable = got != (ssize_t)size;
	if (group->excess && !group->unreadable)
		take_off(group->now, group->excess);
	return !group->unreadable;
}

struct reading group_gain(const struct group *group, size_t member, bool since_mark)
{
	const struct group_values *now = group->now, *mark = since_mark ? group->mark : NULL;
	size_t event = group->event_of_member[member];

	if (group->unreadable)
		return (struct reading){ .status = STATUS_NOT_COUNTED };
	return (struct reading){
		.count = ahead(now->counts[event], mark ? mark->counts[event] : 0),
		.enabled_ns = (double)ahead(now->enabled_ns, mark ? mark->enabled_ns : 0),
		.running_ns = (double)ahead(now->running_ns, mark ? mark->running_ns : 0),
	};
}

void group_mark(struct group *group)
{
	if (!group->unreadable)
		add_gain(group->mark, group->now, group->mark);
}
