/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/elfutils.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>

#include "base/mem.h"

#define CALL(name) { #name, offsetof(struct elfutils, name) },

/* No pointers, which would each cost a relocation at every start. */
struct call {
	char name[24];
	size_t offset;
};

struct elfutils elfutils;

static int load(const char *file, const char *package, const struct call *calls, size_t nr,
		struct error *err)
{
	void *library = dlopen(file, RTLD_LAZY);

	for (size_t i = 0; i < nr; i++) {
		void *function = library ? dlsym(library, calls[i].name) : NULL;

		if (!function)
			return error_set(err, -ELIBACC, "%s. Install elfutils (Debian: %s).",
					 dlerror(), package);
		memcpy((char *)&elfutils + calls[i].offset, &function, sizeof(function));
	}
	return 0;
}

int elfutils_load_elf(struct error *err)
{
	static const struct call calls[] = { LIBELF_CALLS(CALL) };
	int rc = load("libelf.so.1", "libelf1", calls, ARRAY_SIZE(calls), err);

	if (rc == 0)
		elfutils.elf_version(EV_CURRENT);
	return rc;
}

int elfutils_load_dwarf(struct error *err)
{
	static const struct call calls[] = { LIBDW_CALLS(CALL) };

	return load("libdw.so.1", "libdw1", calls, ARRAY_SIZE(calls), err);
}
