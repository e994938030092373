/* SPDX-License-Identifier: GPL-2.0-only */
/* libelf and libdw, loaded on first use so that the other commands start without them. */
#ifndef CPUPERF_PROFILE_ELFUTILS_H
#define CPUPERF_PROFILE_ELFUTILS_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "base/error.h"

/* clang-format off */
#define LIBELF_CALLS(X) \
	X(elf_version) X(elf_begin) X(elf_memory) X(elf_end) X(elf_nextscn) X(elf_getscn) \
	X(elf_getdata) X(elf_strptr) X(elf_getphdrnum) \
	X(elf_getshdrstrndx) X(gelf_getshdr) X(gelf_getphdr) X(gelf_getsym) X(gelf_getnote)
#define LIBDW_CALLS(X) \
	X(dwarf_begin_elf) X(dwarf_end) X(dwarf_get_units) X(dwarf_ranges) X(dwarf_getsrc_die) \
	X(dwarf_linesrc) X(dwarf_lineno)
/* clang-format on */

#define ELFUTILS_POINTER(name) __typeof__(name) *name;

extern struct elfutils {
	LIBELF_CALLS(ELFUTILS_POINTER)
	LIBDW_CALLS(ELFUTILS_POINTER)
} elfutils;

/* Each fills in that library's pointers, for the life of the process. */
int elfutils_load_elf(struct error *err);
int elfutils_load_dwarf(struct error *err);

#endif
