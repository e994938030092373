// SPDX-License-Identifier: GPL-2.0-only
/* The binary catalog is built here from its published layout. */
#include <stdio.h>

#include "hpm/readers.h"
#include "unit.h"

#define PAGE 4096
enum { EVENTS_AT = PAGE, GROUPS_AT = 2 * PAGE, FORMULAS_AT = 3 * PAGE, CATALOG_SIZE = 4 * PAGE };
#define ENTRY_SIZE 0x60

static unsigned char catalog[CATALOG_SIZE];

static void put16(size_t at, size_t value)
{
	catalog[at] = (unsigned char)(value >> 8);
	catalog[at + 1] = (unsigned char)value;
}

/* The texts are joined by '|'. */
static void put_entry(size_t at, size_t fixed_size, const char *texts)
{
	put16(at, ENTRY_SIZE);
	at += fixed_size;
	do {
		size_t length = strcspn(texts, "|"),
		       padded = length ? (length + 2) & ~(size_t)1 : 0;

		put16(at, padded + 2);
		memcpy(catalog + at + 2, texts, length);
		at += padded + 2;
		texts += length;
	} while (*texts++);
}

static void put_event(size_t index, unsigned char domain, size_t record, size_t offset,
		      const char *texts)
{
	size_t at = EVENTS_AT + index * ENTRY_SIZE;

	put_entry(at, 0x14, texts);
	catalog[at + 4] = domain;
	put16(at + 6, record);
	put16(at + 8, domain == 3 ? 0 : 64);
	put16(at + 10, offset);
}

static void put_group(size_t index, unsigned char domain, size_t first, size_t second,
		      const char *texts)
{
	size_t at = GROUPS_AT + index * ENTRY_SIZE;

	put_entry(at, 0x30, texts);
	catalog[at + 8] = domain;
	catalog[at + 15] = 2;
	put16(at + 16, first);
	put16(at + 18, second);
}

static void build_catalog(void)
{
	static const size_t counts[] = { 4, 2, 1 };

	memset(catalog, 0, sizeof(catalog));
	put16(0, 0x3234);
	put16(2, 0x7837);
	put16(6, CATALOG_SIZE / PAGE);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		put16(0x48 + 8 * i, i + 1);
		put16(0x4a + 8 * i, 1);
		put16(0x4c + 8 * i, counts[i]);
	}
	put_event(0, 2, 0x40, 0x18, "CPM_INST|Instructions|");
	put_event(1, 3, 0, 0, "PM_THREAD||");
	put_event(2, 1, 0x80, 0x18, "PM_PB_CYC||");
	put_event(3, 1, 0x80, 0x20, "PM_PB_DATA|Data|More");
	put_group(0, 2, 0xffff, 0, "CPM_INST|");
	put_group(1, 1, 0, 1, "Bus|Traffic");
	put_entry(FORMULAS_AT, 0x10, "BUSY|Share|PM_PB_DATA / PM_PB_CYC|%");
}

static int parse(struct hpm_table *table, size_t size, struct error *err)
{
	/* A copy of the exact size lets the sanitizer see any read past it. */
	void *bytes = memcpy(mem_alloc(size, 1), catalog, size);
	int rc = hpm_parse_binary(table, "catalog", bytes, size, err);

	free(bytes);
	return rc ?: hpm_join(table, table, err);
}

TEST(joins_a_binary_catalog_within_domains)
{
	struct hpm_table table = { 0 };
	const struct hpm_group *core, *chip;
	struct error err;

	build_catalog();
	assert_ok(parse(&table, CATALOG_SIZE, &err), err);
	core = hpm_find_group(&table, "cpm_inst");
	chip = hpm_find_group(&table, "Bus");
	ck_assert_ptr_null(core->events[0]);
	ck_assert_str_eq(core->events[1]->description, "Instructions");
	ck_assert_int_eq(core->events[1]->offset, 0x58);
	ck_assert_str_eq(chip->events[0]->name, "PM_PB_CYC");
	ck_assert_int_eq(chip->events[1]->offset, 0xa0);
	ck_assert_ptr_null(hpm_find_event(&table, "PM_THREAD"));
	ck_assert_ptr_eq(table.formulas.at[0].group, chip);
	ck_assert_str_eq(table.formulas.at[0].text, "PM_PB_DATA / PM_PB_CYC");
	ck_assert_str_eq(table.formulas.at[0].unit, "%");
	hpm_table_free(&table);
}

static const struct damage {
	size_t size, at, value;
	const char *message;
} damages[] = {
	{ 6, 0x20, 0, "cut short at offset 0x6" },
	{ 0x2010, 0x20, 0, "cut short at offset 0x2010 (8208 of 16384 bytes)" },
	{ CATALOG_SIZE, 6, 0, "offset 0x48: the events are said to lie" },
	{ CATALOG_SIZE, 0x52, 9, "offset 0x50: the groups are said to lie" },
	{ CATALOG_SIZE, 0x4c, 5, "offset 0x1180: event 5 of 5: the entries end" },
	{ CATALOG_SIZE, 0x1060, 8, "offset 0x1060: event 2 of 4: its length is too small" },
	{ CATALOG_SIZE, 0x1060, 0x2000, "offset 0x1060: event 2 of 4: its length runs past" },
	{ CATALOG_SIZE, 0x1014, 0x100, "offset 0x1000: event 1 of 4: a string's length" },
	{ CATALOG_SIZE, 0x1004, 0x900, "offset 0x1000: event 1 of 4: its domain" },
	{ CATALOG_SIZE, 0x100a, 0x19, "offset 0x1000: event 1 of 4: its offset" },
	{ CATALOG_SIZE, 0x200e, 17, "offset 0x2000: group 1 of 2: its event count" },
	{ CATALOG_SIZE, 0x2072, 2, "offset 0x2060: the group has event index 2" },
	{ CATALOG_SIZE, 0x3008, 1, "offset 0x3000: the formula has group index 1" },
};

TEST_ROWS(names_the_offset_of_damage, damages)
{
	struct hpm_table table = { 0 };
	struct error err;

	build_catalog();
	put16(damages[_i].at, damages[_i].value);
	ck_assert_int_lt(parse(&table, damages[_i].size, &err), 0);
	assert_contains(err.text, damages[_i].message);
	hpm_table_free(&table);
}

/* The numbers of IBM's tables: 253 core and 84 chip events, in 128 and 11 groups. */
TEST(our_table_is_whole)
{
	const struct hpm_table *table = hpm_table_builtin();
	const struct hpm_group *group;

	ck_assert_uint_eq(table->events.nr, 253 + 84);
	ck_assert_uint_eq(table->groups.nr, 128 + 11);
	vec_each(each, &table->groups)
		for (unsigned i = 0; i < each->nr_slots; i++)
			ck_assert_msg(each->events[i], "%s lacks slot %u", each->name, i);
	group = hpm_find_group(table, "HPM_CS_INST_USER");
	ck_assert_str_eq(group->events[0]->name, "HPM_CS_PCYC_USER");
	ck_assert_uint_eq(group->indexes[2], 241);
	group = hpm_find_group(table, "X-link_idle");
	ck_assert_str_eq(group->events[3]->name, "PM_XLINK_CYCLES");
	ck_assert_uint_eq(group->indexes[7], 39);
}
