// SPDX-License-Identifier: GPL-2.0-only
/* Finding the files that make up one HPM table. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "hpm/readers.h"
#include "machine/pmu.h"

#define MAX_FILE_SIZE ((size_t)64 << 20)

static int parse_file(struct hpm_table *table, const char *path, bool *binary, struct error *err)
{
	char *bytes;
	size_t size;
	int rc = file_read(path, MAX_FILE_SIZE, &bytes, &size, err);

	if (rc < 0)
		return rc;
	*binary = !strncmp(bytes, HPM_MAGIC, strlen(HPM_MAGIC)) && memchr(bytes, '\0', size);
	rc = (*binary ? hpm_parse_binary : hpm_parse_csv)(table, path, bytes, size, err);
	free(bytes);
	return rc;
}

/* Adds the kinds of entry that the table lacks from the usual files beside `path`. */
static int parse_siblings(struct hpm_table *table, const char *path, struct error *err)
{
	const char *slash = strrchr(path, '/');
	const char *const missing[] = {
		table->groups.nr ? NULL : "groups.csv",
		table->events.nr ? NULL : "events.csv",
		table->formulas.nr ? NULL : "formulae.csv",
	};
	bool binary;
	int rc = 0;

	for (size_t i = 0; !rc && i < ARRAY_SIZE(missing); i++) {
		const char *sibling =
			arena_printf(&table->arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0,
				     path, missing[i] ?: "");

		if (missing[i] && !access(sibling, F_OK))
			rc = parse_file(table, sibling, &binary, err);
	}
	return rc;
}

static bool same_events(const struct hpm_group *theirs, const struct hpm_group *ours)
{
	unsigned nr = 0;

	for (unsigned i = 0; i < theirs->nr_slots; i++)
		if (theirs->indexes[i] != HPM_EMPTY_SLOT &&
		    (nr == ours->nr_slots || theirs->indexes[i] != ours->indexes[nr++]))
			return false;
	return theirs->domain == ours->domain && nr == ours->nr_slots;
}

/* Whether its indexes are those of our table, by every group that has a name. */
static bool has_our_indexes(const struct hpm_table *table)
{
	bool any = false;

	vec_each(group, &table->groups) {
		const struct hpm_group *ours = hpm_find_group(hpm_table_builtin(), group->name);

		if (*group->name && (!ours || !same_events(group, ours)))
			return false;
		any |= ours != NULL;
	}
	return any;
}

static int join_without_events(struct hpm_table *table, struct error *err)
{
	bool known = has_our_indexes(table);

	vec_add(&table->warnings,
		known ? "no events.csv is beside the groups; they match POWER8's, so its event names are shown" :
			"no events.csv is beside the groups, so their events have indexes but no names");
	return hpm_join(table, known ? hpm_table_builtin() : NULL, err);
}

static int read_file(struct hpm_table *table, const char *path, struct error *err)
{
	bool binary;
	int rc = parse_file(table, path, &binary, err);

	if (rc == 0 && !binary)
		rc = parse_siblings(table, path, err);
	if (rc < 0)
		return rc;
	if (!binary && table->groups.nr && !table->events.nr)
		rc = join_without_events(table, err);
	else
		rc = hpm_join(table, table, err);
	if (rc == 0 && !binary)
		hpm_check_slots(table);
	return rc;
}

int hpm_table_read(struct hpm_table *table, const char *path, struct error *err)
{
	static const char *const names[] = { "groups.csv", "groups.pasted.txt",
					     "events.csv", "formulae.csv",
					     "catalog",	   "interface/catalog" };
	struct stat status;

	if (stat(path, &status) || !S_ISDIR(status.st_mode))
		return read_file(table, path, err);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *file = arena_printf(&table->arena, "%s%s%s", path,
						path[strlen(path) - 1] == '/' ? "" : "/", names[i]);

		if (!stat(file, &status) && !S_ISDIR(status.st_mode))
			return read_file(table, file, err);
	}
	return error_set(
		err, -ENOENT,
		"%s holds no groups.csv, events.csv, formulae.csv or catalog; name the file itself",
		path);
}

int hpm_table_read_system(struct hpm_table *table, struct machine *machine, struct error *err)
{
	const char *path =
		sysfs_path(machine, PMU_DIRECTORY "/" HPM_HYPERVISOR_PMU "/interface/catalog");

	if (access(path, F_OK))
		return error_set(
			err, -ENOENT,
			"this system has no 24x7 catalog: only a PowerVM partition does. Give "
			"--hpm-catalog a file, or see the built-in names with: cpuperf list --cpu power9 HPM_");
	return read_file(table, path, err);
}
