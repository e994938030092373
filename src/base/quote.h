/* SPDX-License-Identifier: GPL-2.0-only */
/* Words as a POSIX shell would need them written. */
#ifndef CPUPERF_BASE_QUOTE_H
#define CPUPERF_BASE_QUOTE_H

#include <stddef.h>

#include "base/arena.h"

/* The words joined by spaces, each quoted if it needs to be. */
char *quote_words(struct arena *arena, const char *const *words, size_t nr);

#endif
