/* SPDX-License-Identifier: GPL-2.0-only */
#include <stdio.h>
#include <unistd.h>

#include "model/model.h"
#include "profile/choice.h"
#include "profile/paths.h"
#include "unit.h"

/* Reads the text as a file with that reader. */
static void read_text(struct symtab *symtab, void (*reader)(struct symtab *, const char *),
		      const char *text)
{
	FILE *file = tmpfile();
	char path[32];

	ck_assert_ptr_nonnull(file);
	fputs(text, file);
	fflush(file);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(file));
	reader(symtab, path);
	fclose(file);
}

static const struct lookup {
	void (*reader)(struct symtab *, const char *);
	const char *text;
	uint64_t address;
	const char *name;
} lookups[] = {
	{ symtab_read_jit, "1000 10 a b\n", 0x100f, "a b" },
	{ symtab_read_jit, "1000 10 a\n", 0x1010, "" },
	{ symtab_read_jit, "1000 10 a\n", 0xfff, "" },
	{ symtab_read_jit, "0x1000 0x10 a \r\n", 0x1000, "a" },
	{ symtab_read_jit, "junk\n\n2000 10\n1000 10 a", 0x1000, "a" },
	{ symtab_read_jit, "1000 10 old\n1000 20 new\n", 0x1008, "new" },
	{ symtab_read_jit, "1008 4 old\n1000 20 new\n", 0x1010, "new" },
	{ symtab_read_kernel, "ff10 T a\nff20 t b\t[ext4]\n", 0xff1f, "a" },
	{ symtab_read_kernel, "ff10 T a\nff20 t b\t[ext4]\n", 0xff20, "b" },
	{ symtab_read_kernel, "ff10 T a\n", 0xffff10, "" },
	{ symtab_read_kernel, "0000 T hidden\n", 0x10, "" },
};

TEST_ROWS(finds_names_in_listings, lookups)
{
	const struct lookup *row = &lookups[_i];
	struct symtab symtab = { 0 };
	const struct symbol *symbol;

	read_text(&symtab, row->reader, row->text);
	symbol = symtab_find(&symtab, row->address);
	ck_assert_str_eq(symbol ? symbol->name : "", row->name);
	symtab_free(&symtab);
}

