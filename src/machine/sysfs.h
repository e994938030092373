/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Small files of /proc and sysfs, below the machine's root. Each takes an absolute path as a printf
 * format and reads afresh. What they return lasts as long as the machine, so poll with
 * sysfs_path().
 */
#ifndef CPUPERF_MACHINE_SYSFS_H
#define CPUPERF_MACHINE_SYSFS_H

#include <stddef.h>

#include "machine/machine.h"

#define SYSFS_FORMAT(place) __attribute__((format(printf, place, (place) + 1)))

/* The path with $CPUPERF_SYSROOT before it, for open() and the like. */
const char *sysfs_path(struct machine *machine, const char *format, ...) SYSFS_FORMAT(2);

/* The content, less white space at its end; NULL, with errno set, if it cannot be read. */
const char *sysfs_text(struct machine *machine, const char *format, ...) SYSFS_FORMAT(2);

/* The decimal number that the file starts with, or `otherwise`. */
long sysfs_number(struct machine *machine, long otherwise, const char *format, ...) SYSFS_FORMAT(3);

/* Empty if the file is missing or holds no list. */
struct cpu_list sysfs_cpus(struct machine *machine, const char *format, ...) SYSFS_FORMAT(2);

/* vec_each() walks it. */
struct name_list {
	const char **at;
	size_t nr;
};

/* A directory's entries, with box_2 before box_10; empty if it cannot be read. */
struct name_list sysfs_names(struct machine *machine, const char *format, ...) SYSFS_FORMAT(2);

#endif
