/* SPDX-License-Identifier: GPL-2.0-only */
/* A verdict in words, and the next step. */
#ifndef CPUPERF_ANALYZE_FINDING_H
#define CPUPERF_ANALYZE_FINDING_H

#include "analyze/results.h"
#include "base/arena.h"

/* Sentences of plain ASCII, but for the user's command. Any may be NULL. */
struct finding {
	const char *summary;
	const char *cause;
	const char *remedy;
	const char *next[2]; /* commands to run, quoted for a shell */
};

/* For one core type of a section. Strings go to the arena or last as long as the results. */
struct finding finding_describe(const struct results *results, const struct section *section,
				const struct core_result *core, struct arena *arena);

#endif
