/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/module.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

static const struct file_identity no_identity;

void modules_free(struct modules *modules)
{
	vec_each(at, &modules->all) {
		struct module *module = *at;

		lines_free(module->lines);
		symtab_free(&module->symtab);
		object_close(module->debug);
		object_close(module->object);
	}
	vec_free(&modules->all);
	strmap_free(&modules->index);
	arena_free(&modules->arena);
}

static struct module *find_or_add(struct modules *modules, enum module_kind kind, const char *path,
				  const struct file_identity *identity)
{
	char key[PATH_MAX + 80];
	struct module *module;
	long index;

	snprintf(key, sizeof(key), "%s %" PRIu64 " %s", identity->build_id.text, identity->inode,
		 path);
	modules->index.exact = true;
	index = strmap_find(&modules->index, key);
	if (index >= 0)
		return modules->all.at[index];
	module = arena_alloc(&modules->arena, 1, sizeof(*module));
	module->kind = kind;
	module->index = (uint32_t)modules->all.nr;
	module->path = arena_strdup(&modules->arena, path);
	module->label = kind == MODULE_KERNEL ? "[kernel]" : basename(module->path);
	module->unnamed = kind == MODULE_UNKNOWN;
	module->identity = *identity;
	strmap_put(&modules->index, key, module->index);
	vec_add(&modules->all, module);
	return module;
}

/* The kernel's names for memory that a JIT may have written. */
static bool is_anonymous(const char *path)
{
	static const char prefixes[][16] = { "//anon", "/anon_hugepage", "/dev/zero",
					     "/memfd:", "/SYSV" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
			return true;
	return *path != '/';
}

struct module *modules_mapped(struct modules *modules, const char *path,
			      const struct file_identity *identity)
{
	size_t length = strlen(path);
	char name[PATH_MAX];

	if (strcmp(path, "[vdso]") == 0)
		return find_or_add(modules, MODULE_VDSO, path, &no_identity);
	if (is_anonymous(path) && !*identity->build_id.text)
		return NULL;
	if (length > strlen(DELETED) && strcmp(path + length - strlen(DELETED), DELETED) == 0)
		length -= strlen(DELETED);
	snprintf(name, sizeof(name), "%.*s", (int)length, path);
	return find_or_add(modules, MODULE_FILE, name, identity);
}

struct module *modules_jit(struct modules *modules, int pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", pid);
	return find_or_add(modules, MODULE_JIT, path, &no_identity);
}

struct module *modules_kernel(struct modules *modules)
{
	return find_or_add(modules, MODULE_KERNEL, "/proc/kallsyms", &no_identity);
}

struct module *modules_unknown(struct modules *modules)
{
	return find_or_add(modules, MODULE_UNKNOWN, "[unknown]", &no_identity);
}

/* A file that has replaced the one that ran would give wrong names. It frees the path. */
static struct object *open_same(const struct file_identity *identity, char *path)
{
	struct object *object = object_open(path);

	free(path);
	if (object && (*identity->build_id.text ?
			       strcmp(identity->build_id.text, object->build_id.text) == 0 :
			       identity->inode == object->inode))
		return object;
	object_close(object);
	return NULL;
}

static struct object *open_mapped(const struct mapping *mapping, int pid)
{
	const struct module *module = mapping->module;
	const struct file_identity *identity = &module->identity;
	struct object *object = open_same(identity, mem_strdup(module->path));

	/* In a container, or deleted since it was started. */
	if (!object)
		object = open_same(identity, mem_printf("/proc/%d/root%s", pid, module->path));
	if (!object)
		object = open_same(identity, mem_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64,
							pid, mapping->start, mapping->end));
	return object ? object : open_same(identity, mem_printf("/proc/%d/exe", pid));
}

void module_load_file(const struct mapping *mapping, int pid, const char *debug_dir)
{
	struct module *module = mapping->module;
	struct object *object;

	if (module->loaded || (module->kind != MODULE_FILE && module->kind != MODULE_VDSO))
		return;
	module->loaded = true;
	object = module->kind == MODULE_VDSO ? object_open_vdso() : open_mapped(mapping, pid);
	if (!object)
		return;
	module->object = object;
	if (!object_has_section(object, ".debug_line") || !object_has_section(object, ".symtab"))
		module->debug = object_open_debug(object, module->path, debug_dir);
	object_add_symbols(module->debug ? module->debug : object, &module->symtab);
	symtab_sort(&module->symtab);
}

const struct symbol *module_symbol(struct module *module, uint64_t place)
{
	if (module->unnamed)
		return NULL;
	if (!module->loaded && module->kind == MODULE_KERNEL)
		symtab_read_kernel(&module->symtab, module->path);
	if (!module->loaded && module->kind == MODULE_JIT)
		symtab_read_jit(&module->symtab, module->path);
	module->loaded = true;
	if (module->object && !object_address(module->object, place, &place))
		return NULL;
	return symtab_find(&module->symtab, place);
}

struct source_line module_line(struct module *module, uint64_t place)
{
	if (!module->object || !object_address(module->object, place, &place))
		return (struct source_line){ 0 };
	if (!module->lines)
		module->lines = lines_new(module->debug ? module->debug : module->object);
	return lines_find(module->lines, place);
}
