/* SPDX-License-Identifier: GPL-2.0-only */
#include <inttypes.h>

#include "base/file.h"
#include "generate.h"

#define FILE_LIMIT ((size_t)16 << 20)

struct output output = { .words.offsets.exact = true, .prose.offsets.exact = true };

static uint32_t intern(struct pool *pool, const char *text)
{
	size_t size = strlen(text) + 1;
	long offset = *text ? strmap_find(&pool->offsets, text) : 0;

	if (!pool->bytes.nr)
		vec_add(&pool->bytes, '\0');
	if (offset < 0) {
		offset = (long)pool->bytes.nr;
		strmap_put(&pool->offsets, text, offset);
		vec_reserve(&pool->bytes, pool->bytes.nr + size);
		memcpy(pool->bytes.at + offset, text, size);
		pool->bytes.nr += size;
	}
	return (uint32_t)offset;
}

word_offset word(const char *text)
{
	return intern(&output.words, text);
}

prose_offset prose(const char *text)
{
	return intern(&output.prose, text);
}

/* As string literals, which a compiler takes many times faster than a list of numbers. */
static void print_bytes(const char *bytes, size_t size)
{
	putchar('"');
	for (size_t i = 0; i < size; i++) {
		unsigned char c = (unsigned char)bytes[i];

		if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?')
			printf("\\%03o", c);
		else
			putchar(c);
		if (c == '\0' || c == '\n')
			fputs("\"\n\"", stdout);
	}
	puts("\"");
}

static void print_pool(const char *name, const struct pool *pool)
{
	printf("const char catalog_%s[] =\n", name);
	print_bytes(pool->bytes.at, pool->bytes.nr);
	puts(";");
}

static void print_row(const uint64_t *values, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		printf(values[i] > 9 ? "%c%#" PRIx64 : "%c%" PRIu64, i ? ',' : '{', values[i]);
	puts("},");
}

/* The values must be the fields of `row`, in the order in which data.h declares them. */
#define PRINT_TABLE(name, type, ...) \
	do { \
		puts("const struct " #type " catalog_" #name "[] = {"); \
		vec_each(row, &output.name) { \
			const uint64_t values[] = { __VA_ARGS__ }; \
			print_row(values, ARRAY_SIZE(values)); \
		} \
		puts("};"); \
	} while (0)

#define SPAN(span) (span).first, (span).nr

static void print_preamble(void)
{
	puts("/* Written by the catalog generator. */\n"
	     "#include \"catalog/data.h\"\n"
	     "#pragma GCC diagnostic ignored \"-Wmissing-braces\"");
}

void output_tables(void)
{
	print_preamble();
	print_pool("words", &output.words);
	print_pool("prose", &output.prose);
	PRINT_TABLE(events, event_row, row->name, row->pmu, row->terms, row->scale_unit, row->brief,
		    row->description, row->source, row->has_code, row->config, row->config1);
	PRINT_TABLE(metrics, metric_row, row->name, row->formula, row->threshold, row->groups,
		    row->scale_unit, row->brief, row->description);
	PRINT_TABLE(rules, counter_row, row->mask, row->first, row->last, row->counters,
		    row->paired);
	PRINT_TABLE(registers, register_row, row->code, row->same_as, row->extra);
	PRINT_TABLE(formats, format_row, row->term, row->bits);
	PRINT_TABLE(cores, core_row, row->title, row->model_file, row->libpfm, row->family,
		    row->efficient, row->width, row->counters, SPAN(row->events),
		    SPAN(row->uncore_events), SPAN(row->metrics), SPAN(row->rules),
		    SPAN(row->registers), SPAN(row->formats));
	PRINT_TABLE(cpus, cpu_row, row->name, row->linux_name, row->threads, SPAN(row->cores));
	PRINT_TABLE(patterns, pattern_row, row->glob, row->cpu);
	printf("const unsigned catalog_nr_cpus = %zu;\n", output.cpus.nr);
}

void output_files(char *const *paths, int nr)
{
	print_preamble();
	puts("const char embedded_files[] =");
	for (int i = 0; i < nr; i++) {
		const char *name = basename(paths[i]);
		struct error err;
		size_t size;
		char *text;

		if (file_read(paths[i], FILE_LIMIT, &text, &size, &err) < 0)
			die("%s", err.text);
		if (strlen(text) != size)
			die("%s is not text: it holds a NUL", paths[i]);
		print_bytes(name, strlen(name) + 1);
		print_bytes(text, size + 1);
		free(text);
	}
	puts("\"\";");
}
