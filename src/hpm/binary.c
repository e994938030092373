// SPDX-License-Identifier: GPL-2.0-only
/*
 * The hypervisor's binary catalog, which is big-endian. Linux's hv-24x7-catalog.h gives the header
 * and the events; IBM's "24x7 Event and Group Catalog Formats Proposal" also the rest.
 */
#include <errno.h>

#include "hpm/readers.h"

#define PAGE 4096
#define HEADER_SIZE 0x60

struct entry {
	struct hpm_table *table;
	const unsigned char *bytes;
	size_t size;
	size_t next_text; /* the offset of the next string */
	const char *where;
};

static unsigned be16(const unsigned char *at)
{
	return (unsigned)at[0] << 8 | at[1];
}

/* A string follows its length, which counts its own two bytes. NULL if it overruns the entry. */
static const char *take_text(struct entry *entry)
{
	size_t at = entry->next_text, length = at + 2 <= entry->size ? be16(entry->bytes + at) : 0;

	if (length < 2 || at + length > entry->size)
		return NULL;
	entry->next_text += length;
	return arena_strndup(&entry->table->arena, (const char *)entry->bytes + at + 2, length - 2);
}

static const char *const overrun = "a string's length is under 2 or runs past the entry";

/* Each returns what is wrong with the entry, or NULL. */
static const char *take_event(struct entry *entry)
{
	struct hpm_event event = {
		.where = entry->where,
		.domain = entry->bytes[4],
		.offset = be16(entry->bytes + 6) + be16(entry->bytes + 10),
		.no_counter = !be16(entry->bytes + 8),
	};

	event.name = take_text(entry);
	event.description = take_text(entry);
	if (!event.description || !take_text(entry))
		return overrun;
	/* Linux ignores these too: see create_events_from_catalog(). */
	event.no_counter |= !strncmp(event.name, "RESERVED", strlen("RESERVED"));
	vec_add(&entry->table->events, event);
	return event.no_counter ? NULL : hpm_event_fault(&event);
}

static const char *take_group(struct entry *entry)
{
	struct hpm_group group = {
		.where = entry->where,
		.domain = entry->bytes[8],
		.record = be16(entry->bytes + 10),
		.nr_slots = entry->bytes[15],
	};

	for (size_t i = 0; i < HPM_MAX_SLOTS; i++)
		group.indexes[i] = be16(entry->bytes + 16 + 2 * i);
	group.name = take_text(entry);
	group.description = take_text(entry);
	if (!group.description)
		return overrun;
	vec_add(&entry->table->groups, group);
	return hpm_group_fault(&group);
}

static const char *take_formula(struct entry *entry)
{
	struct hpm_formula formula = { .where = entry->where,
				       .group_index = be16(entry->bytes + 8) };

	formula.name = take_text(entry);
	formula.description = take_text(entry);
	formula.text = take_text(entry);
	if (!formula.text)
		return overrun;
	formula.unit = take_text(entry) ?: ""; /* a later addition to the format */
	vec_add(&entry->table->formulas, formula);
	return NULL;
}

static const struct section {
	const char *name;
	size_t header_at; /* of its first page, number of pages and number of entries */
	size_t fixed_size; /* of an entry, before its strings */
	const char *(*take)(struct entry *entry);
} sections[] = {
	{ "event", 0x48, 0x14, take_event },
	{ "group", 0x50, 0x30, take_group },
	{ "formula", 0x58, 0x10, take_formula },
};

static int parse_section(struct hpm_table *table, const struct section *section, const char *path,
			 const unsigned char *bytes, size_t size, struct error *err)
{
	const unsigned char *header = bytes + section->header_at;
	size_t at = (size_t)be16(header) * PAGE, end = at + (size_t)be16(header + 2) * PAGE;
	unsigned nr = be16(header + 4);

	if (nr && (!at || end > size))
		return error_set(err, -EINVAL,
				 "%s: offset %#zx: the %ss are said to lie from %#zx to %#zx, "
				 "outside the catalog's data, which ends at %#zx",
				 path, section->header_at, section->name, at, end, size);
	for (unsigned i = 0; i < nr; i++) {
		struct entry entry = {
			.table = table,
			.bytes = bytes + at,
			.size = at + 2 <= end ? be16(bytes + at) : 0,
			.next_text = section->fixed_size,
			.where = arena_printf(&table->arena, "%s: offset %#zx", path, at),
		};
		const char *fault = !entry.size			     ? "the entries end before it" :
				    entry.size < section->fixed_size ? "its length is too small" :
				    at + entry.size > end ? "its length runs past its section" :
							    section->take(&entry);

		if (fault)
			return error_set(err, -EINVAL, "%s: %s %u of %u: %s", entry.where,
					 section->name, i + 1, nr, fault);
		at += entry.size;
	}
	return 0;
}

int hpm_parse_binary(struct hpm_table *table, const char *path, const void *bytes, size_t size,
		     struct error *err)
{
	const unsigned char *header = bytes;
	size_t stated = size < HEADER_SIZE ?
				PAGE :
				((size_t)be16(header + 4) << 16 | be16(header + 6)) * PAGE;
	int rc = 0;

	if (size < stated)
		return error_set(
			err, -EINVAL,
			"%s: the catalog is cut short at offset %#zx (%zu of %s%zu bytes); copy it again",
			path, size, size, size < HEADER_SIZE ? "at least " : "", stated);
	for (size_t i = 0; !rc && i < ARRAY_SIZE(sections); i++)
		rc = parse_section(table, &sections[i], path, bytes, stated, err);
	return rc;
}
