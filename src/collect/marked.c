/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/marked.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define COPY_TRIES 1000

void marked_plan_init(struct marked_plan *plan, const struct bank *bank)
{
	plan->nr_words = 1;
	plan->per_thread = bank->layout.target->regions_per_thread;
	vec_each(open, &bank->groups) {
		if (open->site.place.cpu >= 0)
			continue;
		vec_add(&plan->groups,
			(struct marked_group){ &open->group, plan->nr_events, plan->nr_words });
		plan->nr_events += open->group.events.nr;
		plan->nr_words += REGION_GROUP_COUNTS + open->group.events.nr;
	}
}

static void describe_group(const struct group *group, struct region_event *events)
{
	const struct plan_group *plan = group->plan;
	const struct event *first = &plan->members.at[0].event;

	events->group_size = (uint32_t)group->events.nr;
	events->core_type = plan->kind == EVENT_CORE ? plan->core : CORE_ANY;
	events->is_clock = plan->is_clock;
	events->is_task_clock = group->events.nr == 1 && first->attr_type == PERF_TYPE_SOFTWARE &&
				first->attr_config == PERF_COUNT_SW_TASK_CLOCK;
	/* Top-down fractions share one register, and only read() turns them into counts. */
	events->use_rdpmc = plan->kind == EVENT_CORE && !plan->has_metrics;
	for (size_t i = 0; i < plan->members.nr; i++) {
		size_t event = group->event_of_member[i];
		struct perf_event_attr attr = group_attr(
			&plan->members.at[i].event, plan->pinned ? GROUP_PINNED : 0, event == 0);

		attr.size = sizeof(attr);
		if (plan->members.at[i].copy_of < 0)
			memcpy(events[event].attr, &attr, sizeof(attr));
	}
}

