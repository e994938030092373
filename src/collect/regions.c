/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/regions.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <unistd.h>

#include "collect/marked.h"

#define STRING(macro) SPELLED(macro)
#define SPELLED(text) #text

/* Shares of the command's CPU time that its hardware totals must cover. */
#define COVERS_ALL 0.995
#define COVERS_ENOUGH 0.8

struct regions {
	struct recording *recording;
	char variable[sizeof(REGION_VARIABLE "=") + 2 * REGION_KEY_LENGTH];
	int listener, poller;
	struct bank *bank;
	struct marked_plan plan;
	VEC(struct marked *) threads;
	size_t nr_started; /* of those */
	bool any_started;

	/* Since the last report, and before that. The first scope is the threads' total. */
	struct counts fresh, earlier;

	/* The command's CPU time, where it has hardware groups. */
	struct perf_evsel *clock;
	uint64_t clock_mark_ns;

	struct region_faults faults[REGION_NR_FAULTS];
	unsigned nr_failed;
	int first_error;
};

static const char *key_of(const struct regions *regions)
{
	return regions->variable + strlen(REGION_VARIABLE "=");
}

static int watch(const struct regions *regions, int fd, struct marked *thread)
{
	struct epoll_event event = { .events = EPOLLIN, .data.ptr = thread };

	return epoll_ctl(regions->poller, EPOLL_CTL_ADD, fd, &event);
}

static int listen_for_threads(struct regions *regions)
{
	struct sockaddr_un address;
	uint64_t key[2];

	if (getentropy(key, sizeof(key)) < 0)
		return -1;
	snprintf(regions->variable, sizeof(regions->variable),
		 REGION_VARIABLE "=%016" PRIx64 "%016" PRIx64, key[0], key[1]);
	regions->poller = epoll_create1(EPOLL_CLOEXEC);
	regions->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (regions->poller < 0 || regions->listener < 0 ||
	    bind(regions->listener, (struct sockaddr *)&address,
		 cpuperf_address(&address, key_of(regions))) < 0 ||
	    listen(regions->listener, SOMAXCONN) < 0)
		return -1;
	return watch(regions, regions->listener, NULL);
}

int regions_open(struct regions **out, struct recording *recording, struct error *err)
{
	struct regions *regions = mem_alloc(1, sizeof(*regions));

	*regions = (struct regions){ .recording = recording, .listener = -1, .poller = -1 };
	counts_init(&regions->fresh);
	counts_init(&regions->earlier);
	counts_scope(&regions->fresh, "", NULL);
	if (listen_for_threads(regions) < 0) {
		error_write(err, "cannot make a socket for --regions: %m");
		regions_close(regions);
		return -EIO;
	}
	*out = regions;
	return 0;
}

void regions_close(struct regions *regions)
{
	if (!regions)
		return;
	vec_each(thread, &regions->threads) {
		marked_close(*thread);
		free(*thread);
	}
	vec_free(&regions->threads);
	vec_free(&regions->plan.groups);
	counts_free(&regions->fresh);
	counts_free(&regions->earlier);
	kernel_close(regions->clock);
	if (regions->listener >= 0)
		close(regions->listener);
	if (regions->poller >= 0)
		close(regions->poller);
	free(regions);
}

char *regions_variable(struct regions *regions)
{
	return regions->variable;
}

int regions_fd(const struct regions *regions)
{
	return regions ? regions->poller : -1;
}

int regions_start(struct regions *regions, struct bank *bank, const tool_list *tools, unsigned pass,
		  struct error *err)
{
	const struct perf_event_attr clock = { .type = PERF_TYPE_SOFTWARE,
					       .config = PERF_COUNT_SW_TASK_CLOCK,
					       .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED,
					       .disabled = 1,
					       .enable_on_exec = 1,
					       .inherit = 1,
					       .exclude_kernel = 1 };
	int rc = 0;

	regions->bank = bank;
	marked_plan_init(&regions->plan, bank);
	regions->plan.tools = tools;
	regions->plan.pass = pass;
	vec_each(at, &regions->plan.groups)
		if (rc == 0 && !regions->clock && at->group->plan->kind == EVENT_CORE)
			rc = kernel_open(&regions->clock, &clock, bank->layout.sites.at->place,
					 NULL);
	return rc < 0 ? error_set(err, rc, "cannot count task-clock: %s", strerror(-rc)) : 0;
}

