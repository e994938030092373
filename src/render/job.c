/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/job.h"

#include <limits.h>
#include <unistd.h>

#include "base/mem.h"

int job_rank(void)
{
	/* Slurm's comes last: under mpirun within an allocation, it is the launcher's. */
	static const char *const names[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
					     "MV2_COMM_WORLD_RANK", "SLURM_PROCID" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *value = getenv(names[i]);
		size_t digits = value ? strspn(value, "0123456789") : 0;

		if (digits && digits < 8 && !value[digits])
			return (int)strtol(value, NULL, 10);
	}
	return -1;
}

static const char *expansion(char letter, struct arena *arena)
{
	char host[HOST_NAME_MAX + 1] = "";

	switch (letter) {
	case 'h':
		gethostname(host, sizeof(host) - 1);
		for (char *slash; (slash = strchr(host, '/'));)
			*slash = '_';
		return arena_strdup(arena, host);
	case 'r':
		return arena_printf(arena, "%d", job_rank() < 0 ? 0 : job_rank());
	case 'p':
		return arena_printf(arena, "%d", getpid());
	case '%':
		return "%";
	default:
		return NULL;
	}
}

const char *job_expand(const char *pattern, struct arena *arena)
{
	const char *done = "", *mark;

	while ((mark = strchr(pattern, '%'))) {
		const char *value = expansion(mark[1], arena);

		done = arena_printf(arena, "%s%.*s%s", done, (int)(mark - pattern), pattern,
				    value ?: "%");
		pattern = mark + (value ? 2 : 1);
	}
	return arena_printf(arena, "%s%s", done, pattern);
}
