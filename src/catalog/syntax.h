/* SPDX-License-Identifier: GPL-2.0-only */
/* The punctuation of an event list, as perf's -e takes it: nothing here knows any event. */
#ifndef CPUPERF_CATALOG_SYNTAX_H
#define CPUPERF_CATALOG_SYNTAX_H

#include "base/arena.h"
#include "base/error.h"
#include "catalog/event.h"

#define EVENT_NAME_LIMIT 4096

#define PERF_MODIFIERS "ukhpPGHSDIWebR"

/* One event of a list. */
struct list_item {
	const char *text;
	const char *group_modifiers; /* "" if it has none */
	int group; /* from 1; or 0 */
};

typedef VEC(struct list_item) item_list;

/* Splits "a,{b,pmu/c,d/}:u". The caller frees `items`, after a failure too. */
int syntax_split_list(const char *list, struct arena *arena, item_list *items, struct error *err);

/* HEAD/TERMS/MODIFIERS or HEAD:MODIFIERS. */
struct spelling {
	const char *bare; /* all but the modifiers */
	const char *head;
	const char *terms; /* NULL without slashes */
	const char *modifiers; /* "" if it has none */
};

int syntax_split_item(struct spelling *spelling, const char *text, struct arena *arena,
		      struct error *err);

/* Applies letters of PERF_MODIFIERS, in addition to those that the event already had. */
int syntax_modify(struct event *event, const char *modifiers, struct error *err);

/* Like strcspn(), but it passes over 'quoted' text. */
size_t syntax_span(const char *text, const char *stops);

/* A copy without the blanks around it. */
char *syntax_trim(const char *text, size_t length, struct arena *arena);

/* Whether all of the text is a decimal or 0x number of up to 64 bits. */
bool syntax_number(const char *text, uint64_t *number);

#endif
