/* SPDX-License-Identifier: GPL-2.0-only */
/* cpuperf list: the events, top-down nodes and metrics of this CPU or any other. */
#include <errno.h>
#include <unistd.h>

#include "base/strmap.h"
#include "cli/list_hpm.h"
#include "cli/list_search.h"
#include "cli/listing.h"
#include "cli/options.h"
#include "render/output.h"

struct list_options {
	const char *cpu, *path;
	const char *hpm_catalog; /* "" if it was given no value */
	struct selection selection;
	enum listing_format format;
	unsigned kinds;
	bool verbose, names_only, cpus;
};

static int set_format(void *field, const char *value, struct error *err)
{
	static const char *const names[] = { "text", "csv", "json" };
	int format = kind_by_name(names, ARRAY_SIZE(names), value);

	if (format < 0)
		return error_set(err, -EINVAL,
				 "'%s' is not a format of list: give text, csv or json", value);
	*(enum listing_format *)field = (enum listing_format)format;
	return 0;
}

static int add_kinds(void *field, const char *value, struct error *err)
{
	char *copy = mem_strdup(value), *rest = copy, *name;
	int kind = 0;

	while (kind >= 0 && (name = strsep(&rest, ","))) {
		if (strlen(name) > 1 && name[strlen(name) - 1] == 's')
			name[strlen(name) - 1] = '\0';
		kind = kind_by_name(list_kind_names, NR_LIST_KINDS, name);
		if (kind >= 0)
			*(unsigned *)field |= 1U << kind;
		else
			error_write(err, "'%s' is not event, node, metric or group", name);
	}
	free(copy);
	return kind < 0 ? -EINVAL : 0;
}

static int set_hpm_catalog(void *field, const char *value, struct error *err)
{
	*(const char **)field = value ? value : "";
	return 0;
}

#define AT(field) offsetof(struct list_options, field)

static const struct cli_option options[] = {
	{ "cpu", 0, "NAME", option_text, AT(cpu), "search this model, not this machine" },
	{ "core", 0, "pcore|ecore", option_core, AT(selection.core), "only this core type" },
	{ "kind", 0, "KINDS", add_kinds, AT(kinds), "only these of event, node, metric, group" },
	{ "cpus", 0, NULL, option_flag, AT(cpus), "list the models that --cpu takes" },
	{ "hpm-catalog", 0, "[FILE|DIR]", set_hpm_catalog, AT(hpm_catalog),
	  "list a table of POWER's 24x7 counters, by default this system's" },
	{ "verbose", 'v', NULL, option_flag, AT(verbose), "show every match in full" },
	{ "names", 0, NULL, option_flag, AT(names_only), "only the names, one to a line" },
	{ "format", 0, "FORMAT", set_format, AT(format), "text, csv or json" },
	{ "output", 'o', "FILE", option_text, AT(path), "write there, not to standard output" },
	{ 0 },
};

static void put_line(struct text *text, const char *line)
{
	text_put(text, line);
	text_newline(text);
}

static void list_cpus(const struct list_options *values, const char *pattern, struct text *text)
{
	static const char *const columns[] = { "name", "cores" };
	struct listing listing = { text->file, values->format, columns, ARRAY_SIZE(columns), 0 };
	bool as_rows = values->format != LISTING_TEXT;
	struct error ignored;
	struct cpu cpu;

	if (as_rows)
		listing_begin(&listing);
	for (unsigned i = 0; cpu_name_at(i) && cpu_by_name(&cpu, cpu_name_at(i), &ignored) == 0;
	     i++) {
		char *cores =
			mem_printf("%s%s%s", cpu.cores[0].title, cpu.nr_cores > 1 ? " + " : "",
				   cpu.nr_cores > 1 ? cpu.cores[1].title : "");

		if (listing_matches(pattern, cpu.name) || listing_matches(pattern, cores)) {
			if (as_rows) {
				listing_row(&listing, (const char *const[]){ cpu.name, cores });
			} else {
				text_printf(text, "%-*s", values->names_only ? 0 : 18, cpu.name);
				put_line(text, values->names_only ? "" : cores);
			}
		}
		free(cores);
	}
	if (as_rows)
		listing_end(&listing);
}

static void show_names(const struct list_search *search, struct text *text)
{
	struct strmap seen = { 0 };

	vec_each(entry, &search->entries) {
		if (strmap_find(&seen, entry->cells[LIST_NAME]) < 0)
			put_line(text, entry->cells[LIST_NAME]);
		strmap_put(&seen, entry->cells[LIST_NAME], 0);
	}
	strmap_free(&seen);
}

