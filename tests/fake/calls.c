/* SPDX-License-Identifier: GPL-2.0-only */
/* The C library's calls that the fake PMU takes over. */
#undef _FORTIFY_SOURCE /* its inline read() would clash with ours */
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fake.h"

#define MAX_DESCRIPTORS (1 << 17)
#define SLOTS 0x400
#define FIRST_METRIC_COUNTER (UINT64_C(1) << 48)
#define CACHE_EVENT (UINT64_C(1) << 63)

/* The function that we hide. */
#define REAL(name) \
	__extension__({ \
		static __typeof__(name) *real; \
		real = real ? real : (__typeof__(name) *)dlsym(RTLD_NEXT, #name); \
	})

static struct event *events[MAX_DESCRIPTORS];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
	pthread_mutex_lock(&mutex);
}

/* Turns a negative errno into what the C library returns. */
static long unlock_with(long rc)
{
	pthread_mutex_unlock(&mutex);
	if (rc >= 0)
		return rc;
	errno = (int)-rc;
	return -1;
}

static void unlock(void)
{
	unlock_with(0);
}

__attribute__((constructor)) static void survive_forks(void)
{
	pthread_atfork(lock, unlock, unlock);
}

static struct event *event_of(int fd)
{
	return fd >= 0 && fd < MAX_DESCRIPTORS ? events[fd] : NULL;
}

struct request {
	const struct perf_event_attr *attr;
	int pid, cpu, group_fd;
	unsigned long flags;
};

static int check_permission(const struct request *request)
{
	int paranoid = description()->paranoid;

	if (description()->filter)
		return -EPERM;
	if (paranoid > 2 || (paranoid > 1 && !request->attr->exclude_kernel) ||
	    (paranoid > 0 && request->pid < 0))
		return -EACCES;
	if (request->cpu >= description()->nr_cpus || (request->pid < 0 && request->cpu < 0))
		return -EINVAL;
	return request->pid > 0 && kill(request->pid, 0) < 0 && errno == ESRCH ? -ESRCH : 0;
}

static int identify(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	unsigned named = (unsigned)(attr->config >> 32);
	uint32_t number = (uint32_t)attr->config;

	event->pmu = pmu_of_type(!generic ? attr->type : named ? named : PERF_TYPE_RAW);
	event->code = attr->config;
	if (!event->pmu)
		return -ENOENT;
	if (attr->type == PERF_TYPE_HW_CACHE)
		event->code = CACHE_EVENT | number;
	if (attr->type == PERF_TYPE_HARDWARE)
		event->code = (uint64_t)rule_value("generic", event->pmu, number, 0);
	if (generic && !event->code)
		return -ENOENT;
	event->rate = rule_value("rate", event->pmu, event->code, 0.001);
	event->counters = (uint64_t)rule_value("counters", event->pmu, event->code, 0);
	return -(int)rule_value("refuse", event->pmu, event->code, 0);
}

static int check_driver(const struct event *event, const struct request *request)
{
	const struct perf_event_attr *attr = &event->attr;
	const struct event *leader = event_of(request->group_fd);
	const struct pmu *pmu = event->pmu;

	if (pmu_is(pmu, "software"))
		return 0;
	if (!pmu_is(pmu, "core")) {
		bool filtered = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
				attr->exclude_host || attr->exclude_guest || attr->exclude_idle;

		if (filtered || attr->sample_period)
			return -EINVAL;
		return pmu_is(pmu, "uncore") && request->pid >= 0 ? -EINVAL : 0;
	}
	if (request->cpu >= 0 && (request->cpu < pmu->first_cpu || request->cpu > pmu->last_cpu))
		return -ENOENT;
	if (attr->precise_ip > rule_value("precise", pmu, event->code, 0))
		return -EOPNOTSUPP;
	if (attr->precise_ip && !attr->sample_period)
		return -EINVAL;
	if (event->counters >= FIRST_METRIC_COUNTER && (!leader || leader->code != SLOTS))
		return -EINVAL;
	return 0;
}

