/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/targets.h"

#include <errno.h>

#include "cli/options.h"
#include "collect/target.h"

#define AT(field) offsetof(struct target_options, field)

const struct cli_option target_option_table[] = {
	{ "pid", 'p', "PIDS", option_joined, AT(pids), "running processes, with all threads" },
	{ "tid", 't', "TIDS", option_joined, AT(tids), "running threads" },
	{ "all-cpus", 'a', NULL, option_flag, AT(all_cpus), "everything, on every CPU" },
	{ "cpu", 'C', "CPUS", option_joined, AT(cpus), "everything on these CPUs, such as 0,4-7" },
	{ "cgroup", 'G', "CGROUPS", option_joined, AT(cgroups), "the tasks of these cgroups" },
	{ "for-each-cgroup", 0, "CGROUPS", option_joined, AT(cgroups), NULL },
	{ "no-inherit", 'i', NULL, option_flag, AT(no_inherit),
	  "leave out threads and children that start later" },
	{ 0 },
};

static int set_split(enum split *field, enum split split, struct error *err)
{
	if (*field != SPLIT_NONE && *field != split)
		return error_set(err, -EINVAL, "counts can be split in only one way at a time");
	*field = split;
	return 0;
}

#define SPLIT_SETTER(name, split) \
	static int name(void *field, const char *value, struct error *err) \
	{ \
		return set_split(field, split, err); \
	}

SPLIT_SETTER(by_cpu, SPLIT_CPU)
SPLIT_SETTER(by_core, SPLIT_CORE)
SPLIT_SETTER(by_die, SPLIT_DIE)
SPLIT_SETTER(by_socket, SPLIT_SOCKET)
SPLIT_SETTER(by_thread, SPLIT_THREAD)

const struct cli_option split_option_table[] = {
	{ "no-aggr", 'A', NULL, by_cpu, AT(split), "figures for each CPU" },
	{ "per-core", 0, NULL, by_core, AT(split), "for each core" },
	{ "per-die", 0, NULL, by_die, AT(split), "for each die" },
	{ "per-socket", 0, NULL, by_socket, AT(split), "for each socket" },
	{ "per-thread", 0, NULL, by_thread, AT(split),
	  "for each thread of -p, -t or -a, or of --regions" },
	{ "regions", 0, NULL, option_flag, AT(regions),
	  "for each region that the command marks; see cpuperf(3)" },
	{ 0 },
};
