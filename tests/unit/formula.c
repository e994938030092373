/* SPDX-License-Identifier: GPL-2.0-only */
#include "unit.h"

#include <math.h>

#include "model/bind.h"

/* The inputs a to e are 1 to 5, page-faults is 7, zero is 0, lost was not counted; x has 3
 * instances. */
static const struct {
	const char *name;
	double value;
} inputs[] = { { "a", 1 },
	       { "b", 2 },
	       { "c", 3 },
	       { "d", 4 },
	       { "e", 5 },
	       { "zero", 0 },
	       { "lost", NAN },
	       { "page-faults", 7 },
	       { "x", 60 },
	       { "x", 10 },
	       { "x", 30 },
	       { "x", 20 },
	       { "cpu/ev,cmask=1/k", 9 } };

static int find(void *context, const char *name, int instance)
{
	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++)
		if (strcasecmp(inputs[i].name, name) == 0)
			return instance > 2 ? INPUT_TOO_FEW : (int)i + instance + 1;
	return INPUT_UNKNOWN;
}

static unsigned nr_instances(void *context, const char *name)
{
	return strcmp(name, "x") == 0 ? 3 : 0;
}

/* Evaluates the metric m of a file. Returns false, with the message, if it cannot. */
static bool evaluate(const char *file, struct value *result, struct error *err)
{
	const struct platform platform = { .threads_per_core = 2, .nr_packages = 4 };
	const struct input_source source = { .find = find,
					     .nr_instances = nr_instances,
					     .nr_sources = nr_instances,
					     .platform = &platform };
	struct value given[ARRAY_SIZE(inputs)] = { 0 }, *values;
	definition_list definitions = { 0 };
	struct program program = { 0 };
	struct arena arena = { 0 };
	struct model *model = NULL;
	struct binder *binder = NULL;
	struct cpu cpu;
	int step = model_file_parse("test.model", file, &arena, &definitions, NULL, err);

	cpu_from_platform(&cpu, &platform);
	if (step == 0)
		step = model_new(&model, &cpu.cores[0], &definitions, err);
	if (step == 0) {
		binder = binder_new(model, &source, &program);
		step = bind_metric(binder, model_find(model, "m"), err);
	}
	if (step >= 0 && program_is_absent(&program, step))
		step = bind_explain(binder, model_find(model, "m"), step, err);
	if (step >= 0) {
		for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
			given[i].lanes[0] = inputs[i].value;
			given[i].status = isnan(inputs[i].value) ? STATUS_NOT_COUNTED : STATUS_OK;
		}
		values = mem_alloc(program.steps.nr, sizeof(*values));
		program_schedule(&program, &(step_list){ &step, 1, 1 });
		program_run(&program, given, values, false);
		*result = values[step];
		free(values);
	}
	binder_free(binder);
	model_free(model);
	program_free(&program);
	vec_free(&definitions);
	arena_free(&arena);
	return step >= 0;
}

static const struct {
	const char *file;
	double value;
	enum status status;
} sums[] = {
	{ "m = a + b * c - d / b", 5, STATUS_OK },
	{ "m = e - b - a", 2, STATUS_OK },
	{ "m = e-b", 3, STATUS_OK },
	{ "m = -(a + b) * --b", -6, STATUS_OK },
	{ "m = 1.5e3 + .5 + e % c", 1502.5, STATUS_OK },
	{ "m = (a < b & c > d) + 2 * (a > b | c < d) + 4 * (a ^ b)", 2, STATUS_OK },
	{ "m = a if zero else b if c > d else e", 5, STATUS_OK },
	{ "m = a if #SMT_on else nowhere", 1, STATUS_OK },
	{ "m = #num_packages * (b if has_event(nowhere) else c)", 12, STATUS_OK },
	{ "m = page-faults - page\\-faults / 7", 6, STATUS_OK },
	{ "m = cpu@ev\\,cmask\\=1@k + cpu@ev,cmask=1@k", 18, STATUS_OK },
	{ "m = min(a, b) + max(e, 16) + max(x, 0)", 77, STATUS_OK },
	{ "m = sum(x, 2) + 1000 * max(x, 3) + min(x) / 100", 30040.1, STATUS_OK },
	{ "m = avr(x, 3) + x[1]", 50, STATUS_OK },
	{ "square = x * x / b\nm = sum(square) + max(square) / 1000 + avr(square, 2) / 1e6",
	  700.45025, STATUS_OK },
	{ "far = x - avr(x)\nm = max(far) + max(far, 5)", 50, STATUS_OK },
	{ "m = d_ratio(a, zero)", 0, STATUS_OK },
	{ "m = a / zero", NAN, STATUS_OK },
	{ "m = zero * (zero / zero)", 0, STATUS_OK },
	{ "m = max(lost, 0)", NAN, STATUS_NOT_COUNTED },
	{ "m = zero * lost", NAN, STATUS_NOT_COUNTED },
	{ "m = lost\n  fallback b", 2, STATUS_APPROXIMATE },
	{ "m = nowhere\n  fallback c", 3, STATUS_APPROXIMATE },
	{ "m = a\n  fallback b", 1, STATUS_OK },
	{ "metric m = h * h\nlet h = a + b", 9, STATUS_OK },
	{ "m = a\nm = b", 2, STATUS_OK },
	{ "\xef\xbb\xbf# note\r\n\r\nMETRIC M = A +\r\n\tB # why\r\n", 3, STATUS_OK },
};