static void enable_own_hardware(struct regions *regions, bool on)
{
	vec_each(open, &regions->bank->groups)
		if (open->group.plan->kind == EVENT_CORE)
			group_enable(&open->group, on);
}

static void note_failure(struct regions *regions, int error)
{
	if (!regions->nr_failed++)
		regions->first_error = error;
}

static void collect(struct regions *regions, struct marked *thread)
{
	if (!thread->started)
		return;
	marked_collect_regions(thread, &regions->plan, &regions->fresh);
	marked_collect_total(thread, &regions->plan, regions->fresh.scopes.at);
}

static void add_fault(struct region_faults *sum, uint64_t times, const char *name)
{
	if (!sum->times)
		snprintf(sum->first_name, sizeof(sum->first_name), "%.*s",
			 (int)sizeof(sum->first_name) - 1, name);
	sum->times += times;
}

/* `rc` is why we end it, or -EPIPE if the thread did. */
static void retire(struct regions *regions, struct marked *thread, int rc)
{
	const struct region_block *block = thread->block;
	bool started = thread->started;

	collect(regions, thread);
	for (int i = 0; block && i < REGION_NR_FAULTS; i++)
		add_fault(&regions->faults[i], block->faults[i].times, block->faults[i].first_name);
	if (block && (size_t)block->innermost - 1 < thread->nodes.nr)
		add_fault(&regions->faults[REGION_UNENDED], 1,
			  thread->nodes.at[block->innermost - 1].path);
	if (block && block->error)
		note_failure(regions, block->error);
	else if (rc != -EPIPE && rc != -ECONNRESET)
		note_failure(regions, -rc);

	/* A forked command may hold a copy of the socket for a moment yet. */
	epoll_ctl(regions->poller, EPOLL_CTL_DEL, thread->socket, NULL);
	marked_close(thread);
	regions->threads.at[thread->index] = *vec_last(&regions->threads);
	regions->threads.at[thread->index]->index = thread->index;
	regions->threads.nr--;
	free(thread);
	if (started && --regions->nr_started == 0)
		enable_own_hardware(regions, true);
}

static int start_thread(struct regions *regions, struct marked *thread)
{
	int rc;

	if (regions->nr_started == 0)
		enable_own_hardware(regions, false);
	rc = marked_start(thread, &regions->plan);
	regions->nr_started += thread->started;
	regions->any_started |= thread->started;
	if (regions->nr_started == 0)
		enable_own_hardware(regions, true);
	return rc;
}

static int take_message(struct regions *regions, struct marked *thread)
{
	struct region_message message;
	int fd, rc = cpuperf_receive(thread->socket, &message, &fd);

	if (fd >= 0)
		vec_add(&thread->events, fd);
	if (rc < 0)
		return rc;
	/* Not from our command: hang up, as if it had. */
	if (memcmp(message.secret, key_of(regions) + REGION_KEY_LENGTH, REGION_KEY_LENGTH) != 0)
		return -EPIPE;
	if (message.step == REGION_HELLO && !thread->block) {
		thread->hello = message;
		return marked_greet(thread, &regions->plan);
	}
	if (!thread->block || thread->started)
		return -EPROTO;
	return message.step == REGION_START ? start_thread(regions, thread) : 0;
}

