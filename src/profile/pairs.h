/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers pairs of integers from 0, in the order first seen. All zero is empty. */
#ifndef CPUPERF_PROFILE_PAIRS_H
#define CPUPERF_PROFILE_PAIRS_H

#include <stdint.h>

#include "base/mem.h"

struct pair {
	uint64_t first, second;
};

struct pairs {
	VEC(struct pair) list; /* by number */
	uint32_t *slots;
	size_t nr_slots;
};

/* A new pair gets the next number. */
uint32_t pairs_number(struct pairs *pairs, uint64_t first, uint64_t second);
void pairs_free(struct pairs *pairs);

#endif
