/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses to functions. All zero is an empty table. */
#ifndef CPUPERF_PROFILE_SYMTAB_H
#define CPUPERF_PROFILE_SYMTAB_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/mem.h"

struct symbol {
	uint64_t start, size;
	const char *name; /* as the linker knows it; borrowed */
	int rank; /* of two that claim an address, the higher wins */
	bool sized; /* if not, `size` is only a bound, and the next symbol ends it */
};

struct symtab {
	VEC(struct symbol) symbols;
	struct arena names; /* for those that have no other owner */
};

/* Call it once, after the last symbol has been added. */
void symtab_sort(struct symtab *symtab);
const struct symbol *symtab_find(const struct symtab *symtab, uint64_t address);
void symtab_free(struct symtab *symtab);

/* These fill and sort an empty table. They leave it empty if the file is missing or useless. */
void symtab_read_kernel(struct symtab *symtab, const char *kallsyms);
void symtab_read_jit(struct symtab *symtab, const char *perf_map);

/* As the programmer wrote it: C++ and Rust demangled, and with no symbol version. */
char *symbol_source_name(const struct symbol *symbol, struct arena *arena);

#endif
