/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/embedded.h"
#include "catalog/metrics.h"
#include "catalog/names.h"
#include "catalog/resolve.h"
#include "formula/expr.h"
#include "unit.h"

/* Model numbers are from the kernel's intel-family.h, amd.c and reg.h. */
static const struct model_case {
	const char *cpuid, *name, *core, *model_file;
} model_cases[] = {
	{ "GenuineIntel-6-B7-1", "raptorlake", "Raptor Cove", "goldencove.model" },
	{ "GenuineIntel-6-97-2", "alderlake", "Golden Cove", "goldencove.model" },
	{ "GenuineIntel-6-BE-0", "alderlaken", "Gracemont", "gracemont.model" },
	{ "GenuineIntel-6-55-4", "skylakex", "Skylake", "intel.model" },
	{ "GenuineIntel-6-55-7", "cascadelakex", "Skylake", "intel.model" },
	{ "GenuineIntel-6-6A-6", "icelakex", "Sunny Cove", "icelake.model" },
	{ "GenuineIntel-6-AF-3", "sierraforest", "Crestmont", "crestmont.model" },
	{ "AuthenticAMD-23-8-2", "zen1", "Zen", "amd.model" },
	{ "AuthenticAMD-23-71-0", "zen2", "Zen 2", "amd.model" },
	{ "AuthenticAMD-25-1-1", "zen3", "Zen 3", "amd.model" },
	{ "AuthenticAMD-25-11-1", "zen4", "Zen 4", "zen4.model" },
	{ "AuthenticAMD-25-61-2", "zen4", "Zen 4", "zen4.model" },
	{ "AuthenticAMD-26-44-0", "zen5", "Zen 5", "zen5.model" },
	{ "004e1202", "power9", "POWER9", "power9.model" },
	{ "00800200", "power10", "POWER10", "power.model" },
	{ "GenuineIntel-6-B-4", NULL, "Intel core", "common.model" },
	{ "AuthenticAMD-21-2-0", NULL, "AMD core", "common.model" },
	{ "CentaurHauls-7-1B-0", NULL, "core", "common.model" },
};

TEST_ROWS(knows_a_model_by_its_cpuid, model_cases)
{
	const struct model_case *c = &model_cases[_i];
	struct cpu cpu;

	cpu_from_platform(&cpu, &(struct platform){ .cpuid = c->cpuid });
	ck_assert_pstr_eq(cpu.name, c->name);
	ck_assert_uint_eq(cpu.nr_cores, 1);
	ck_assert_str_eq(cpu.cores[0].title, c->core);
	ck_assert_str_eq(cpu.cores[0].model_file, c->model_file);
	ck_assert_ptr_nonnull(embedded_file(c->model_file));
}

TEST(knows_a_model_by_any_spelling)
{
	struct error err;
	struct cpu cpu;

	assert_ok(cpu_by_name(&cpu, "Raptor Lake", &err), err);
	ck_assert_str_eq(cpu.name, "raptorlake");
	ck_assert_str_eq(cpu_core(&cpu, CORE_E)->pmu, "cpu_atom");
	assert_ok(cpu_by_name(&cpu, "amdzen4", &err), err);
	ck_assert_str_eq(cpu.name, "zen4");
	ck_assert_ptr_eq(cpu_core(&cpu, CORE_P), &cpu.cores[0]);
	ck_assert_ptr_null(cpu_core(&cpu, CORE_E));
	ck_assert_int_lt(cpu_by_name(&cpu, "raptorlak", &err), 0);
	assert_contains(err.text, "Did you mean raptorlake");
}

static void assert_resolves(const struct cpu *cpu, const struct core *core, const char *name)
{
	struct arena arena = { 0 };
	event_list events = { 0 };

	/* check logs each assertion that passes, and these are many. */
	if (resolve_name(cpu, core, name, &arena, &events) < 0)
		ck_abort_msg("%s of %s has no %s", core->title, cpu->name, name);
	vec_free(&events);
	arena_free(&arena);
}

static bool is_metric(const struct core *core, const char *name)
{
	for (size_t i = 0; i < catalog_nr_metrics(core); i++)
		if (strcasecmp(catalog_metric(core, i).name, name) == 0)
			return true;
	return false;
}

static void check_formulas(const struct cpu *cpu, const struct core *core)
{
	for (size_t i = 0; i < catalog_nr_metrics(core); i++) {
		struct arena arena = { 0 };
		struct error err;
		struct expr expr;

		assert_ok(expr_parse(catalog_metric(core, i).formula, NULL, &arena, &expr, &err),
			  err);
		for (const struct term *term = expr.terms; term < expr.terms + expr.nr; term++)
			if (term->kind == TERM_NAME && !is_metric(core, term->name))
				assert_resolves(cpu, core, term->name);
		arena_free(&arena);
	}
}

static void check_name(void *context, const struct event_name *name)
{
	const struct cpu *cpu = context;

	assert_resolves(cpu, name->core ? name->core : &cpu->cores[0], name->name);
}

/* Each row takes every eighth model. */
#define NR_SHARES 8

TEST_TIMES(resolves_every_listed_name_and_every_formulas_events, NR_SHARES)
{
	ck_assert_ptr_nonnull(cpu_name_at(_i));
	for (unsigned i = _i; cpu_name_at(i); i += NR_SHARES) {
		struct error err;
		struct cpu cpu;

		assert_ok(cpu_by_name(&cpu, cpu_name_at(i), &err), err);
		names_each(&cpu, 0, check_name, &cpu);
		for (unsigned core = 0; core < cpu.nr_cores; core++)
			check_formulas(&cpu, &cpu.cores[core]);
	}
}
