/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory that is released all at once. All zero is an empty arena. */
#ifndef CPUPERF_BASE_ARENA_H
#define CPUPERF_BASE_ARENA_H

#include <stddef.h>

struct arena {
	struct arena_block *newest;
};

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* NULL copies to NULL. */
char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t length)
	__attribute__((returns_nonnull));
char *arena_printf(struct arena *arena, const char *format, ...)
	__attribute__((format(printf, 2, 3), returns_nonnull));

/* Leaves the arena empty and ready for use. */
void arena_free(struct arena *arena);

#endif
