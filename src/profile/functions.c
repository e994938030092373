/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/functions.h"

#include <inttypes.h>

/* A JIT compiles one function many times, to many addresses: there, the name alone counts. */
static uint64_t identity_of(const struct module *module, const struct symbol *symbol,
			    struct strmap *jit_names)
{
	if (!symbol)
		return UINT64_MAX;
	if (module->kind != MODULE_JIT)
		return symbol->start;
	if (strmap_find(jit_names, symbol->name) < 0)
		strmap_put(jit_names, symbol->name, (long)jit_names->nr);
	return strmap_find(jit_names, symbol->name);
}

static const char *plain_name(const struct function *function, struct arena *arena)
{
	if (function->symbol)
		return symbol_source_name(function->symbol, arena);
	if (function->module->unnamed)
		return function->module->label;
	return arena_printf(arena, "[unknown] in %s", function->module->label);
}

static const char *with_module(const struct function *function, struct arena *arena)
{
	return function->symbol ?
		       arena_printf(arena, "%s in %s", function->name, function->module->label) :
		       function->name;
}

static const char *with_address(const struct function *function, struct arena *arena)
{
	return arena_printf(arena, "%s at %s+%#" PRIx64, function->name, function->module->path,
			    function->symbol ? function->symbol->start : 0);
}

static void rename_namesakes(struct functions *functions,
			     const char *(*longer)(const struct function *, struct arena *))
{
	struct strmap shared = { .exact = true };

	vec_each(function, &functions->all)
		strmap_put(&shared, function->name, strmap_find(&shared, function->name) + 1);
	vec_each(function, &functions->all)
		if (strmap_find(&shared, function->name) > 0)
			function->name = longer(function, &functions->arena);
	strmap_free(&shared);
}

void functions_find(struct functions *functions, struct tally *tally)
{
	struct strmap jit_names = { .exact = true };
	struct pairs numbers = { 0 };

	*functions = (struct functions){ 0 };
	functions->of_place = mem_alloc(tally->places.list.nr, sizeof(*functions->of_place));
	for (size_t i = 0; i < tally->places.list.nr; i++) {
		struct pair place = tally->places.list.at[i];
		struct function function = { .module = tally->modules.all.at[place.first] };

		function.symbol = module_symbol(function.module, place.second);
		functions->of_place[i] =
			pairs_number(&numbers, place.first,
				     identity_of(function.module, function.symbol, &jit_names));
		if (functions->of_place[i] < functions->all.nr)
			continue;
		function.name = plain_name(&function, &functions->arena);
		vec_add(&functions->all, function);
	}
	pairs_free(&numbers);
	strmap_free(&jit_names);
	rename_namesakes(functions, with_module);
	rename_namesakes(functions, with_address);
}

void functions_free(struct functions *functions)
{
	vec_free(&functions->all);
	free(functions->of_place);
	arena_free(&functions->arena);
}
