/* SPDX-License-Identifier: GPL-2.0-only */
#include "machine/cpulist.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/mem.h"

#define SPACES " \t\r\n"

static bool read_cpu(const char **text, unsigned long *cpu)
{
	char *end;

	*text += strspn(*text, SPACES);
	if (!isdigit((unsigned char)**text))
		return false;
	*cpu = strtoul(*text, &end, 10);
	*text = end + strspn(end, SPACES);
	return *cpu < CPU_LIST_LIMIT;
}

/* Reads "3" or "0-7", and the comma after it. */
static bool read_range(const char **text, unsigned long *first, unsigned long *last)
{
	if (!read_cpu(text, first))
		return false;
	*last = *first;
	if (**text == '-') {
		++*text;
		if (!read_cpu(text, last) || *last < *first)
			return false;
	}
	return !**text || *(*text)++ == ',';
}

int cpu_list_parse(struct cpu_list *list, const char *text, struct arena *arena, struct error *err)
{
	const char *start = text + strspn(text, SPACES);
	unsigned long first, last, end = 0;
	size_t nr = 0;
	int *cpus;

	for (const char *at = start; *at; end = MAX(end, last + 1))
		if (!read_range(&at, &first, &last))
			return error_set(err, -EINVAL,
					 "'%s' is not a list of CPUs below %d, such as 0-3,8", text,
					 CPU_LIST_LIMIT);
	/* Marking each CPU at its own place sorts them and drops repeats. */
	cpus = arena_alloc(arena, end + 1, sizeof(*cpus));
	for (const char *at = start; *at && read_range(&at, &first, &last);)
		while (first <= last)
			cpus[first++] = 1;
	for (unsigned long cpu = 0; cpu < end; cpu++)
		if (cpus[cpu])
			cpus[nr++] = (int)cpu;
	*list = (struct cpu_list){ cpus, nr };
	return 0;
}

static int by_number(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

bool cpu_list_has(const struct cpu_list *list, int cpu)
{
	return list->nr && bsearch(&cpu, list->at, list->nr, sizeof(cpu), by_number);
}

struct cpu_list cpu_list_common(const struct cpu_list *a, const struct cpu_list *b,
				struct arena *arena)
{
	int *cpus = arena_alloc(arena, a->nr + 1, sizeof(*cpus));
	size_t nr = 0;

	vec_each(cpu, a)
		if (cpu_list_has(b, *cpu))
			cpus[nr++] = *cpu;
	return (struct cpu_list){ cpus, nr };
}

char *cpu_list_format(const struct cpu_list *list, struct arena *arena)
{
	char *text = arena_alloc(arena, list->nr + 1, sizeof("2147483647,")), *end = text;

	for (size_t i = 0; i < list->nr; i++) {
		size_t first = i;

		while (i + 1 < list->nr && list->at[i + 1] == list->at[i] + 1)
			i++;
		end += sprintf(end, "%s%d", first ? "," : "", list->at[first]);
		if (i > first)
			end += sprintf(end, "-%d", list->at[i]);
	}
	return text;
}
