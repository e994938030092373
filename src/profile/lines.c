/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/lines.h"

struct lines {
	Dwarf *dwarf;
	VEC(Dwarf_Die) units;
	struct symtab
		ranges; /* of code; a rank is minus the unit's index, so that the first wins */
};

/* From each unit, not from .debug_aranges, which clang and rustc may leave out. */
static void add_ranges(struct lines *lines, Dwarf_Die *unit)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t at = 0;

	/* The linker leaves the code that it discarded at address 0. */
	while ((at = elfutils.dwarf_ranges(unit, at, &base, &start, &end)) > 0)
		if (start && start < end)
			vec_add(&lines->ranges.symbols,
				(struct symbol){ start, end - start,
						 .rank = -(int)lines->units.nr });
	vec_add(&lines->units, *unit);
}

struct lines *lines_new(const struct object *object)
{
	struct lines *lines = mem_alloc(1, sizeof(*lines));
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	lines->dwarf = elfutils.dwarf_begin_elf(object->elf, DWARF_C_READ, NULL);
	while (lines->dwarf &&
	       elfutils.dwarf_get_units(lines->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
		if (die.addr)
			add_ranges(lines, &die);
	symtab_sort(&lines->ranges);
	return lines;
}

void lines_free(struct lines *lines)
{
	if (!lines)
		return;
	elfutils.dwarf_end(lines->dwarf);
	vec_free(&lines->units);
	symtab_free(&lines->ranges);
	free(lines);
}

struct source_line lines_find(const struct lines *lines, uint64_t address)
{
	const struct symbol *range = symtab_find(&lines->ranges, address);
	Dwarf_Line *line =
		range ? elfutils.dwarf_getsrc_die(&lines->units.at[-range->rank], address) : NULL;
	struct source_line found = { 0 };

	/* Line 0 is code that the compiler could not attribute. */
	if (line && elfutils.dwarf_lineno(line, &found.number) == 0 && found.number > 0)
		found.file = elfutils.dwarf_linesrc(line, NULL, NULL);
	return found;
}
