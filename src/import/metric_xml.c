/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/metric_xml.h"

#include <errno.h>
#include <strings.h>

#define MAX_BASES 32

/* rocprof asks the GPU for these. No file has them, so the user may define them. */
static const char *const constants[] = { "SE_NUM",	  "CU_NUM",    "SIMD_NUM",
					 "MAX_WAVE_SIZE", "LDS_BANKS", "XCC_NUM" };

static const struct xml_section *find(const struct xml_sections *sections, const char *name)
{
	long index = strmap_find(&sections->by_name, name);

	return index < 0 ? NULL : &sections->all.at[index];
}

/* Lists the sections that no other builds on, and returns the one if there is just one. */
static const struct xml_section *choices(const struct xml_sections *sections, const char **list)
{
	const struct xml_section *only = NULL;
	struct strmap bases = { 0 };
	size_t nr = 0;

	*list = "";
	strmap_put(&bases, "global", 0);
	vec_each(section, &sections->all)
		if (section->base)
			strmap_put(&bases, section->base, 0);
	vec_each(section, &sections->all) {
		if (strmap_find(&bases, section->name) >= 0 ||
		    (!section->metrics.nr && !section->base))
			continue;
		only = section;
		if (nr++ < MAX_BASES)
			*list = arena_printf(sections->arena, "%s%s%.40s", *list,
					     nr > 1 ? ", " : "", section->name);
	}
	strmap_free(&bases);
	return nr == 1 ? only : NULL;
}

/* Fills in the chosen section, then its base, and so on. */
static int follow_bases(const struct xml_sections *sections, const struct xml_section **chain,
			size_t *nr, struct error *err)
{
	for (const struct xml_section *last = chain[0]; last->base; last = chain[(*nr)++]) {
		const struct xml_section *base = find(sections, last->base);
		bool cycle = false;

		for (size_t i = 0; i < *nr; i++)
			cycle |= chain[i] == base;
		if (!base || cycle || *nr == MAX_BASES) {
			if (!base)
				error_write(err, "there is no such section");
			else if (cycle)
				error_write(err, "the bases form a cycle");
			else
				error_write(err, "over the limit of %d bases", MAX_BASES);
			return error_prefix(err, -EINVAL,
					    "%s:%u: %.40s has the base %.40s: ", last->file,
					    last->line, last->name, last->base);
		}
		chain[*nr] = base;
	}
	return 0;
}

/* Returns whether there are any. One that another GPU has is absent here, not mistyped. */
static bool declare_counters(const struct xml_sections *sections, definition_list *definitions)
{
	size_t before = definitions->nr;
	struct strmap seen = { 0 };

	vec_each(section, &sections->all) {
		vec_each(metric, &section->metrics) {
			if (metric->formula || strmap_find(&seen, metric->name) >= 0)
				continue;
			strmap_put(&seen, metric->name, 0);
			vec_add(definitions, *metric);
		}
	}
	strmap_free(&seen);
	return definitions->nr > before;
}

/* A later definition takes the place of an earlier one, so only the one in force is checked. */
static void add_formulas(const struct xml_section *section, const char *group,
			 struct strmap *places, definition_list *definitions)
{
	vec_each(metric, &section->metrics) {
		long place = strmap_find(places, metric->name);
		struct definition definition = *metric;

		definition.groups = group;
		if (!metric->formula)
			continue;
		if (place >= 0) {
			definitions->at[place] = definition;
		} else {
			strmap_put(places, metric->name, (long)definitions->nr);
			vec_add(definitions, definition);
		}
	}
}

int metric_xml_select(const struct xml_sections *sections, const char *name, const char *path,
		      definition_list *definitions, struct error *err)
{
	const struct xml_section *chain[MAX_BASES + 1], *global = find(sections, "global");
	struct strmap places = { 0 };
	const char *list, *group;
	size_t nr = 1;

	chain[0] = choices(sections, &list);
	if (name || !*list)
		chain[0] = name ? find(sections, name) : global;
	/* If each section is another's base, any leads to the cycle. */
	vec_each(section, &sections->all)
		if (!chain[0] && !name && !*list && section->base)
			chain[0] = section;
	if (!chain[0] && !*list)
		return error_set(err, -EINVAL, "%s has no %s%s", path,
				 name ? "section " : "<metric>", name ? name : "");
	if (!chain[0])
		return error_set(err, -EINVAL, "%s has %s%s; give --section one of: %s", path,
				 name ? "no section " : "several sections", name ? name : "", list);
	if (follow_bases(sections, chain, &nr, err) < 0)
		return -EINVAL;
	if (global)
		chain[nr++] = global;
	/* Without declarations, a mistyped name cannot be told from a counter that is absent. */
	group = declare_counters(sections, definitions) ? "declared" : "rocprof";
	for (size_t i = 0; i < ARRAY_SIZE(constants); i++)
		vec_add(definitions, (struct definition){ .kind = DEFINITION_HELPER,
							  .name = constants[i],
							  .file = path,
							  .line = 1 });
	while (nr--)
		add_formulas(chain[nr], group, &places, definitions);
	strmap_free(&places);
	return 0;
}
