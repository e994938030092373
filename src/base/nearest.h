/* SPDX-License-Identifier: GPL-2.0-only */
/* The known names that are most like a mistyped one. */
#ifndef CPUPERF_BASE_NEAREST_H
#define CPUPERF_BASE_NEAREST_H

#include <stddef.h>

#include "base/error.h"

#define NEAREST_KEPT 3

/* Set `typed`, leave the rest zero, then offer every known name. */
struct nearest {
	const char *typed;
	struct {
		char name[128];
		unsigned distance;
	} best[NEAREST_KEPT];
	size_t nr;
};

void nearest_offer(struct nearest *nearest, const char *name);

/* Appends " Did you mean a, b or c?" to the message, if any name was near. */
void nearest_suggest(const struct nearest *nearest, struct error *err);

#endif
