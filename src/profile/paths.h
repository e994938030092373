/* SPDX-License-Identifier: GPL-2.0-only */
/* A tally's stacks of addresses, merged into call paths of functions. */
#ifndef CPUPERF_PROFILE_PATHS_H
#define CPUPERF_PROFILE_PATHS_H

#include "profile/functions.h"

/* Of all the paths' names: well within what a recording can hold. */
#define PATHS_MAX_BYTES ((size_t)24 << 20)
#define RARE_CALLERS "[rare callers]"

struct path {
	struct weight weight; /* of the samples that ended there */
	size_t length; /* of its name */
};

struct paths {
	const struct functions *functions;
	struct pairs links; /* the caller's path or NO_CALLER, and the function */
	VEC(struct path) all;
	uint64_t least_samples; /* that a path needs for a name of its own */
};

/* It borrows the functions. */
void paths_find(struct paths *paths, const struct tally *tally, const struct functions *functions,
		size_t max_bytes);
void paths_free(struct paths *paths);

/* The scope "stack:outer;inner", with RARE_CALLERS for a rare path's. The caller frees it. */
char *paths_scope(const struct paths *paths, size_t path);

#endif