static const struct spelling {
	const char *linker, *source;
} spellings[] = {
	{ "memcpy@@GLIBC_2.14", "memcpy" },
	{ "_ZNSt6vectorIiSaIiEE5clearEv", "std::vector<int, std::allocator<int> >::clear()" },
	{ "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
	{ "JS:*run node_modules/@scope/a.js", "JS:*run node_modules/@scope/a.js" },
	{ "_Znot mangled", "_Znot mangled" },
};

TEST_ROWS(spells_names_as_in_the_source, spellings)
{
	struct symbol symbol = { .name = spellings[_i].linker };
	struct arena arena = { 0 };

	ck_assert_str_eq(symbol_source_name(&symbol, &arena), spellings[_i].source);
	arena_free(&arena);
}

/* The offset that the address maps to, or -1. */
static long offset_at(struct spaces *spaces, int pid, uint64_t address)
{
	const struct mapping *mapping = spaces_find(spaces, pid, address);

	return mapping ? (long)(mapping->offset + address - mapping->start) : -1;
}

TEST(a_mapping_replaces_what_it_overlaps)
{
	struct spaces spaces = { 0 };

	spaces_map(&spaces, 1, (struct mapping){ .start = 100, .end = 200, .offset = 1000 });
	spaces_fork(&spaces, 1, 2);
	spaces_map(&spaces, 1, (struct mapping){ .start = 120, .end = 130, .offset = 5000 });
	ck_assert_int_eq(offset_at(&spaces, 1, 119), 1019);
	ck_assert_int_eq(offset_at(&spaces, 1, 125), 5005);
	ck_assert_int_eq(offset_at(&spaces, 1, 130), 1030);
	ck_assert_int_eq(offset_at(&spaces, 1, 200), -1);
	ck_assert_int_eq(offset_at(&spaces, 2, 125), 1025);

	spaces_map(&spaces, 1, (struct mapping){ .start = 50, .end = 150 });
	ck_assert_int_eq(offset_at(&spaces, 1, 125), 75);
	ck_assert_int_eq(offset_at(&spaces, 1, 150), 1050);
	spaces_exec(&spaces, 2);
	ck_assert_int_eq(offset_at(&spaces, 2, 125), -1);
	spaces_free(&spaces);
}

TEST(a_file_that_was_replaced_gives_no_names)
{
	const struct file_identity identity = { .build_id = { "0123" } };
	struct modules modules = { 0 };
	struct module *module = modules_mapped(&modules, "/proc/self/exe", &identity);
	struct error err;

	assert_ok(elfutils_load_elf(&err), err);
	module_load_file(&(struct mapping){ .module = module }, getpid(), "/");
	ck_assert_ptr_null(module->object);
	ck_assert_uint_eq(module->symtab.symbols.nr, 0);
	modules_free(&modules);
}

TEST(the_vdso_has_names)
{
	struct modules modules = { 0 };
	struct module *module = modules_mapped(&modules, "[vdso]", &(struct file_identity){ 0 });
	struct error err;
	bool found = false;

	assert_ok(elfutils_load_elf(&err), err);
	module_load_file(&(struct mapping){ .module = module }, getpid(), "/");
	vec_each(symbol, &module->symtab.symbols)
		found |= strstr(symbol->name, "clock_gettime") != NULL;
	ck_assert(found);
	modules_free(&modules);
}

TEST(rare_stacks_lose_their_callers_when_names_outgrow_the_limit)
{
	struct function all[] = { { .name = "main" }, { .name = "f<[u8; 4]>" }, { .name = "g" } };
	struct functions functions = { .all = { all, 3 }, .of_place = (uint32_t[]){ 0, 1, 2 } };
	struct tally tally = { 0 };
	struct paths paths;
	char *hot, *rare;

	pairs_number(&tally.stacks, NO_CALLER, 0);
	pairs_number(&tally.stacks, 0, 1);
	pairs_number(&tally.stacks, 0, 2);
	vec_add(&tally.weights, (struct weight){ 0 });
	vec_add(&tally.weights, (struct weight){ .samples = { 9 } });
	vec_add(&tally.weights, (struct weight){ .samples = { 1 } });
	paths_find(&paths, &tally, &functions, 150);
	hot = paths_scope(&paths, 1);
	rare = paths_scope(&paths, 2);
	ck_assert_str_eq(hot, "stack:main;f<[u8: 4]>");
	ck_assert_str_eq(rare, "stack:[rare callers];g");
	free(hot);
	free(rare);
	paths_free(&paths);
	tally_free(&tally);
}

static const char *const named_cpus[] = { "raptorlake", "zen4", "zen5", "power9" };

/* Whether that core has an event for the node itself, with no note of a substitute. */
static bool locates(const struct cpu *cpu, const struct core *core, const char *node)
{
	struct recording *recording = recording_new();
	struct choices choices;
	struct error err;
	bool found;

	recording->selection.node = node;
	found = choices_find(&choices, cpu, core, recording, &err) == 0 &&
		choices.at->events.at->status == STATUS_OK &&
		(core->family == FAMILY_POWER || !recording->notes.nr);
	choices_free(&choices);
	recording_free(recording);
	return found;
}

TEST_ROWS(every_node_to_level_3_has_an_event, named_cpus)
{
	struct error err;
	struct cpu cpu;

	assert_ok(cpu_by_name(&cpu, named_cpus[_i], &err), err);
	for (const struct core *core = cpu.cores; core < cpu.cores + cpu.nr_cores; core++) {
		struct model *model;

		assert_ok(model_new(&model, core, NULL, &err), err);
		for (size_t i = 0; i < model_size(model); i++) {
			const struct metric *node = model_metric(model, i);

			if (node->def.kind == DEFINITION_NODE && node->level <= 3)
				ck_assert_msg(locates(&cpu, core, node->def.name), "%s: %s",
					      core->title, node->def.name);
		}
		ck_assert_msg(locates(&cpu, core, "dram_bound"), "%s", core->title);
		model_free(model);
	}
}
