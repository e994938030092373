/* SPDX-License-Identifier: GPL-2.0-only */
/* The programs, libraries and other bodies of code that samples fall in. */
#ifndef CPUPERF_PROFILE_MODULE_H
#define CPUPERF_PROFILE_MODULE_H

#include "base/strmap.h"
#include "profile/lines.h"

/* What the kernel adds to the path of a file that is gone. */
#define DELETED " (deleted)"

enum module_kind { MODULE_UNKNOWN, MODULE_FILE, MODULE_VDSO, MODULE_JIT, MODULE_KERNEL };

/* Which file a mapping was of: by build id if the kernel gave one, else by inode. */
struct file_identity {
	struct build_id build_id;
	uint64_t inode;
};

struct module {
	enum module_kind kind;
	uint32_t index;
	const char *path;
	const char *label; /* for the user */
	struct file_identity identity;
	bool loaded;
	bool unnamed; /* its functions are not worth telling apart */
	struct object *object, *debug; /* NULL if the file could not be read, or has none */
	struct symtab symtab;
	struct lines *lines;
};

struct mapping {
	uint64_t start, end, offset;
	struct module *module; /* NULL for anonymous memory */
};

/* All zero, but for `debug_dir`, is empty. */
struct modules {
	const char *debug_dir;
	VEC(struct module *) all;
	struct strmap index;
	struct arena arena;
};

void modules_free(struct modules *modules);

/* These add the module if it is new. Code in anonymous memory has no file: that gives NULL. */
struct module *modules_mapped(struct modules *modules, const char *path,
			      const struct file_identity *identity);
struct module *modules_jit(struct modules *modules, int pid);
struct module *modules_kernel(struct modules *modules);
struct module *modules_unknown(struct modules *modules);

/*
 * Reads a file's symbols, unless that is done. Do it at the first sample, while the file and
 * `pid`, a process that maps it, are most likely still there.
 */
void module_load_file(const struct mapping *mapping, int pid, const char *debug_dir);

/* `place` is an offset in a file, else an address. Ask after the run: a JIT's list grows. */
const struct symbol *module_symbol(struct module *module, uint64_t place);
struct source_line module_line(struct module *module, uint64_t place);

#endif
