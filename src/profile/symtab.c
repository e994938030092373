/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/symtab.h"

#include <libiberty/demangle.h>
#include <sys/stat.h>

#include "base/input.h"

/* No function of the kernel is longer. Its list gives no sizes. */
#define KERNEL_FUNCTION_BOUND 0x20000

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->rank < b->rank) - (a->rank > b->rank);
}

static bool is_sorted(const struct symtab *symtab)
{
	for (size_t i = 1; i < symtab->symbols.nr; i++)
		if (compare_symbols(&symtab->symbols.at[i - 1], &symtab->symbols.at[i]) > 0)
			return false;
	return true;
}

/* An alias, a label inside a function, or code that a JIT has overwritten. */
static bool hides(const struct symbol *earlier, const struct symbol *later)
{
	return earlier->start == later->start || (earlier->sized && earlier->rank > later->rank &&
						  later->start - earlier->start < earlier->size);
}

void symtab_sort(struct symtab *symtab)
{
	struct symbol *at = symtab->symbols.at;
	size_t kept = 0;

	if (!is_sorted(symtab))
		qsort(at, symtab->symbols.nr, sizeof(*at), compare_symbols);
	vec_each(symbol, &symtab->symbols)
		if (!kept || !hides(&at[kept - 1], symbol))
			at[kept++] = *symbol;
	symtab->symbols.nr = kept;
}

const struct symbol *symtab_find(const struct symtab *symtab, uint64_t address)
{
	const struct symbol *at = symtab->symbols.at;
	size_t low = 0, high = symtab->symbols.nr;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (at[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low && address - at[low - 1].start < at[low - 1].size ? &at[low - 1] : NULL;
}

void symtab_free(struct symtab *symtab)
{
	vec_free(&symtab->symbols);
	arena_free(&symtab->names);
}

/* "ADDRESS TYPE NAME\t[MODULE]". Every address is 0 for a user who may not see them. */
static bool parse_kernel(struct input *input, struct symbol *symbol)
{
	char *rest;

	symbol->start = strtoull(input->text, &rest, 16);
	if (!symbol->start || rest[0] != ' ' || !rest[1] || !strchr("tTwW", rest[1]) || !rest[2])
		return false;
	symbol->size = KERNEL_FUNCTION_BOUND;
	symbol->name = rest + 3;
	rest[3 + strcspn(symbol->name, "\t")] = '\0';
	return true;
}

/* "START SIZE NAME". A later line is newer code. */
static bool parse_jit(struct input *input, struct symbol *symbol)
{
	char *rest, *end = input->text + input->length;

	symbol->start = strtoull(input->text, &rest, 16);
	symbol->size = strtoull(rest, &rest, 16);
	symbol->name = rest + strspn(rest, " \t");
	symbol->rank = (int)input->line;
	symbol->sized = true;
	while (end > symbol->name && strchr(" \t", end[-1]))
		*--end = '\0';
	return symbol->size && symbol->name > rest && *symbol->name;
}

static void read_listing(struct symtab *symtab, const char *path,
			 bool (*parse)(struct input *, struct symbol *))
{
	struct error ignored;
	struct input input;
	struct stat status;

	/* Opening a FIFO would wait for ever. */
	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
	    input_open(&input, path, &ignored) < 0)
		return;
	while (input_next(&input, &ignored) > 0) {
		struct symbol symbol = { 0 };

		if (!parse(&input, &symbol))
			continue;
		symbol.name = arena_strdup(&symtab->names, symbol.name);
		vec_add(&symtab->symbols, symbol);
	}
	input_close(&input);
	symtab_sort(symtab);
}

void symtab_read_kernel(struct symtab *symtab, const char *kallsyms)
{
	read_listing(symtab, kallsyms, parse_kernel);
}

void symtab_read_jit(struct symtab *symtab, const char *perf_map)
{
	read_listing(symtab, perf_map, parse_jit);
}

char *symbol_source_name(const struct symbol *symbol, struct arena *arena)
{
	char *name = arena_strdup(arena, symbol->name);
	char *version = strchr(name, '@'), *demangled;

	/* A JIT's names are free text, in which '@' means nothing. */
	if (version && version > name && !strpbrk(name, " :/("))
		*version = '\0';
	/* Rust first: its older scheme is valid C++ mangling too, but reads badly as that. */
	demangled = rust_demangle(name, DMGL_PARAMS);
	if (!demangled)
		demangled = cplus_demangle_v3(name, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
	if (demangled)
		name = arena_strdup(arena, demangled);
	free(demangled);
	return name;
}
