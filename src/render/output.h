/* SPDX-License-Identifier: GPL-2.0-only */
/* Where results go. A regular file appears whole or not at all; anything else is written in place.
 */
#ifndef CPUPERF_RENDER_OUTPUT_H
#define CPUPERF_RENDER_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "render/text.h"

struct output;

/*
 * Checks that `path` can be written, but leaves a regular file alone until something is. "-" is
 * standard output. A symbolic link is followed, and a replaced file keeps its mode and owner.
 */
int output_open(struct output **out, const char *path, bool append, struct error *err);

/* It borrows the descriptor. */
int output_open_fd(struct output **out, int fd, struct error *err);

/* Write here, without checking. A full disk or a closed pipe raises no signal, and is reported by
 * the calls below. */
FILE *output_file(struct output *output);

/* The same file, in the style that suits where it leads. */
struct text output_text(struct output *output);

/* Whether both lead to the same file or descriptor. */
bool output_same_file(const struct output *a, const struct output *b);

/* Whether it would replace or add to the existing file at `path`. */
bool output_is_file(const struct output *output, const char *path);

bool output_is_stderr(const struct output *output);

/* Whether any bytes have left its buffer. */
bool output_has_begun(const struct output *output);

/* Makes it a stream, which grows in place. Call it before writing. */
void output_stream(struct output *output);

/* Reports a write that has failed so far. It makes no system call. */
int output_check(const struct output *output, struct error *err);
int output_flush(struct output *output, struct error *err);

/* Flushes, and puts a whole file in place. Writing more starts its next version. */
int output_commit(struct output *output, struct error *err);

/* Drops what was not committed to a whole file; anything else is flushed. Accepts NULL. */
void output_close(struct output *output);

#endif
