/* SPDX-License-Identifier: MIT */
#include "region/uplink.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "region/rdpmc.h"

#define LOW_DESCRIPTORS 512

/* A descriptor stays valid above the soft limit, where the program cannot miss it. */
static int copy_beyond(int fd, const struct rlimit *limit)
{
	int copy;

	if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit->rlim_max, limit->rlim_max }) < 0)
		return -1;
	copy = fcntl(fd, F_DUPFD_CLOEXEC, (int)limit->rlim_cur);
	setrlimit(RLIMIT_NOFILE, limit);
	return copy;
}

/*
 * Moves a descriptor out of the program's way. However many threads mark regions, the low numbers
 * stay free; and if the program closes all it has, its next files do not get our numbers.
 */
static int move_up(int *fd)
{
	struct rlimit limit = { 0 };
	int moved;

	getrlimit(RLIMIT_NOFILE, &limit);
	moved = fcntl(*fd, F_DUPFD_CLOEXEC,
		      limit.rlim_cur / 2 < LOW_DESCRIPTORS ? (int)limit.rlim_cur / 2 :
							     LOW_DESCRIPTORS);
	if (moved < 0)
		moved = copy_beyond(*fd, &limit);
	if (moved < 0)
		return -EMFILE;
	close(*fd);
	*fd = moved;
	return 0;
}

static int ask(const struct uplink *uplink, struct region_message *message, int *fd)
{
	int rc = cpuperf_send(uplink->socket, message, -1);

	*fd = -1;
	return rc < 0 ? rc : cpuperf_receive(uplink->socket, message, fd);
}

static int fetch_block(struct uplink *uplink, const char *key, struct region_message *message)
{
	struct sockaddr_un address;
	socklen_t length = cpuperf_address(&address, key);
	void *block = MAP_FAILED;
	struct stat status;
	int fd, rc;

	uplink->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (uplink->socket < 0 ||
	    TEMP_FAILURE_RETRY(connect(uplink->socket, (struct sockaddr *)&address, length)) < 0)
		return -errno;
	rc = ask(uplink, message, &fd);
	if (rc < 0)
		return rc;
	if (fstat(fd, &status) == 0)
		block = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	if (block == MAP_FAILED)
		return -ENOMEM;
	uplink->block = block;
	return 0;
}

static void drop_pages(struct uplink_group *group, bool mapped)
{
	for (uint32_t i = 0; mapped && group->pages && i < group->wanted->group_size; i++)
		if (group->pages[i])
			munmap(group->pages[i], getpagesize());
	free(group->pages);
	group->pages = NULL;
}

/* The kernel allows rdpmc only while the event's page is mapped. */
static void map_page(struct uplink_group *group, uint32_t member, int fd)
{
	struct perf_event_mmap_page *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

	if (page != MAP_FAILED)
		group->pages[member] = page;
	if (page == MAP_FAILED || !page->cap_user_rdpmc || !page->cap_user_time)
		drop_pages(group, true);
}

static int open_group(const struct uplink *uplink, struct uplink_group *group,
		      const struct region_message *message)
{
	const struct region_event *wanted = group->wanted;

	if (HAVE_RDPMC && wanted->use_rdpmc)
		group->pages = calloc(wanted->group_size, sizeof(struct perf_event_mmap_page *));
	for (uint32_t i = 0; i < wanted->group_size; i++) {
		int fd = (int)syscall(SYS_perf_event_open, wanted[i].attr, 0, -1, group->fd,
				      PERF_FLAG_FD_CLOEXEC);
		int rc;

		if (fd < 0)
			return -errno;
		if (group->pages)
			map_page(group, i, fd);
		rc = cpuperf_send(uplink->socket, message, fd);
		if (i == 0)
			group->fd = fd;
		else
			close(fd);
		if (rc < 0)
			return rc;
	}
	return move_up(&group->fd);
}

static int open_groups(struct uplink *uplink, const struct region_message *message)
{
	const struct region_block *block = uplink->block;
	size_t word = 1;
	int rc = 0;

	uplink->groups = calloc(block->nr_events + 1, sizeof(*uplink->groups));
	uplink->snapshot = calloc(block->nr_words, sizeof(*uplink->snapshot));
	if (!uplink->groups || !uplink->snapshot)
		return -ENOMEM;
	for (uint32_t i = 0; rc == 0 && i < block->nr_events; i += block->events[i].group_size) {
		struct uplink_group *group = &uplink->groups[uplink->nr_groups++];

		*group = (struct uplink_group){ &block->events[i], -1, NULL,
						uplink->snapshot + word };
		word += REGION_GROUP_COUNTS + group->wanted->group_size;
		if (!uplink->home && !group->wanted->is_task_clock)
			uplink->home = group;
		rc = open_group(uplink, group, message);
	}
	return rc;
}

