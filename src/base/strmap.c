/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/strmap.h"

#include <stdint.h>
#include <strings.h>

#include "base/mem.h"

struct strmap_slot {
	const char *key;
	uint32_t hash, length;
	long value;
};

/* FNV-1a, with the bit that tells ASCII's cases apart forced on where case is ignored. */
static uint32_t hash_of(const struct strmap *map, const char *key, size_t length)
{
	unsigned fold = map->exact ? 0 : 0x20;
	uint32_t hash = 2166136261U;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ ((unsigned char)key[i] | fold)) * 16777619U;
	return hash ^ hash >> 15;
}

static struct strmap_slot *slot_of(const struct strmap *map, const char *key, size_t length,
				   uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct strmap_slot *slot = &map->slots[i & (map->room - 1)];

		if (!slot->key)
			return slot;
		if (slot->hash == hash && slot->length == length &&
		    (map->exact ? memcmp(slot->key, key, length) :
				  strncasecmp(slot->key, key, length)) == 0)
			return slot;
	}
}

static void grow(struct strmap *map)
{
	struct strmap_slot *old = map->slots;
	size_t old_room = map->room;

	map->room = old_room ? 4 * old_room : 32;
	map->slots = mem_alloc(map->room, sizeof(*map->slots));
	for (size_t i = 0; i < old_room; i++)
		if (old[i].key)
			*slot_of(map, old[i].key, old[i].length, old[i].hash) = old[i];
	free(old);
}

long strmap_findn(const struct strmap *map, const char *key, size_t length)
{
	const struct strmap_slot *slot;

	if (!map->nr)
		return -1;
	slot = slot_of(map, key, length, hash_of(map, key, length));
	return slot->key ? slot->value : -1;
}

long strmap_find(const struct strmap *map, const char *key)
{
	return strmap_findn(map, key, strlen(key));
}

void strmap_put(struct strmap *map, const char *key, long value)
{
	size_t length = strlen(key);
	uint32_t hash = hash_of(map, key, length);
	struct strmap_slot *slot;

	if (2 * map->nr >= map->room)
		grow(map);
	slot = slot_of(map, key, length, hash);
	if (!slot->key) {
		*slot = (struct strmap_slot){ arena_strndup(&map->keys, key, length), hash,
					      (uint32_t)length, 0 };
		map->nr++;
	}
	slot->value = value;
}

void strmap_free(struct strmap *map)
{
	free(map->slots);
	arena_free(&map->keys);
	*map = (struct strmap){ .exact = map->exact };
}
