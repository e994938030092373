/* SPDX-License-Identifier: GPL-2.0-only */
/* libpfm4's way of writing an event, PMU::EVENT:UMASK:c=1:u. */
#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "catalog/lookup.h"
#include "catalog/pfm.h"
#include "catalog/syntax.h"
#include "catalog/table.h"

#define UMASK UINT64_C(0xff00)

static const char *const attributes[] = { "c", "i", "e", "t", "intx", "intxcp", "ldlat" };
static const char *const attribute_terms[] = { "cmask", "inv",	    "edge", "any",
					       "in_tx", "in_tx_cp", "ldlat" };

static bool is_own_pmu(const struct core *core, const char *pmu)
{
	return (*pmu && strcasecmp(pmu, table_word(table_core(core)->libpfm)) == 0) ||
	       (core->family == FAMILY_INTEL && strcasecmp(pmu, "ix86arch") == 0);
}

/* Takes u, k=1 or perf's uk. Of u=0, which libpfm4 also has, it only takes note. */
static bool take_levels(const char *token, struct event *event, const char **unwanted)
{
	char letter[] = { (char)tolower((unsigned char)*token), '\0' };
	struct error ignored;

	if (*token && !token[strspn(token, "ukhp")])
		return syntax_modify(event, token, &ignored) == 0;
	if (!*token || !strchr("ukh", *letter))
		return false;
	if (strcmp(token + 1, "=0") == 0) {
		*unwanted = *letter == 'u' ? "k" : *letter == 'k' ? "u" : "uk";
		return true;
	}
	return (!token[1] || strcmp(token + 1, "=1") == 0) &&
	       syntax_modify(event, letter, &ignored) == 0;
}

/* EVENT:UMASK:c=1, less the privilege levels, which go to the event; NULL for another PMU's. */
static char *strip(const struct core *core, const char *name, struct arena *arena,
		   struct event *event)
{
	char *rest = arena_strdup(arena, name), *pmu_end = strstr(rest, "::"), *kept, *end;
	const char *otherwise = "", *token;
	struct error ignored;

	if (pmu_end) {
		*pmu_end = '\0';
		if (!is_own_pmu(core, rest))
			return NULL;
		rest = pmu_end + 2;
	}
	kept = arena_alloc(arena, strlen(rest) + 1, 1);
	end = stpcpy(kept, strsep(&rest, ":"));
	while ((token = strsep(&rest, ":")))
		if (!take_levels(token, event, &otherwise))
			end = stpcpy(stpcpy(end, ":"), token);
	if (!event->has_privilege)
		syntax_modify(event, otherwise, &ignored);
	return kept;
}

/* libpfm4 writes the dots of OCR.DEMAND_DATA_RD.ANY_RESPONSE's unit mask as '_'. */
static bool is_flattened(const char *name, const char *typed)
{
	for (; *name; name++, typed++)
		if (tolower((unsigned char)*name) != tolower((unsigned char)*typed) &&
		    (*name != '.' || *typed != '_'))
			return false;
	return !*typed;
}

static const struct event_row *find_umask(const struct core *core, const char *event,
					  const char *umask, struct arena *arena)
{
	const char *name = arena_printf(arena, "%s.%s", event, umask);
	const struct event_row *exact = table_event(table_core(core)->events, name);

	if (exact)
		return exact;
	span_each(
		row, catalog_events,
		table_core(core)->events) if (is_flattened(table_word(row->name), name)) return row;
	return NULL;
}

/* Several unit masks add up, if that is all that they differ in. */
static bool add_umask(struct event_row *sum, const struct event_row *row)
{
	if (!row ||
	    (sum->name && (((sum->config ^ row->config) & ~UMASK) || sum->config1 != row->config1)))
		return false;
	if (!sum->name)
		*sum = *row;
	sum->config |= row->config;
	return true;
}

static int find_in_catalog(const struct lookup *lookup, const struct core *core, const char *name,
			   struct event *event)
{
	struct term_list terms = { .at = arena_alloc(lookup->arena, strlen(name) + 1,
						     sizeof(*terms.at)) };
	char *rest = arena_strdup(lookup->arena, name), *token;
	struct format format = core_format(lookup, core);
	struct event_row sum = { 0 };
	const char *base = strsep(&rest, ":");

	while ((token = strsep(&rest, ":"))) {
		const char *key = strsep(&token, "=");
		const struct event_row *row =
			token ? NULL : find_umask(core, base, key, lookup->arena);
		int attribute = kind_by_name(attributes, ARRAY_SIZE(attributes), key);

		if (!row && attribute >= 0)
			terms.at[terms.nr++] = (struct term){ attribute_terms[attribute], token };
		else if (!add_umask(&sum, row))
			return -ENOENT;
	}
	if (!sum.name && !add_umask(&sum, table_event(table_core(core)->events, base)))
		return -ENOENT;
	core_from_row(&sum, event);
	return terms_apply(&terms, NULL, &format, &event->encoding, lookup->err);
}

int libpfm_find(const struct lookup *lookup, const struct core *core, const char *name,
		struct event *event)
{
	const char *stripped = strip(core, name, lookup->arena, event);
	int rc;

	if (!stripped)
		return -ENOENT;
	rc = find_in_catalog(lookup, core, stripped, event);
	if (rc != -ENOENT || lookup->quick)
		return rc;
	/* The library would stop at a comma, and so answer for less than was asked. */
	if (strchr(stripped, ',') ||
	    !pfm_encode(table_word(table_core(core)->libpfm), stripped, &event->encoding))
		return -ENOENT;
	event->source = SOURCE_LIBPFM;
	return 0;
}
