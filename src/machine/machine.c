/* SPDX-License-Identifier: GPL-2.0-only */
#include "machine/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "machine/state.h"

/* The kernel formats records until a read is satisfied, so small reads spare it the other CPUs. */
#define CPUINFO_STEP 1024
#define CPUINFO_LIMIT 16384

int machine_new(struct machine **out, struct error *err)
{
	const char *root = getenv("CPUPERF_SYSROOT");
	struct machine *machine;

	if (root && *root && access(root, X_OK) < 0)
		return error_set(err, -errno, "cannot use CPUPERF_SYSROOT=%s: %m", root);
	machine = mem_alloc(1, sizeof(*machine));
	machine->root = arena_strdup(&machine->arena, root ? root : "");
	machine->tracing_mount = -1;
	*out = machine;
	return 0;
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	if (machine->tracing_mount >= 0)
		close(machine->tracing_mount);
	vec_free(&machine->pmus);
	arena_free(&machine->arena);
	free(machine);
}

static const char *read_first_cpu(struct machine *machine)
{
	int fd = open(sysfs_path(machine, "/proc/cpuinfo"), O_RDONLY | O_CLOEXEC);
	char text[CPUINFO_LIMIT + CPUINFO_STEP];
	const char *end = NULL;
	size_t size = 0;
	ssize_t got;

	if (fd < 0)
		return "";
	while (!end && size < CPUINFO_LIMIT && (got = read(fd, text + size, CPUINFO_STEP)) > 0) {
		size += (size_t)got;
		end = memmem(text, size, "\n\n", 2);
	}
	close(fd);
	return arena_strndup(&machine->arena, text, end ? (size_t)(end - text) : size);
}

/* The value on the line "key<tabs>: value", or NULL. */
static const char *cpuinfo(struct machine *machine, const char *key)
{
	size_t length = strlen(key);

	if (!machine->cpuinfo)
		machine->cpuinfo = read_first_cpu(machine);
	for (const char *line = machine->cpuinfo; *line; line += *line == '\n') {
		if (strncmp(line, key, length) == 0) {
			const char *value = line + length + strspn(line + length, " \t");

			if (*value == ':') {
				value += 1 + strspn(value + 1, " ");
				return arena_strndup(&machine->arena, value, strcspn(value, "\n"));
			}
		}
		line = strchrnul(line, '\n');
	}
	return NULL;
}

static double cpuinfo_number(struct machine *machine, const char *key)
{
	const char *value = cpuinfo(machine, key);

	return value ? strtod(value, NULL) : 0;
}

static const char *read_cpuid(struct machine *machine)
{
	const char *vendor = cpuinfo(machine, "vendor_id"), *revision, *pvr;

	if (vendor)
		return arena_printf(&machine->arena, "%s-%u-%X-%X", vendor,
				    (unsigned)cpuinfo_number(machine, "cpu family"),
				    (unsigned)cpuinfo_number(machine, "model"),
				    (unsigned)cpuinfo_number(machine, "stepping"));
	revision = cpuinfo(machine, "revision");
	pvr = revision ? strstr(revision, "(pvr ") : NULL;
	if (!pvr || strlen(pvr) < strlen("(pvr 004e 1200)"))
		return NULL;
	return arena_printf(&machine->arena, "%.4s%.4s", pvr + 5, pvr + 10);
}

const char *machine_cpuid(struct machine *machine)
{
	if (!machine->platform.cpuid)
		machine->platform.cpuid = read_cpuid(machine);
	return machine->platform.cpuid;
}

bool machine_has_flag(struct machine *machine, const char *flag)
{
	const char *flags = cpuinfo(machine, "flags");

	return flags && strstr(arena_printf(&machine->arena, " %s ", flags),
			       arena_printf(&machine->arena, " %s ", flag));
}

const struct platform *machine_platform(struct machine *machine)
{
	struct platform *platform = &machine->platform;
	struct utsname names;

	if (machine->has_platform)
		return platform;
	machine->has_platform = true;
	machine_cpuid(machine);
	platform->brand = cpuinfo(machine, "model name");
	if (!platform->brand)
		platform->brand = cpuinfo(machine, "cpu");
	if (uname(&names) == 0) {
		platform->host = arena_strdup(&machine->arena, names.nodename);
		platform->kernel = arena_strdup(&machine->arena, names.release);
	}
	platform->watchdog = sysfs_number(machine, 0, "/proc/sys/kernel/nmi_watchdog") > 0;
	/* On x86 the delay loop is the TSC (tsc_init), and a BogoMIPS is half a loop a microsecond.
	 */
	if (machine_has_flag(machine, "constant_tsc"))
		platform->tsc_hz = cpuinfo_number(machine, "bogomips") * 1e6 / 2;
	topology_describe(machine, platform);
	return platform;
}

int machine_paranoid(struct machine *machine)
{
	return (int)sysfs_number(machine, PARANOID_UNKNOWN, "/proc/sys/kernel/perf_event_paranoid");
}

bool machine_may_watch_cpus(struct machine *machine)
{
	return geteuid() == 0 || machine_paranoid(machine) <= 0;
}
