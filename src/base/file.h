/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading a whole file, for inputs that are not streamed. */
#ifndef CPUPERF_BASE_FILE_H
#define CPUPERF_BASE_FILE_H

#include <stddef.h>

#include "base/error.h"

/* *text ends in a NUL that *size leaves out; the caller frees it. Refuses more than `limit` bytes.
 */
int file_read(const char *path, size_t limit, char **text, size_t *size, struct error *err);

#endif
