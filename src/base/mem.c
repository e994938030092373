/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/mem.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void *mem_checked(void *block)
{
	if (!block) {
		fputs("cpuperf: out of memory\n", stderr);
		_exit(125);
	}
	return block;
}

void *mem_alloc(size_t count, size_t size)
{
	return mem_checked(calloc(count ? count : 1, size));
}

void *mem_resize(void *block, size_t count, size_t size)
{
	return mem_checked(reallocarray(block, count ? count : 1, size));
}

char *mem_strdup(const char *text)
{
	return mem_checked(strdup(text));
}

char *mem_printf(const char *format, ...)
{
	char *text;
	va_list args;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return mem_checked(text);
}

void *mem_reserve(void *at, size_t *room, size_t wanted, size_t size)
{
	if (at && wanted <= *room)
		return at;
	*room = wanted > 2 * *room + 8 ? wanted : 2 * *room + 8;
	return mem_resize(at, *room, size);
}
