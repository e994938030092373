/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Allocation and growing arrays. Running out of memory is the one failure that is not passed up:
 * it ends the process with status 125. Readers bound their input, so it is never bad input's doing.
 */
#ifndef CPUPERF_BASE_MEM_H
#define CPUPERF_BASE_MEM_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. Release all of these with free(). */
void *mem_alloc(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *mem_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *mem_strdup(const char *text) __attribute__((returns_nonnull, malloc));
char *mem_printf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Passes on what another allocator returned, unless that is NULL. */
void *mem_checked(void *block) __attribute__((returns_nonnull));

/* A growing array; all zero is empty. Growth moves the elements. */
#define VEC(type) \
	struct { \
		type *at; \
		size_t nr, room; \
	}

/* Returns `at`, moved if need be, with room for `wanted` elements. */
void *mem_reserve(void *at, size_t *room, size_t wanted, size_t size)
	__attribute__((returns_nonnull));

#define vec_reserve(vec, wanted) \
	((vec)->at = mem_reserve((vec)->at, &(vec)->room, wanted, sizeof(__typeof__(*(vec)->at))))

/* Appends one element: vec_add(&rows, (struct row){ .name = name }). */
#define vec_add(vec, ...) \
	do { \
		__typeof__(*(vec)->at) vec_element = __VA_ARGS__; \
		vec_reserve(vec, (vec)->nr + 1); \
		(vec)->at[(vec)->nr++] = vec_element; \
	} while (0)

#define vec_last(vec) (&(vec)->at[(vec)->nr - 1])

/* Declares `item` as a pointer to each element in turn. */
#define vec_each(item, vec) \
	for (__typeof__(*(vec)->at) *item = (vec)->at; item && item < (vec)->at + (vec)->nr; item++)

#define vec_free(vec) (free((vec)->at), (vec)->at = NULL, (vec)->nr = (vec)->room = 0)

#endif
