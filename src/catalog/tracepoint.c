/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints and breakpoints, which the kernel counts in software. */
#include <errno.h>
#include <fnmatch.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "catalog/lookup.h"
#include "catalog/syntax.h"

#define GLOB_CHARACTERS "*?["
#define TRACEPOINT_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_-*?[]!:"

static void add_tracepoint(const struct lookup *lookup, const char *system, const char *name)
{
	long id = machine_tracepoint(lookup->cpu->machine, system, name);
	struct event event = { .name = arena_printf(lookup->arena, "%s:%s", system, name),
			       .pmu = "tracepoint",
			       .kind = EVENT_SOFTWARE,
			       .source = SOURCE_SYSFS,
			       .encoding.config = (uint64_t)id,
			       .attr_type = PERF_TYPE_TRACEPOINT,
			       .attr_config = (uint64_t)id };

	if (id == -ENOENT)
		return;
	if (id < 0) {
		event_without_code(&event, STATUS_NOT_PERMITTED, event.name);
		event.note = "tracepoints need read access to /sys/kernel/tracing: run as root";
	}
	vec_add(lookup->events, event);
}

/* A directory's entries if the pattern is a glob; else just the pattern, at no cost. */
static struct name_list candidates(struct machine *machine, const char **pattern,
				   const char *events, const char *system)
{
	if (events && strpbrk(*pattern, GLOB_CHARACTERS))
		return sysfs_names(machine, "%s/%s", events, system);
	return (struct name_list){ pattern, 1 };
}

static bool matches(const char *pattern, const char *name)
{
	return pattern == name || fnmatch(pattern, name, 0) == 0;
}

int tracepoint_resolve(const struct lookup *lookup, const char *name)
{
	const char *colon = strchr(name, ':'), *system, *point, *events;
	struct machine *machine = lookup->cpu->machine;
	size_t first = lookup->events->nr;
	struct name_list systems;

	if (!machine || !colon || colon == name || !colon[1] || strchr(colon + 1, ':') ||
	    strspn(name, TRACEPOINT_CHARACTERS) < (size_t)(colon - name) || strpbrk(name, "./"))
		return -ENOENT;
	system = arena_strndup(lookup->arena, name, (size_t)(colon - name));
	point = colon + 1;
	events = machine_tracing(machine);
	systems = candidates(machine, &system, events, "");
	vec_each(one_system, &systems) {
		struct name_list points;

		if (!matches(system, *one_system))
			continue;
		points = candidates(machine, &point, events, *one_system);
		vec_each(one_point, &points)
			if (matches(point, *one_point))
				add_tracepoint(lookup, *one_system, *one_point);
	}
	return lookup->events->nr > first ? 0 : -ENOENT;
}

static bool read_access(const char *letters, uint32_t *type)
{
	*type = (strchr(letters, 'r') ? HW_BREAKPOINT_R : 0) |
		(strchr(letters, 'w') ? HW_BREAKPOINT_W : 0) |
		(strchr(letters, 'x') ? HW_BREAKPOINT_X : 0);
	return !letters[strspn(letters, "rwx")] && *type && *type <= HW_BREAKPOINT_X;
}

int breakpoint_resolve(const struct lookup *lookup, const char *name)
{
	struct event event = { .pmu = "breakpoint",
			       .kind = EVENT_SOFTWARE,
			       .source = SOURCE_RAW,
			       .attr_type = PERF_TYPE_BREAKPOINT };
	char *access, *length, *address;

	if (strncmp(name, "mem:", 4) != 0)
		return -ENOENT;
	access = arena_strdup(lookup->arena, name + 4);
	length = strsep(&access, ":");
	address = strsep(&length, "/");
	if (!read_access(access ? access : "rw", &event.bp_type) ||
	    !syntax_number(address, &event.encoding.config1) ||
	    (length && !syntax_number(length, &event.encoding.config2)))
		return error_set(lookup->err, -EINVAL,
				 "a breakpoint is mem:ADDRESS[/LENGTH][:r, w, rw or x]");
	if (!length)
		event.encoding.config2 =
			event.bp_type == HW_BREAKPOINT_X ? sizeof(long) : HW_BREAKPOINT_LEN_4;
	event.encoding.config = event.bp_type;
	vec_add(lookup->events, event);
	return 0;
}