static bool is_real(const struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	return attr->sample_period || attr->mmap || attr->comm || attr->task ||
	       (description()->real_software && pmu_is(event->pmu, "software")) ||
	       (description()->real_core && pmu_is(event->pmu, "core"));
}

/* A software event stands in for a hardware one. */
static int open_real(const struct event *event, const struct request *request)
{
	struct perf_event_attr attr = event->attr;
	long fd;

	if (pmu_is(event->pmu, "core")) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config =
			attr.sample_period ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_PAGE_FAULTS;
		attr.config1 = attr.precise_ip = 0;
	}
	attr.size = sizeof(attr);
	/* The real machine may have fewer CPUs. */
	fd = REAL(syscall)(SYS_perf_event_open, &attr, request->pid,
			   request->cpu < sysconf(_SC_NPROCESSORS_ONLN) ? request->cpu : 0,
			   event_of(request->group_fd) ? -1 : request->group_fd, request->flags);
	return fd < 0 ? -errno : (int)fd;
}

static int open_fake(const struct event *wanted, const struct request *request)
{
	static uint64_t last_id;
	struct event *leader = event_of(request->group_fd), *event;
	int fd = eventfd(0, request->flags & PERF_FLAG_FD_CLOEXEC ? EFD_CLOEXEC : 0), rc = 0;

	if (fd < 0)
		return -errno;
	event = malloc(sizeof(*event));
	*event = *wanted;
	event->id = ++last_id;
	if (fd >= MAX_DESCRIPTORS)
		rc = -EMFILE;
	else if (request->group_fd < 0)
		group_start(event, request->pid ? request->pid : gettid(), request->cpu);
	else if (!leader || !leader->group || event->attr.pinned)
		rc = -EINVAL;
	else
		rc = group_join(leader->group, event);
	if (rc < 0) {
		REAL(close)(fd);
		free(event);
		return rc;
	}
	events[fd] = event;
	return fd;
}

static void log_open(const struct event *event, const struct request *request, int rc)
{
	const struct perf_event_attr *attr = &event->attr;
	FILE *log = description_open("opens", "ae");

	if (!log)
		return;
	fprintf(log,
		"%s 0x%" PRIx64 " %s %s config1=0x%" PRIx64 " pid=%d cpu=%d precise=%d%s%s%s%s\n",
		event->pmu ? event->pmu->name : "none", event->code,
		request->group_fd < 0 ? "leader" : "member", rc < 0 ? strerrorname_np(-rc) : "ok",
		(uint64_t)attr->config1, request->pid, request->cpu, (int)attr->precise_ip,
		attr->pinned ? " pinned" : "", attr->exclude_user ? " exclude_user" : "",
		attr->exclude_kernel ? " exclude_kernel" : "",
		attr->sample_period ? " sampling" : "");
	fclose(log);
}

static int open_event(struct request *request)
{
	const struct perf_event_attr *attr = request->attr;
	struct event event = { .attr = *attr };
	int unknown = identify(&event), rc;
	struct request checked = *request;

	if (request->flags & PERF_FLAG_PID_CGROUP)
		checked.pid = -1;
	rc = check_permission(&checked);
	rc = rc ? rc : unknown;
	rc = rc ? rc : check_driver(&event, &checked);
	if (rc == 0 && is_real(&event))
		rc = open_real(&event, request);
	else if (rc == 0)
		rc = open_fake(&event, &checked);
	log_open(&event, request, rc);
	return rc;
}

long syscall(long sysno, ...)
{
	va_list words;
	void *first;
	long rest[5];

	va_start(words, sysno);
	first = va_arg(words, void *);
	for (int i = 0; i < 5; i++)
		rest[i] = va_arg(words, long);
	va_end(words);
	if (sysno != SYS_perf_event_open)
		return REAL(syscall)(sysno, first, rest[0], rest[1], rest[2], rest[3], rest[4]);
	lock();
	return unlock_with(open_event(&(struct request){ first, (int)rest[0], (int)rest[1],
							 (int)rest[2], (unsigned)rest[3] }));
}

