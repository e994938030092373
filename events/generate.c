/* SPDX-License-Identifier: GPL-2.0-only */
/* generate tables PMU_EVENTS EVENTS_DIRECTORY, or generate files FILE...: C on standard output. */
#include "generate.h"

#include <stdarg.h>
#include <sys/param.h>

#include "counts/kinds.h"

#define COLUMNS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define EVENT_COLUMNS COLUMNS("cores", "name", "event", "description")

struct arena memory;

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	exit(EXIT_FAILURE);
}

/* The first row with that text under that key, or -1. */
static long find_row(const json_t *sheet, const char *key, const char *text)
{
	const json_t *row;
	size_t i;

	json_array_foreach(sheet, i, row)
		if (strcmp(cell(row, key), text) == 0)
			return (long)i;
	return -1;
}

/* A mistyped trait would otherwise just drop its row. */
static json_t *read_for_cores(const json_t *cores, const char *directory, const char *name,
			      const char *const *columns)
{
	json_t *sheet = sheet_read(directory, name, columns), *row, *core;
	size_t i, j;

	json_array_foreach(sheet, i, row) {
		word_list traits = cell_words(row, "cores");

		vec_each(trait, &traits) {
			bool known = false;

			json_array_foreach(cores, j, core)
				known |= core_has(core, *trait);
			if (!known)
				row_die(row, "cores.csv has no core, family or trait '%s'", *trait);
		}
		vec_free(&traits);
	}
	return sheet;
}

static struct sheets read_sheets(const char *at)
{
	json_t *cores = sheet_read(
		at, "cores.csv",
		COLUMNS("name", "title", "family", "model", "width", "counters", "traits"));

	return (struct sheets){
		.cpus = sheet_read(at, "cpus.csv",
				   COLUMNS("name", "linux", "cpuid", "threads", "cores", "libpfm")),
		.cores = cores,
		.counters = read_for_cores(cores, at, "counters.csv",
					   COLUMNS("cores", "mask", "codes", "counters")),
		.registers = read_for_cores(cores, at, "registers.csv",
					    COLUMNS("cores", "code", "register", "same_as")),
		.formats =
			read_for_cores(cores, at, "formats.csv", COLUMNS("cores", "term", "bits")),
		.vendor = read_for_cores(cores, at, "vendor.csv", EVENT_COLUMNS),
		.sysfs = read_for_cores(cores, at, "sysfs.csv", EVENT_COLUMNS),
		.generic = read_for_cores(cores, at, "generic.csv", EVENT_COLUMNS),
		.aliases = read_for_cores(cores, at, "aliases.csv", EVENT_COLUMNS),
		.libpfm = read_for_cores(cores, at, "libpfm.csv", EVENT_COLUMNS),
	};
}

/* Appends an architecture's mapfile.csv to `map`; each row gains the "path" of its model. */
static void read_mapfile(json_t *map, const char *pmu_events, const char *architecture)
{
	const char *at = arena_printf(&memory, "%s/%s", pmu_events, architecture);
	json_t *rows, *row;
	size_t i;

	rows = sheet_read(at, "mapfile.csv",
			  COLUMNS("Family-model", "Version", "Filename", "EventType"));
	json_array_foreach(rows, i, row)
		json_object_set_new(row, "path", json_sprintf("%s/%s", at, cell(row, "Filename")));
	json_array_extend(map, rows);
}

/* Tables newer than ours name more models: those get the cores of an unknown one of their make. */
static void add_new_models(json_t *cpus, const json_t *map)
{
	const json_t *row;
	size_t i;

	json_array_foreach(map, i, row) {
		const char *name = cell(row, "Filename"), *pattern = cell(row, "Family-model");
		const char *core = strncmp(pattern, "GenuineIntel", 12) == 0 ? "intel" :
				   strncmp(pattern, "AuthenticAMD", 12) == 0 ? "amd" :
				   strncmp(pattern, "0x", 2) == 0	     ? "power" :
									       "unknown";

		if (find_row(cpus, "linux", name) < 0)
			json_array_append_new(cpus,
					      json_pack("{s:s,s:s,s:s,s:s}", "name", name, "linux",
							name, "threads", "1", "cores", core));
	}
}

/* How many core PMUs Linux's entries name, or 1. */
static size_t count_core_types(const json_t *entries)
{
	size_t nr = 1;

	for (int type = CORE_E; type < NR_CORE_TYPES; type++)
		if (find_row(entries, "Unit", core_type_pmus[type]) >= 0)
			nr = (size_t)type;
	return nr;
}

