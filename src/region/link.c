/* SPDX-License-Identifier: MIT */
#include "region/link.h"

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
		return -errno;
	close(*fd);
	*fd = moved;
	return 0;
}

static int ask(const struct link *link, struct region_message *message, int *fd)
{
	int rc = cpuperf_send(link->socket, message, -1);

	*fd = -1;
	return rc < 0 ? rc : cpuperf_receive(link->socket, message, fd);
}

static int fetch_block(struct link *link, const char *key, struct region_message *message)
{
	struct sockaddr_un address;
	socklen_t length = cpuperf_address(&address, key);
	void *block = MAP_FAILED;
	struct stat status;
	int fd, rc;

	link->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (link->socket < 0 ||
	    TEMP_FAILURE_RETRY(connect(link->socket, (struct sockaddr *)&address, length)) < 0)
		return -errno;
	rc = ask(link, message, &fd);
	if (rc < 0)
		return rc;
	if (fstat(fd, &status) == 0)
		block = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	if (block == MAP_FAILED)
		return -ENOMEM;
	link->block = block;
	return 0;
}

static void unmap_pages(struct link_event *events, uint32_t nr)
{
	for (uint32_t i = 0; i < nr; i++) {
		if (events[i].page)
			munmap(events[i].page, getpagesize());
		events[i].page = NULL;
	}
}

/* Whether rdpmc can read the event. The kernel allows it only while the page is mapped. */
static bool map_page(struct link_event *event, int fd)
{
	void *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

	if (page == MAP_FAILED)
		return false;
	event->page = page;
	return event->page->cap_user_rdpmc;
}

static int open_group(struct link *link, uint32_t first, const struct region_message *message)
{
	struct region_event *wanted = &link->block->events[first];
	struct link_event *events = &link->events[first];
	bool direct = HAVE_RDPMC && wanted->use_rdpmc;

	for (uint32_t i = 0; i < wanted->group_size; i++) {
		int fd = (int)syscall(SYS_perf_event_open, wanted[i].attr, 0, -1, events->fd,
				      PERF_FLAG_FD_CLOEXEC);
		int rc;

		if (fd < 0)
			return -errno;
		direct = direct && map_page(&events[i], fd);
		rc = cpuperf_send(link->socket, message, fd);
		if (i == 0)
			events->fd = fd;
		else
			close(fd);
		if (rc < 0)
			return rc;
	}
	if (!direct)
		unmap_pages(events, wanted->group_size);
	return move_up(&events->fd);
}

int cpuperf_link_open(struct link *link, const char *key)
{
	struct region_message message = { .version = REGION_VERSION,
					  .step = REGION_HELLO,
					  .tid = (int32_t)syscall(SYS_gettid) };
	const struct region_block *block;
	int none, rc;

	memcpy(message.secret, key + REGION_KEY_LENGTH, REGION_KEY_LENGTH);
	prctl(PR_GET_NAME, message.thread_name);
	rc = fetch_block(link, key, &message);
	block = link->block;
	if (!block)
		return rc;
	link->events = calloc(block->nr_events + 1, sizeof(*link->events));
	if (!link->events)
		return -ENOMEM;
	for (uint32_t i = 0; i < block->nr_events; i++)
		link->events[i].fd = -1;

	message.step = REGION_EVENT;
	rc = move_up(&link->socket);
	for (uint32_t i = 0; rc == 0 && i < block->nr_events; i += block->events[i].group_size)
		rc = open_group(link, i, &message);
	message.step = REGION_START;
	return rc < 0 ? rc : ask(link, &message, &none);
}

static bool read_directly(const struct link_event *events, uint32_t nr, uint64_t *words)
{
	struct rdpmc_reading reading;

	for (uint32_t i = nr; i--;) {
		if (!rdpmc_read(events[i].page, &reading))
			return false;
		words[REGION_GROUP_COUNTS + i] = reading.count;
		words[REGION_GROUP_ENABLED] = reading.enabled_ns;
		words[REGION_GROUP_RUNNING] = reading.running_ns;
	}
	words[REGION_GROUP_SIZE] = nr;
	return true;
}

int cpuperf_link_read(const struct link *link, uint64_t *snapshot)
{
	const struct region_block *block = link->block;
	struct timespec now;

	if (atomic_load_explicit(&block->abandoned, memory_order_relaxed))
		return -EBADF;
	clock_gettime(CLOCK_MONOTONIC, &now);
	*snapshot++ = (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
	for (uint32_t i = 0, nr; i < block->nr_events; i += nr) {
		const struct link_event *leader = &link->events[i];
		long size, got;

		nr = block->events[i].group_size;
		size = (long)sizeof(*snapshot) * (REGION_GROUP_COUNTS + nr);
		if (!leader->page || !read_directly(leader, nr, snapshot)) {
			/* Not read(), at which a thread could be cancelled. */
			got = syscall(SYS_read, leader->fd, snapshot, size);
			if (got != size)
				return got < 0 ? -errno : -EBUSY;
		}
		snapshot += REGION_GROUP_COUNTS + nr;
	}
	return 0;
}

void cpuperf_link_close(struct link *link, bool forked)
{
	/* If the program closed our descriptors, their numbers may be its own by now. */
	bool ours = true;
	uint64_t id;

	for (uint32_t i = 0; link->events && i < link->block->nr_events; i++) {
		int fd = link->events[i].fd;

		if (fd >= 0 && (ours = ours && ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0))
			close(fd);
	}
	if (link->events && !forked)
		unmap_pages(link->events, link->block->nr_events);
	free(link->events);
	if (link->block)
		munmap(link->block, link->block->size);
	if (link->socket >= 0 && ours)
		close(link->socket);
	*link = (struct link){ .socket = -1 };
}
