/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/spaces.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/input.h"

struct space {
	VEC(struct mapping) mappings; /* ascending, and apart */
};

void spaces_free(struct spaces *spaces)
{
	vec_each(space, &spaces->spaces)
		vec_free(&space->mappings);
	vec_free(&spaces->spaces);
	pairs_free(&spaces->pids);
}

/* Adding one moves the others. */
static struct space *space_of(struct spaces *spaces, int pid)
{
	uint32_t number = pairs_number(&spaces->pids, 0, pid);

	if (number == spaces->spaces.nr)
		vec_add(&spaces->spaces, (struct space){ 0 });
	return &spaces->spaces.at[number];
}

/* The index of the first mapping that ends above the address. */
static size_t first_above(const struct space *space, uint64_t address)
{
	size_t low = 0, high = space->mappings.nr;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (space->mappings.at[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Puts `nr` mappings in place of those from `first` up to `last`. */
static void splice(struct space *space, size_t first, size_t last, const struct mapping *mappings,
		   size_t nr)
{
	size_t after = space->mappings.nr - last;

	space->mappings.nr = first + nr + after;
	vec_reserve(&space->mappings, space->mappings.nr);
	memmove(space->mappings.at + first + nr, space->mappings.at + last,
		after * sizeof(*mappings));
	memcpy(space->mappings.at + first, mappings, nr * sizeof(*mappings));
}

void spaces_map(struct spaces *spaces, int pid, struct mapping mapping)
{
	struct space *space = space_of(spaces, pid);
	const struct mapping *at = space->mappings.at;
	size_t first = first_above(space, mapping.start), last = first, nr = 0;
	struct mapping pieces[3];

	while (last < space->mappings.nr && at[last].start < mapping.end)
		last++;
	if (last > first && at[first].start < mapping.start) {
		pieces[nr] = at[first];
		pieces[nr++].end = mapping.start;
	}
	pieces[nr++] = mapping;
	if (last > first && at[last - 1].end > mapping.end) {
		pieces[nr] = at[last - 1];
		pieces[nr].offset += mapping.end - pieces[nr].start;
		pieces[nr++].start = mapping.end;
	}
	splice(space, first, last, pieces, nr);
}

void spaces_fork(struct spaces *spaces, int parent, int child)
{
	struct space from = *space_of(spaces, parent);
	struct space *to = space_of(spaces, child);

	to->mappings.nr = 0;
	if (from.mappings.nr)
		splice(to, 0, 0, from.mappings.at, from.mappings.nr);
}

void spaces_exec(struct spaces *spaces, int pid)
{
	struct space *space = space_of(spaces, pid);

	vec_free(&space->mappings);
}

const struct mapping *spaces_find(struct spaces *spaces, int pid, uint64_t address)
{
	const struct space *space = space_of(spaces, pid);
	size_t i = first_above(space, address);

	return i < space->mappings.nr && space->mappings.at[i].start <= address ?
		       &space->mappings.at[i] :
		       NULL;
}

/* 0 if the thread has ended. */
static int process_of(int tid)
{
	struct error ignored;
	struct input input;
	char path[32];
	int pid = 0;

	snprintf(path, sizeof(path), "/proc/%d/status", tid);
	if (input_open(&input, path, &ignored) < 0)
		return 0;
	while (!pid && input_next(&input, &ignored) > 0)
		sscanf(input.text, "Tgid: %d", &pid);
	input_close(&input);
	return pid;
}

void spaces_read(struct spaces *spaces, int tid, struct modules *modules)
{
	int pid = process_of(tid);
	struct error ignored;
	struct input input;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/maps", tid);
	if (!pid || input_open(&input, path, &ignored) < 0)
		return;
	while (input_next(&input, &ignored) > 0) {
		struct file_identity identity = { 0 };
		struct mapping mapping;
		char rights[5];
		int name = 0;

		if (sscanf(input.text, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %" SCNu64 " %n",
			   &mapping.start, &mapping.end, rights, &mapping.offset, &identity.inode,
			   &name) < 5 ||
		    !strchr(rights, 'x'))
			continue;
		mapping.module = modules_mapped(modules, input.text + name, &identity);
		spaces_map(spaces, pid, mapping);
		/* Such a file can be reached only while the process lives. */
		if (mapping.module && strstr(input.text, DELETED))
			module_load_file(&mapping, pid, modules->debug_dir);
	}
	input_close(&input);
}

void spaces_read_all(struct spaces *spaces, struct modules *modules)
{
	DIR *processes = opendir("/proc");

	if (!processes)
		return;
	for (struct dirent *entry; (entry = readdir(processes));)
		if (atoi(entry->d_name) > 0)
			spaces_read(spaces, atoi(entry->d_name), modules);
	closedir(processes);
}