static void show_rows(const struct list_search *search, enum listing_format format, FILE *out)
{
	struct listing listing = { out, format, list_column_names, NR_LIST_COLUMNS, 0 };

	listing_begin(&listing);
	vec_each(entry, &search->entries)
		listing_row(&listing, entry->cells);
	listing_end(&listing);
}

static int list_cpu(const struct list_options *values, const struct cpu *cpu, int argc, char **argv,
		    struct text *text, struct error *err)
{
	const struct platform as_sold = { .threads_per_core = cpu->threads_per_core };
	struct model_set models = { 0 };
	struct list_search search = {
		.cpu = cpu,
		.platform = cpu->machine ? machine_platform(cpu->machine) : &as_sold,
		.models = &models,
		.patterns = argv,
		.nr_patterns = (size_t)argc,
		.kinds = values->kinds ? values->kinds : (1U << NR_LIST_KINDS) - 1,
		.names_only = values->names_only,
		.all_cells = values->verbose || values->format != LISTING_TEXT,
	};
	int rc = model_set_open(&models, cpu, &values->selection, err);

	if (rc == 0)
		rc = list_search_run(&search, err);
	if (rc == 0 && values->names_only)
		show_names(&search, text);
	else if (rc == 0 && values->format == LISTING_TEXT)
		list_search_show(&search, values->verbose, text);
	else if (rc == 0)
		show_rows(&search, values->format, text->file);
	list_search_free(&search);
	model_set_close(&models);
	return rc;
}

/* An optional value needs an '=', but people write --hpm-catalog PATH all the same. */
static int list_hpm_catalog(const struct list_options *values, int argc, char **argv,
			    struct output *output, struct error *err)
{
	const char *path = *values->hpm_catalog ? values->hpm_catalog : NULL;

	if (!path && argc && (argc > 1 || strpbrk(argv[0], "./") || access(argv[0], F_OK) == 0)) {
		path = *argv++;
		argc--;
	}
	if (argc > 1)
		return error_set(err, -EINVAL, "--hpm-catalog takes one pattern, not also '%s'",
				 argv[1]);
	if (values->names_only || values->kinds || values->cpus)
		return error_set(err, -EINVAL,
				 "--hpm-catalog does not go with --names, --kind or --cpus");
	return list_hpm(path, argc ? argv[0] : NULL, values->format, output, err);
}

static int list(const struct list_options *values, int argc, char **argv, struct output *output,
		struct error *err)
{
	struct text text = output_text(output);
	struct machine *machine = NULL;
	struct cpu cpu;
	int rc;

	if (values->hpm_catalog)
		return list_hpm_catalog(values, argc, argv, output, err);
	if (values->cpus && argc > 1)
		return error_set(err, -EINVAL, "--cpus takes one pattern, not also '%s'", argv[1]);
	if (values->cpus) {
		list_cpus(values, argc ? argv[0] : NULL, &text);
		return 0;
	}
	if (values->cpu)
		rc = cpu_by_name(&cpu, values->cpu, err);
	else if ((rc = machine_new(&machine, err)) == 0)
		cpu_detect(&cpu, machine);
	if (rc == 0)
		rc = list_cpu(values, &cpu, argc, argv, &text, err);
	machine_free(machine);
	return rc;
}

static int run(void *options_in, int argc, char **argv, struct error *err)
{
	const struct list_options *values = options_in;
	struct output *output;
	int rc;

	if (values->names_only && values->format != LISTING_TEXT)
		return error_set(err, -EINVAL,
				 "--names is a format of its own: leave out --format");
	rc = output_open(&output, values->path ? values->path : "-", false, err);
	if (rc < 0)
		return rc;
	rc = list(values, argc, argv, output, err);
	if (rc == 0)
		rc = output_commit(output, err);
	output_close(output);
	return rc;
}

const struct command command_list = {
	.name = "list",
	.summary = "Search the events, top-down nodes and metrics of a CPU",
	.usage = "[OPTIONS] [PATTERN...]",
	.epilogue = "A pattern is part of a name, or a glob. An exact name is shown in full:\n"
		    "  cpuperf list tlb\n"
		    "  cpuperf list --cpu raptorlake dram_bound\n"
		    "  cpuperf list 'sched:*'\n",
	.sets = (const struct option_set[]){ { "Options", options, 0 }, { 0 } },
	.options_size = sizeof(struct list_options),
	.run = run,
};