TEST_ROWS(evaluates, sums)
{
	struct value value;
	struct error err;

	ck_assert_msg(evaluate(sums[_i].file, &value, &err), "%s", err.text);
	ck_assert_int_eq(value.status, sums[_i].status);
	if (isnan(sums[_i].value))
		ck_assert_double_nan(value.lanes[0]);
	else
		ck_assert_double_eq_tol(value.lanes[0], sums[_i].value, 1e-9);
}

static const struct {
	const char *file, *message;
} faults[] = {
	{ "\nm = a +", "test.model:2: m: expected a number or a name at the end" },
	{ "m = (a", "expected ')'" },
	{ "m = a b", "expected an operator at 'b', character 3" },
	{ "m = a if b", "expected 'else'" },
	{ "m = sqrt(a)", "no function sqrt()" },
	{ "m = 1e999", "below 1e308" },
	{ "m = sum(a + b, 2)", "sum() takes the name of a counter" },
	{ "k = 2 * x\nl = sum(k)\nm = sum(l)",
	  "test.model:2: l: it goes over the instances of the metric k" },
	{ "m = sum(x, 4)", "test.model:1: m: it needs 4 instances of x, but these counts have 3" },
	{ "m = x[3]", "x[3]" },
	{ "m = nowhere", "test.model:1: m: no counter, event or metric here is called 'nowhere'" },
	{ "m = #bogus", "'#bogus'" },
	{ "m = m + 1", "cycle" },
	{ "m = n\nn = m", "test.model:1: m: its formula leads back to itself" },
	{ "m = a\n  unti s",
	  "test.model:2: an indented line is an attribute, but 'unti' is not one. Did you mean unit?" },
	{ "m = a\n  scale 1,5", "test.model:2: the scale '1,5'" },
	{ "  unit s", "belongs under a metric" },
	{ "metrc m = a", "not 'metrc'" },
	{ "metric m", "no formula" },
	{ "node m = a\n  parent nobody", "its parent nobody is not a node" },
	{ "node m = a\n  parent n\nnode n = b\n  parent m", "cycle" },
	{ "include test.model", "includes itself" },
	{ "include /no/such.model", "test.model:1: cannot open /no/such.model" },
};

TEST_ROWS(names_the_fault, faults)
{
	struct value value;
	struct error err;

	ck_assert(!evaluate(faults[_i].file, &value, &err));
	assert_contains(err.text, faults[_i].message);
}

static char *repeated(const char *head, const char *part, size_t times, const char *tail)
{
	char *text = mem_alloc(strlen(head) + times * strlen(part) + strlen(tail) + 1, 1);
	char *end = stpcpy(text, head);

	while (times--)
		end = stpcpy(end, part);
	stpcpy(end, tail);
	return text;
}

TEST(long_sums_work_and_limits_hold)
{
	char *sum = repeated("m = a", "+a", 30000, ""), *deep = repeated("m = ", "(", 10000, "a");
	char *huge = repeated("m = a", "+a", 40000, "");
	struct value value;
	struct error err;

	ck_assert(evaluate(sum, &value, &err));
	ck_assert_double_eq(value.lanes[0], 30001);
	ck_assert(!evaluate(deep, &value, &err));
	assert_contains(err.text, "limit of 200");
	ck_assert(!evaluate(huge, &value, &err));
	assert_contains(err.text, "limit of 65536");
	free(sum);
	free(deep);
	free(huge);
}