/* Returns its descriptor. It is sealed, so that the program cannot take pages from under us. */
static int make_block(struct marked *thread, const struct marked_plan *plan)
{
	size_t size = region_node_offset(plan->nr_events, plan->nr_words, REGION_MAX_NODES + 1);
	int fd = memfd_create("cpuperf-regions", MFD_CLOEXEC | MFD_ALLOW_SEALING), rc;
	struct region_block *block = MAP_FAILED;

	if (fd < 0)
		return -errno;
	if (ftruncate(fd, (off_t)size) == 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
		block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (block == MAP_FAILED) {
		rc = -errno;
		close(fd);
		return rc;
	}
	block->size = size;
	block->nr_events = plan->nr_events;
	block->nr_words = plan->nr_words;
	vec_each(at, &plan->groups)
		describe_group(at->group, &block->events[at->first_event]);
	thread->block = block;
	thread->block_size = size;
	return fd;
}

int marked_greet(struct marked *thread, const struct marked_plan *plan)
{
	int fd = make_block(thread, plan), rc;

	if (fd < 0)
		return fd;
	thread->hello.thread_name[sizeof(thread->hello.thread_name) - 1] = '\0';
	thread->mark = arena_alloc(&thread->arena, plan->nr_words, sizeof(uint64_t));
	rc = cpuperf_send(thread->socket, &thread->hello, fd);
	close(fd);
	return rc;
}

int marked_start(struct marked *thread, const struct marked_plan *plan)
{
	struct region_message start = { .version = REGION_VERSION, .step = REGION_START };

	if (thread->events.nr != plan->nr_events)
		return -EPROTO;
	vec_each(at, &plan->groups)
		if (ioctl(thread->events.at[at->first_event], PERF_EVENT_IOC_ENABLE, 0) < 0)
			return -errno;
	thread->started = true;
	return cpuperf_send(thread->socket, &start, -1);
}

static const struct region_node *node_at(const struct marked *thread,
					 const struct marked_plan *plan, size_t index)
{
	return (const void *)((const char *)thread->block +
			      region_node_offset(plan->nr_events, plan->nr_words, index + 1));
}

static void learn_nodes(struct marked *thread, const struct marked_plan *plan)
{
	uint32_t nr = atomic_load_explicit(&thread->block->nr_nodes, memory_order_acquire);

	while (thread->nodes.nr < nr && thread->nodes.nr < REGION_MAX_NODES) {
		const struct region_node *node = node_at(thread, plan, thread->nodes.nr);
		uint32_t parent = node->parent - 1;
		bool nested = parent < thread->nodes.nr;

		vec_add(&thread->nodes,
			(struct marked_node){
				arena_printf(&thread->arena, "%s%s%.*s",
					     nested ? thread->nodes.at[parent].path : "",
					     nested ? "/" : "", REGION_MAX_NAME, node->name),
				arena_alloc(&thread->arena, 1 + plan->nr_words,
					    sizeof(uint64_t)) });
	}
}

/* The calls, then the sums. False if the thread kept changing them: they can wait. */
static bool copy_node(const struct region_node *node, size_t nr_words, uint64_t *copy)
{
	for (int i = 0; i < COPY_TRIES; i++) {
		copy[0] = atomic_load_explicit(&node->calls, memory_order_acquire);
		memcpy(copy + 1, node->sums + copy[0] % 2 * nr_words, nr_words * sizeof(*copy));
		atomic_thread_fence(memory_order_acquire);
		if (atomic_load_explicit(&node->calls, memory_order_relaxed) == copy[0])
			return true;
	}
	return false;
}

/* `now` and `mark` are snapshots. */
static void add_group(struct scope *scope, const struct marked_group *at, const uint64_t *now,
		      const uint64_t *mark, enum status status)
{
	const struct plan_group *plan = at->group->plan;

	now += at->first_word;
	mark += at->first_word;
	for (size_t i = 0; i < plan->members.nr; i++) {
		size_t word = REGION_GROUP_COUNTS + at->group->event_of_member[i];
		struct reading *reading = scope_reading(scope, plan->members.at[i].counter);

		reading->present = true;
		reading->count += now[word] - mark[word];
		reading->enabled_ns +=
			(double)(now[REGION_GROUP_ENABLED] - mark[REGION_GROUP_ENABLED]);
		reading->running_ns +=
			(double)(now[REGION_GROUP_RUNNING] - mark[REGION_GROUP_RUNNING]);
		if (reading->status < status)
			reading->status = status;
	}
}

/*
 * Groups are read one after another, so each saw a slightly different stretch. Those that take
 * turns are scaled up, and a ratio of two holds only if that is to the same time.
 */
static void align_turns(struct scope *scope, const struct marked_plan *plan)
{
	double longest_ns[NR_CORE_TYPES] = { 0 };

	vec_each(at, &plan->groups) {
		const struct plan_group *group = at->group->plan;
		double ns = scope_reading(scope, group->members.at->counter)->enabled_ns;

		if (plan_group_takes_turns(group) && longest_ns[group->core] < ns)
			longest_ns[group->core] = ns;
	}
	vec_each(at, &plan->groups) {
		const struct plan_group *group = at->group->plan;

		for (size_t i = 0; plan_group_takes_turns(group) && i < group->members.nr; i++)
			scope_reading(scope, group->members.at[i].counter)->enabled_ns =
				longest_ns[group->core];
	}
}

/* It frees the name. */
static void add_calls(struct counts *counts, char *name, const char *label,
		      const struct marked_plan *plan, const uint64_t *now, const uint64_t *mark)
{
	struct scope *scope = counts_scope(counts, name, label);

	tools_report_region(plan->tools, plan->pass, now[0] - mark[0], now[1] - mark[1], scope);
	vec_each(at, &plan->groups)
		add_group(scope, at, now + 1, mark + 1, STATUS_OK);
	align_turns(scope, plan);
	free(name);
}

void marked_collect_regions(struct marked *thread, const struct marked_plan *plan,
			    struct counts *counts)
{
	size_t size = (1 + plan->nr_words) * sizeof(uint64_t);
	uint64_t *now = mem_alloc(1, size);

	learn_nodes(thread, plan);
	for (size_t i = 0; i < thread->nodes.nr; i++) {
		const struct marked_node *node = &thread->nodes.at[i];

		if (!copy_node(node_at(thread, plan, i), plan->nr_words, now))
			continue;
		add_calls(counts, mem_printf("region:%s", node->path), NULL, plan, now, node->mark);
		if (plan->per_thread)
			add_calls(counts,
				  mem_printf("thread:%d/region:%s", thread->hello.tid, node->path),
				  thread->hello.thread_name, plan, now, node->mark);
		memcpy(node->mark, now, size);
	}
	free(now);
}

void marked_collect_total(struct marked *thread, const struct marked_plan *plan,
			  struct scope *total)
{
	uint64_t *now = mem_alloc(plan->nr_words, sizeof(*now));

	vec_each(at, &plan->groups) {
		ssize_t size = (REGION_GROUP_COUNTS + at->group->events.nr) * sizeof(*now);

		if (at->group->plan->kind != EVENT_CORE)
			continue;
		if (read(thread->events.at[at->first_event], now + at->first_word, size) != size) {
			add_group(total, at, now, now, STATUS_NOT_COUNTED);
			continue;
		}
		add_group(total, at, now, thread->mark, STATUS_OK);
		memcpy(thread->mark + at->first_word, now + at->first_word, size);
	}
	free(now);
}

void marked_close(struct marked *thread)
{
	if (thread->block) {
		thread->block->abandoned = true;
		munmap(thread->block, thread->block_size);
	}
	while (thread->events.nr)
		close(thread->events.at[--thread->events.nr]);
	vec_free(&thread->events);
	vec_free(&thread->nodes);
	close(thread->socket);
	arena_free(&thread->arena);
}
