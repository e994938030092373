/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbered lines of text from a file, standard input or memory, read as they are needed. */
#ifndef CPUPERF_BASE_INPUT_H
#define CPUPERF_BASE_INPUT_H

#include <errno.h>
#include <stdbool.h>

#include "base/error.h"
#include "base/mem.h"

#define INPUT_MAX_LINE ((size_t)64 << 20)

struct input {
	const char *name; /* for messages */

	/*
	 * The current line, without its end (LF, CRLF or CR) or a byte order mark, and with '?' for
	 * a NUL. The caller may change it; it lasts until the next one is read.
	 */
	char *text;
	size_t length;
	unsigned line; /* its number, from 1 */
	bool unfinished; /* the input ends within it */

	/* Private. */
	int fd;
	bool ended, marked, after_cr;
	VEC(char) bytes, copy;
	size_t next, current;
	struct {
		size_t next;
		unsigned line;
		bool after_cr;
	} mark;
};

/* "-" is standard input. It borrows the path. After a failure there is nothing to close. */
int input_open(struct input *input, const char *path, struct error *err);

/* It copies the bytes and borrows the name. */
void input_open_memory(struct input *input, const char *name, const void *bytes, size_t size);
void input_close(struct input *input);

/* Moves to the next line. Returns 1, 0 at the end, or a negative errno. */
int input_next(struct input *input, struct error *err);

/* Makes the current line, as it was read, the next one too. */
void input_back(struct input *input);

/*
 * Look-ahead: the lines read after input_mark() stay in memory, and come again after
 * input_rewind(), unless input_unmark() lets them go. input_held() is their size in bytes.
 */
void input_mark(struct input *input);
void input_rewind(struct input *input);
void input_unmark(struct input *input);
size_t input_held(const struct input *input);

/* Stores "name:line: message" and yields -EINVAL. */
#define input_error(input, err, ...) \
	(error_write(err, __VA_ARGS__), \
	 error_prefix(err, -EINVAL, "%s:%u: ", (input)->name, (input)->line))

#endif