static void add_cpu(const struct sheets *sheets, const json_t *cpu, const json_t *entries)
{
	word_list cores = cell_words(cpu, "cores"), libpfm = cell_words(cpu, "libpfm");
	struct cpu_row row = { .threads = (uint8_t)cell_number(cpu, "threads") };
	size_t first = output.cores.nr, nr = MAX(cores.nr, count_core_types(entries));
	struct span uncore;

	if (!cores.nr || cores.nr >= NR_CORE_TYPES)
		row_die(cpu, "'cores' must name 1 to %d core types", NR_CORE_TYPES - 1);
	row.name = word(cell(cpu, "name"));
	row.linux_name = word(cell(cpu, "linux"));
	for (size_t i = 0; i < nr; i++) {
		const char *name = i < cores.nr ? cores.at[i] : *vec_last(&cores);
		long place = find_row(sheets->cores, "name", name);

		if (place < 0)
			row_die(cpu, "cores.csv has no core '%s'", name);
		vec_add(&output.cores, core_compile(sheets, json_array_get(sheets->cores, place),
						    entries, core_type_pmus[CORE_P + i]));
		vec_last(&output.cores)->libpfm = word(i < libpfm.nr ? libpfm.at[i] : "");
	}
	row.cores = span_since(output.cores, first);
	uncore = uncore_compile(entries);
	span_each(core, output.cores.at, row.cores) core->uncore_events = uncore;
	vec_add(&output.cpus, row);
	vec_free(&cores);
	vec_free(&libpfm);
}

static void add_own_patterns(const json_t *cpus, bool named)
{
	const json_t *cpu;
	size_t i;

	json_array_foreach(cpus, i, cpu)
		if (*cell(cpu, "cpuid") && named == (*cell(cpu, "name") != '\0'))
			vec_add(&output.patterns,
				(struct pattern_row){ word(cell(cpu, "cpuid")), (uint32_t)i });
}

/* Ours, then Linux's, then those for unknown models. */
static void add_patterns(const json_t *cpus, const json_t *map)
{
	const json_t *row, *cpu;
	size_t i, j;

	add_own_patterns(cpus, true);
	json_array_foreach(map, i, row)
		json_array_foreach(cpus, j, cpu)
			if (!*cell(cpu, "cpuid") &&
			    strcmp(cell(cpu, "linux"), cell(row, "Filename")) == 0)
				linux_add_patterns(cell(row, "Family-model"), (uint32_t)j);
	add_own_patterns(cpus, false);
	if (strcmp(output.words.bytes.at + vec_last(&output.patterns)->glob, "*") != 0)
		die("cpus.csv must end with a row that has no name and the cpuid *");
}

static void compile_tables(const char *pmu_events, const char *directory)
{
	struct sheets sheets = read_sheets(directory);
	json_t *map = json_array(), *cpu;
	size_t i;

	read_mapfile(map, pmu_events, "x86");
	read_mapfile(map, pmu_events, "powerpc");
	add_new_models(sheets.cpus, map);
	/* First, so that finding the running model reads one page of strings. */
	add_patterns(sheets.cpus, map);
	json_array_foreach(sheets.cpus, i, cpu) {
		word(cell(cpu, "name"));
		word(cell(cpu, "linux"));
	}
	json_array_foreach(sheets.cpus, i, cpu) {
		/* Tables older than ours lack some models, which keep their generic events. */
		long place = find_row(map, "Filename", cell(cpu, "linux"));
		json_t *entries =
			place < 0 ? json_array() :
				    linux_read_model(cell(json_array_get(map, place), "path"));

		add_cpu(&sheets, cpu, entries);
		json_decref(entries);
	}
}

int main(int argc, char **argv)
{
	if (argc == 4 && strcmp(argv[1], "tables") == 0) {
		compile_tables(argv[2], argv[3]);
		output_tables();
	} else if (argc > 1 && strcmp(argv[1], "files") == 0) {
		output_files(argv + 2, argc - 2);
	} else {
		die("usage: generate tables PMU_EVENTS EVENTS_DIRECTORY | generate files FILE...");
	}
	if (fflush(stdout) != 0 || ferror(stdout))
		die("cannot write the catalog: %m");
	return EXIT_SUCCESS;
}
