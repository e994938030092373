/* SPDX-License-Identifier: GPL-2.0-only */
#include "machine/sysfs.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "machine/state.h"

/* A sysfs file holds at most a page, which is 64 KiB on POWER. */
#define TEXT_LIMIT 65536

/* Declares `path`, from the `format` and further arguments of the calling function. */
#define ROOTED_PATH(path) \
	char path[PATH_MAX]; \
	va_list arguments; \
	va_start(arguments, format); \
	root_path(machine, path, format, arguments); \
	va_end(arguments)

/* A path that is too long becomes "", which names no file. */
__attribute__((format(printf, 3, 0))) static void
root_path(struct machine *machine, char path[PATH_MAX], const char *format, va_list arguments)
{
	int used = snprintf(path, PATH_MAX, "%s", machine->root);

	if (used >= PATH_MAX ||
	    vsnprintf(path + used, PATH_MAX - (size_t)used, format, arguments) >= PATH_MAX - used)
		path[0] = '\0';
}

static const char *read_text(struct machine *machine, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char text[TEXT_LIMIT];
	ssize_t size;

	if (fd < 0)
		return NULL;
	size = read(fd, text, sizeof(text));
	close(fd);
	if (size < 0)
		return NULL;
	while (size > 0 && isspace((unsigned char)text[size - 1]))
		size--;
	return arena_strndup(&machine->arena, text, (size_t)size);
}

const char *sysfs_path(struct machine *machine, const char *format, ...)
{
	ROOTED_PATH(path);

	return arena_strdup(&machine->arena, path);
}

const char *sysfs_text(struct machine *machine, const char *format, ...)
{
	ROOTED_PATH(path);

	return read_text(machine, path);
}

long sysfs_number(struct machine *machine, long otherwise, const char *format, ...)
{
	ROOTED_PATH(path);
	const char *text = read_text(machine, path);
	char *end;
	long number;

	if (!text)
		return otherwise;
	number = strtol(text, &end, 10);
	return end == text ? otherwise : number;
}

struct cpu_list sysfs_cpus(struct machine *machine, const char *format, ...)
{
	ROOTED_PATH(path);
	const char *text = read_text(machine, path);
	struct cpu_list list = { 0 };
	struct error ignored;

	if (text)
		cpu_list_parse(&list, text, &machine->arena, &ignored);
	return list;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

struct name_list sysfs_names(struct machine *machine, const char *format, ...)
{
	ROOTED_PATH(path);
	struct name_list names = { 0 };
	struct dirent **entries;
	int nr = scandir(path, &entries, is_visible, versionsort);

	if (nr < 0)
		return names;
	names.at = arena_alloc(&machine->arena, (size_t)nr + 1, sizeof(*names.at));
	for (int i = 0; i < nr; i++) {
		names.at[names.nr++] = arena_strdup(&machine->arena, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return names;
}
