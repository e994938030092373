/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions that a tally's places lie in, each with a name that no other has. */
#ifndef CPUPERF_PROFILE_FUNCTIONS_H
#define CPUPERF_PROFILE_FUNCTIONS_H

#include "profile/tally.h"

struct function {
	const char *name;
	struct module *module;
	const struct symbol *symbol; /* NULL for all of the module that has none */
};

struct functions {
	VEC(struct function) all;
	uint32_t *of_place;
	struct arena arena;
};

/* It borrows the tally's modules. */
void functions_find(struct functions *functions, struct tally *tally);
void functions_free(struct functions *functions);

#endif
