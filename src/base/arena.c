/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include "base/mem.h"

#define FIRST_BLOCK_UNITS 64
#define LARGEST_BLOCK_UNITS 8192

struct arena_block {
	struct arena_block *older;
	size_t used, room; /* in units */
	max_align_t units[];
};

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	struct arena_block *block = arena->newest;
	size_t bytes, units;

	if (__builtin_mul_overflow(count, size, &bytes))
		bytes = SIZE_MAX; /* which mem_alloc() refuses */
	units = bytes / sizeof(max_align_t) + 1;
	if (!block || block->room - block->used < units) {
		size_t room = block ? 2 * block->room : FIRST_BLOCK_UNITS;

		if (room > LARGEST_BLOCK_UNITS)
			room = LARGEST_BLOCK_UNITS;
		if (room < units)
			room = units;
		block = mem_alloc(room + sizeof(*block) / sizeof(max_align_t) + 1,
				  sizeof(max_align_t));
		block->older = arena->newest;
		block->room = room;
		arena->newest = block;
	}
	block->used += units;
	return &block->units[block->used - units];
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
	return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;
	size_t size;
	char *text;

	va_start(args, format);
	size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
	va_end(args);
	text = arena_alloc(arena, size, 1);
	va_start(args, format);
	vsnprintf(text, size, format, args);
	va_end(args);
	return text;
}

void arena_free(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;

		arena->newest = block->older;
		free(block);
	}
}
