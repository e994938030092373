/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding tracefs, and a tracepoint in it. */
#include <errno.h>
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "machine/state.h"

/* A mount that only this descriptor leads to, so that the system is left as it was. */
static int mount_detached(void)
{
	int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC), mount = -1;

	if (context < 0)
		return -1;
	if (syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0)
		mount = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
	close(context);
	return mount;
}

const char *machine_tracing(struct machine *machine)
{
	static const char *const places[] = { "/sys/kernel/tracing/events",
					      "/sys/kernel/debug/tracing/events" };
	int cause = ENOENT;

	for (size_t i = 0; i < ARRAY_SIZE(places) && !machine->tracing; i++) {
		if (access(sysfs_path(machine, "%s", places[i]), R_OK | X_OK) == 0)
			machine->tracing = places[i];
		else if (errno == EACCES)
			cause = EACCES;
	}
	if (!machine->tracing && !*machine->root &&
	    (machine->tracing_mount = mount_detached()) >= 0)
		machine->tracing = arena_printf(&machine->arena, "/proc/self/fd/%d/events",
						machine->tracing_mount);
	errno = cause;
	return machine->tracing;
}

long machine_tracepoint(struct machine *machine, const char *system, const char *name)
{
	const char *events = machine_tracing(machine);
	long id = events ? sysfs_number(machine, -1, "%s/%s/%s/id", events, system, name) : -1;

	if (id >= 0)
		return id;
	return errno == EACCES ? -EACCES : -ENOENT;
}
