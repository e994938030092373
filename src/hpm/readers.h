/* SPDX-License-Identifier: GPL-2.0-only */
/* The steps of hpm_table_read(). */
#ifndef CPUPERF_HPM_READERS_H
#define CPUPERF_HPM_READERS_H

#include "hpm/table.h"

#define HPM_MAGIC "24x7"

/* Each appends the entries of one file's content, without joining them. */
int hpm_parse_binary(struct hpm_table *table, const char *path, const void *bytes, size_t size,
		     struct error *err);
int hpm_parse_csv(struct hpm_table *table, const char *path, const void *bytes, size_t size,
		  struct error *err);

/* What is wrong with an entry on its own, or NULL. */
const char *hpm_event_fault(const struct hpm_event *event);
const char *hpm_group_fault(const struct hpm_group *group);

/*
 * Points groups at the events of `from`, unless that is NULL, and formulas at groups. Fails if an
 * index has no entry.
 */
int hpm_join(struct hpm_table *table, const struct hpm_table *from, struct error *err);

/* Warns of each group whose slots name other events than those that lie there. */
void hpm_check_slots(struct hpm_table *table);

#endif