int cpuperf_uplink_open(struct uplink *uplink, const char *key)
{
	struct region_message message = { .version = REGION_VERSION,
					  .step = REGION_HELLO,
					  .tid = (int32_t)syscall(SYS_gettid) };
	int none, rc;

	memcpy(message.secret, key + REGION_KEY_LENGTH, REGION_KEY_LENGTH);
	prctl(PR_GET_NAME, message.thread_name);
	rc = fetch_block(uplink, key, &message);
	if (!uplink->block)
		return rc;
	message.step = REGION_EVENT;
	rc = move_up(&uplink->socket);
	if (rc == 0)
		rc = open_groups(uplink, &message);
	message.step = REGION_START;
	return rc < 0 ? rc : ask(uplink, &message, &none);
}

static bool read_directly(const struct uplink_group *group)
{
	struct rdpmc_reading reading;

	for (uint32_t i = group->wanted->group_size; i--;) {
		if (!rdpmc_read(group->pages[i], group->wanted->core_type, &reading))
			return false;
		group->words[REGION_GROUP_COUNTS + i] = reading.count;
		group->words[REGION_GROUP_ENABLED] = reading.enabled_ns;
		group->words[REGION_GROUP_RUNNING] = reading.running_ns;
	}
	return true;
}

static int read_group(const struct uplink_group *group)
{
	long size = (long)sizeof(uint64_t) * (REGION_GROUP_COUNTS + group->wanted->group_size), got;

	if (group->pages && read_directly(group))
		return 0;
	/* Not read(), at which a thread could be cancelled. */
	got = syscall(SYS_read, group->fd, group->words, size);
	return got == size ? 0 : got < 0 ? -errno : -EBUSY;
}

static uint64_t time_away_ns(const struct uplink_group *clock)
{
	return clock->words[REGION_GROUP_ENABLED] - clock->words[REGION_GROUP_RUNNING];
}

static void advance_task_clock(const struct uplink_group *group, uint64_t ns)
{
	group->words[REGION_GROUP_ENABLED] += ns;
	group->words[REGION_GROUP_RUNNING] += ns;
	group->words[REGION_GROUP_COUNTS] += ns;
}

/*
 * The first group read says how long the thread ran, which saves a read of task-clock, and whether
 * it stayed on one core type, in which case the other types' groups gained nothing.
 */
int cpuperf_uplink_read(struct uplink *uplink)
{
	const struct uplink_group *home = uplink->home;
	uint64_t away_ns = home ? time_away_ns(home) : 0;
	uint64_t enabled_ns = home ? home->words[REGION_GROUP_ENABLED] : 0;
	struct timespec now;
	bool stayed;
	int rc;

	if (atomic_load_explicit(&uplink->block->abandoned, memory_order_relaxed))
		return -EBADF;
	clock_gettime(CLOCK_MONOTONIC, &now);
	uplink->snapshot[0] = (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
	rc = home ? read_group(home) : 0;
	stayed = home && home->wanted->core_type && time_away_ns(home) == away_ns;
	for (size_t i = 0; rc == 0 && i < uplink->nr_groups; i++) {
		const struct uplink_group *group = &uplink->groups[i];
		unsigned type = group->wanted->core_type;
		uint64_t running_ns = group->words[REGION_GROUP_RUNNING];

		if (group == home || (stayed && type && type != home->wanted->core_type))
			continue;
		if (home && group->wanted->is_task_clock)
			advance_task_clock(group, home->words[REGION_GROUP_ENABLED] - enabled_ns);
		else
			rc = read_group(group);
		if (group->wanted->is_clock && group->words[REGION_GROUP_RUNNING] != running_ns)
			uplink->home = group;
	}
	return rc;
}

void cpuperf_uplink_close(struct uplink *uplink, bool forked)
{
	/* If the program closed our descriptors, their numbers may be its own by now. */
	bool ours = true;
	uint64_t id;

	for (size_t i = 0; i < uplink->nr_groups; i++) {
		struct uplink_group *group = &uplink->groups[i];

		ours = ours && (group->fd < 0 || ioctl(group->fd, PERF_EVENT_IOC_ID, &id) == 0);
		if (ours && group->fd >= 0)
			close(group->fd);
		drop_pages(group, !forked);
	}
	free(uplink->groups);
	free(uplink->snapshot);
	if (uplink->block)
		munmap(uplink->block, uplink->block->size);
	if (ours && uplink->socket >= 0)
		close(uplink->socket);
	*uplink = (struct uplink){ .socket = -1 };
}
