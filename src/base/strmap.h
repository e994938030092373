/* SPDX-License-Identifier: GPL-2.0-only */
/* Names to indexes. All zero is an empty map that ignores ASCII case. Keys are copied. */
#ifndef CPUPERF_BASE_STRMAP_H
#define CPUPERF_BASE_STRMAP_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

struct strmap {
	bool exact; /* case matters; set before the first key */
	struct strmap_slot *slots;
	size_t nr, room;
	struct arena keys;
};

/* The value, or -1. The key need not end in a NUL. */
long strmap_findn(const struct strmap *map, const char *key, size_t length);
long strmap_find(const struct strmap *map, const char *key);

/* Adds the key, or replaces its value. */
void strmap_put(struct strmap *map, const char *key, long value);
void strmap_free(struct strmap *map);

#endif