static uint64_t *put_times(uint64_t *word, const struct group *group, uint64_t format)
{
	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		*word++ = (uint64_t)(group->enabled_ns + 0.5);
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		*word++ = (uint64_t)(group->running_ns + 0.5);
	return word;
}

static long read_event(const struct event *event, void *buffer, size_t size)
{
	static uint64_t words[3 + 2 * MAX_MEMBERS];
	uint64_t format = event->attr.read_format, *word = words + 1;
	struct group *group = event->group;
	size_t length;

	if (!group)
		return 0;
	group_observe(group);
	/* A pinned group that found no counter reads as the end of a file. */
	if (group->core && group->leader->attr.pinned && group->enabled_ns > 0 && group->turns == 0)
		return 0;
	word = put_times(word, group, format);
	if (format & PERF_FORMAT_GROUP) {
		words[0] = 0;
		for (event = group->leader; event && words[0] < MAX_MEMBERS; event = event->next) {
			words[0]++;
			*word++ = event_count(event);
			if (format & PERF_FORMAT_ID)
				*word++ = event->id;
		}
	} else {
		words[0] = event_count(event);
		if (format & PERF_FORMAT_ID)
			*word++ = event->id;
	}
	length = (size_t)(word - words) * sizeof(*word);
	if (length > size)
		return -ENOSPC;
	memcpy(buffer, words, length);
	return (long)length;
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
	if (!event_of(fd))
		return REAL(read)(fd, buf, nbytes);
	lock();
	return unlock_with(read_event(events[fd], buf, nbytes));
}

/* What read() becomes in a program built with _FORTIFY_SOURCE. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room);
ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room)
{
	if (size > room)
		abort();
	return read(fd, buffer, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static long control(struct event *event, unsigned long request, void *argument)
{
	struct group *group = event->group;

	if (!group)
		return 0;
	switch (request) {
	case PERF_EVENT_IOC_ENABLE:
	case PERF_EVENT_IOC_DISABLE:
		if (event == group->leader)
			group_switch(group, request == PERF_EVENT_IOC_ENABLE);
		return 0;
	case PERF_EVENT_IOC_RESET:
		for (struct event *member = group->leader; member; member = member->next)
			if (member == event || (uintptr_t)argument & PERF_IOC_FLAG_GROUP)
				member->reset_ns = group->running_ns;
		return 0;
	case PERF_EVENT_IOC_ID:
		*(uint64_t *)argument = event->id;
		return 0;
	default:
		return -ENOTTY;
	}
}

int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;
	void *argument;

	va_start(arguments, request);
	argument = va_arg(arguments, void *);
	va_end(arguments);
	if (!event_of(fd))
		return REAL(ioctl)(fd, request, argument);
	lock();
	return (int)unlock_with(control(events[fd], request, argument));
}

int close(int fd)
{
	if (event_of(fd)) {
		lock();
		group_leave(events[fd]);
		free(events[fd]);
		events[fd] = NULL;
		unlock();
	}
	return REAL(close)(fd);
}

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
	cpu_set_t cpus;

	lock();
	affinity_get(pid, &cpus);
	memset(set, 0, size);
	memcpy(set, &cpus, size < sizeof(cpus) ? size : sizeof(cpus));
	return (int)unlock_with(0);
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *set)
{
	cpu_set_t cpus;

	lock();
	CPU_ZERO(&cpus);
	for (int cpu = 0; cpu < description()->nr_cpus; cpu++)
		if (CPU_ISSET_S(cpu, size, set))
			CPU_SET(cpu, &cpus);
	if (CPU_COUNT(&cpus))
		affinity_set(pid, &cpus);
	return (int)unlock_with(CPU_COUNT(&cpus) ? 0 : -EINVAL);
}