static void accept_thread(struct regions *regions)
{
	int fd = accept4(regions->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	struct marked *thread;

	if (fd < 0) {
		if (errno == EAGAIN || errno == ECONNABORTED)
			return;
		/* Threads must not wait for an answer that cannot come. */
		note_failure(regions, errno);
		close(regions->listener);
		regions->listener = -1;
		return;
	}
	thread = mem_alloc(1, sizeof(*thread));
	thread->socket = fd;
	thread->index = regions->threads.nr;
	vec_add(&regions->threads, thread);
	if (watch(regions, fd, thread) < 0)
		retire(regions, thread, -errno);
}

void regions_serve(struct regions *regions)
{
	struct epoll_event ready[64];
	int nr = epoll_wait(regions->poller, ready, ARRAY_SIZE(ready), 0);

	for (int i = 0; i < nr; i++) {
		struct marked *thread = ready[i].data.ptr;
		int rc = thread ? take_message(regions, thread) : 0;

		if (!thread)
			accept_thread(regions);
		if (rc < 0 && rc != -EAGAIN)
			retire(regions, thread, rc);
	}
}

void regions_refresh(struct regions *regions)
{
	vec_each(thread, &regions->threads)
		if ((*thread)->started)
			marked_collect_total(*thread, &regions->plan, regions->fresh.scopes.at);
}

static void note_faults(const struct regions *regions)
{
	static const char *const kinds[REGION_NR_FAULTS] = {
		[REGION_UNMATCHED_END] = "ends that matched no begin",
		[REGION_UNENDED] = "begins that had no end",
		[REGION_TOO_MANY] =
			"regions beyond a thread's limit of " STRING(REGION_MAX_NODES) " names",
		[REGION_TOO_DEEP] = "regions nested more than " STRING(REGION_MAX_DEPTH) " deep",
		[REGION_BAD_NAME] =
			"regions with no name, or one of over " STRING(REGION_MAX_NAME) " bytes",
	};

	for (int i = 0; i < REGION_NR_FAULTS; i++)
		if (regions->faults[i].times)
			recording_note(regions->recording,
				       "Left out %s: %" PRIu64 ", the first being '%s'.", kinds[i],
				       regions->faults[i].times, regions->faults[i].first_name);
	if (regions->nr_failed)
		recording_note(regions->recording, "The regions of %s are incomplete: %s.",
			       regions->nr_failed == 1 ? "a thread" : "some threads",
			       regions->first_error == EPROTO ?
				       "the program's libcpuperf is not of this version" :
				       strerror(regions->first_error));
	else if (!regions->any_started)
		recording_note(regions->recording,
			       "The command marked no region: see cpuperf(3) for how to.");
}

/* The CPU time of the command's tasks, to which every group's enabled time should add up. */
static double cpu_time_ns(struct regions *regions, bool interval)
{
	uint64_t mark_ns = interval ? regions->clock_mark_ns : 0, count_and_time[2];

	if (read(kernel_fd(regions->clock), count_and_time, sizeof(count_and_time)) <= 0 ||
	    count_and_time[1] < mark_ns)
		return 0;
	regions->clock_mark_ns = count_and_time[1];
	return (double)(count_and_time[1] - mark_ns);
}

/* Other groups are scaled up to their enabled time, or on a hybrid CPU to the clock's running time.
 */
static void stretch(struct reading *reading, bool is_clock, double covered)
{
	if (covered < COVERS_ENOUGH) {
		reading->status = STATUS_NOT_COUNTED;
		return;
	}
	reading->enabled_ns /= covered;
	if (is_clock && reading->running_ns > 0) {
		reading->running_ns /= covered;
		reading->count = (uint64_t)(reading->count / covered);
		reading->status = STATUS_SCALED;
	}
}

/* Threads that mark nothing have no hardware counters while others mark. */
static void allow_for_unmarked(struct regions *regions, struct scope *total, bool interval)
{
	double whole_ns = cpu_time_ns(regions, interval), least = 1;

	vec_each(at, &regions->plan.groups) {
		const struct plan_group *plan = at->group->plan;

		vec_each(member, &plan->members) {
			struct reading *reading = scope_reading(total, member->counter);
			double covered = reading->enabled_ns / whole_ns;

			if (!regions->any_started || plan->kind != EVENT_CORE ||
			    reading->status != STATUS_OK || !(covered < COVERS_ALL))
				continue;
			least = covered < least ? covered : least;
			stretch(reading, plan->is_clock, covered);
		}
	}
	if (least < 1 && !interval)
		recording_note(regions->recording,
			       "Threads that mark no region used %.1f%% of the CPU time, with no "
			       "hardware counters, so the hardware totals are %s. Run without "
			       "--regions for exact ones.",
			       100 * (1 - least), least < COVERS_ENOUGH ? "withheld" : "scaled up");
}

void regions_report(struct regions *regions, struct counts *counts, bool interval)
{
	for (size_t i = regions->threads.nr; !interval && i > 0; i--)
		retire(regions, regions->threads.at[i - 1], -EPIPE);
	vec_each(thread, &regions->threads)
		collect(regions, *thread);
	counts_add(&regions->earlier, &regions->fresh, regions->recording);
	counts_add(counts, interval ? &regions->fresh : &regions->earlier, regions->recording);
	counts_clear(&regions->fresh);
	if (regions->clock)
		allow_for_unmarked(regions, counts->scopes.at, interval);
	if (!interval)
		note_faults(regions);
}
