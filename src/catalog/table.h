/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding things in the generated tables. Only src/catalog includes this. */
#ifndef CPUPERF_CATALOG_TABLE_H
#define CPUPERF_CATALOG_TABLE_H

#include "catalog/cpu.h"
#include "catalog/data.h"

static inline const char *table_word(word_offset offset)
{
	return catalog_words + offset;
}

static inline const struct core_row *table_core(const struct core *core)
{
	return &catalog_cores[core->table];
}

/* In any case; NULL if the span has no such event. */
const struct event_row *table_event(struct span events, const char *name);

/* The name of a model that has this event on one of its cores or its uncore; or NULL. */
const char *table_model_with(const char *event);

#endif
