/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/pairs.h"

/* A slot holds 1 + the pair's number, or 0. */
static uint32_t *slot_of(const struct pairs *pairs, struct pair pair)
{
	uint64_t hash = (pair.first * 0xff51afd7ed558ccd + pair.second) * 0x9e3779b97f4a7c15;

	for (size_t i = hash >> 32;; i++) {
		uint32_t *slot = &pairs->slots[i & (pairs->nr_slots - 1)];

		if (!*slot || memcmp(&pairs->list.at[*slot - 1], &pair, sizeof(pair)) == 0)
			return slot;
	}
}

static void grow(struct pairs *pairs)
{
	free(pairs->slots);
	pairs->nr_slots = pairs->nr_slots ? 2 * pairs->nr_slots : 256;
	pairs->slots = mem_alloc(pairs->nr_slots, sizeof(*pairs->slots));
	for (uint32_t i = 0; i < pairs->list.nr; i++)
		*slot_of(pairs, pairs->list.at[i]) = i + 1;
}

uint32_t pairs_number(struct pairs *pairs, uint64_t first, uint64_t second)
{
	struct pair pair = { first, second };
	uint32_t *slot;

	if (2 * pairs->list.nr >= pairs->nr_slots)
		grow(pairs);
	slot = slot_of(pairs, pair);
	if (!*slot) {
		vec_add(&pairs->list, pair);
		*slot = (uint32_t)pairs->list.nr;
	}
	return *slot - 1;
}

void pairs_free(struct pairs *pairs)
{
	vec_free(&pairs->list);
	free(pairs->slots);
	*pairs = (struct pairs){ 0 };
}
