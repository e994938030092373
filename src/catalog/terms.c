/* SPDX-License-Identifier: GPL-2.0-only */
#include "catalog/terms.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "base/mem.h"
#include "base/nearest.h"
#include "catalog/syntax.h"
#include "catalog/table.h"

static const char *const whole_words[] = { "config", "config1", "config2" };
static const char *const passed_over[] = { "name", "metric-id",	 "period",     "freq",
					   "time", "call-graph", "stack-size", "max-stack" };

static const char *unquoted(const char *text, size_t length, struct arena *arena)
{
	char *copy = syntax_trim(text, length, arena);

	length = strlen(copy);
	if (length < 2 || copy[0] != '\'' || copy[length - 1] != '\'')
		return copy;
	copy[length - 1] = '\0';
	return copy + 1;
}

struct term_list terms_parse(const char *text, struct arena *arena)
{
	struct term_list terms = { 0 };
	size_t most = 1;

	if (!text)
		return terms;
	for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
		most++;
	terms.at = arena_alloc(arena, most, sizeof(*terms.at));
	while (*text) {
		size_t length = syntax_span(text, ","), key = strcspn(text, "=,");
		struct term term = { .name = syntax_trim(text, key, arena) };

		if (text[key] == '=' && key < length)
			term.value = unquoted(text + key + 1, length - key - 1, arena);
		if (*term.name || term.value)
			terms.at[terms.nr++] = term;
		text += length + (text[length] == ',');
	}
	return terms;
}

const struct term *terms_find(const struct term_list *terms, const char *name)
{
	const struct term *found = NULL;

	vec_each(term, terms)
		if (strcasecmp(term->name, name) == 0)
			found = term;
	return found;
}

static struct span catalog_format(const struct format *format)
{
	return format->core && !format->pmu ? table_core(format->core)->formats :
					      (struct span){ 0 };
}

static bool find_field(const struct format *format, const char *name, struct field *field)
{
	int word = kind_by_name(whole_words, ARRAY_SIZE(whole_words), name);

	if (word >= 0) {
		*field = (struct field){ (unsigned)word, UINT64_MAX };
		return true;
	}
	span_each(row, catalog_formats,
		  catalog_format(format)) if (strcasecmp(table_word(row->term), name) ==
					      0) return field_parse(field, table_word(row->bits));
	return format->pmu && pmu_field(format->pmu, name, field);
}

static const char *event_in(const struct term *term, const struct format *format)
{
	struct field field;

	if (!term->value)
		return find_field(format, term->name, &field) ? NULL : term->name;
	if (strcasecmp(term->name, "event") == 0 && isalpha((unsigned char)*term->value))
		return term->value;
	return NULL;
}

const char *terms_split_event(const struct term_list *terms, const struct format *format,
			      struct term_list *rest, struct arena *arena)
{
	const char *event = NULL;

	*rest = (struct term_list){ .at = arena_alloc(arena, terms->nr + 1, sizeof(*rest->at)) };
	vec_each(term, terms)
		if (event || !(event = event_in(term, format)))
			rest->at[rest->nr++] = *term;
	return event;
}

static int unknown_term(const struct format *format, const char *name, struct error *err)
{
	struct name_list names =
		format->pmu ? pmu_field_names(format->pmu) : (struct name_list){ 0 };
	struct nearest nearest = { .typed = name };

	vec_each(known, &names)
		nearest_offer(&nearest, *known);
	span_each(row, catalog_formats, catalog_format(format))
		nearest_offer(&nearest, table_word(row->term));
	error_write(err, "%s has no term '%s'.",
		    format->pmu ? format->pmu->name : format->core->pmu, name);
	nearest_suggest(&nearest, err);
	return -EINVAL;
}

static int apply_term(const struct term *term, const struct format *format,
		      struct encoding *encoding, struct error *err)
{
	struct field field;
	uint64_t value = 1;

	if (!format)
		return error_set(err, -EINVAL, "it takes no term such as '%s'", term->name);
	if (!find_field(format, term->name, &field))
		return unknown_term(format, term->name, err);
	if (term->value && !syntax_number(term->value, &value))
		return error_set(err, -EINVAL,
				 "%s=%s needs a decimal or 0x number of up to 64 bits", term->name,
				 term->value);
	if (field_store(&field, value, encoding) < 0)
		return error_set(err, -ERANGE, "%s=%s does not fit its %d bits", term->name,
				 term->value, __builtin_popcountll(field.mask));
	return 0;
}

int terms_apply(const struct term_list *terms, const struct term_list *supplied,
		const struct format *format, struct encoding *encoding, struct error *err)
{
	vec_each(term, terms) {
		int rc;

		if (kind_by_name(passed_over, ARRAY_SIZE(passed_over), term->name) >= 0)
			continue;
		if (term->value && strcmp(term->value, "?") == 0) {
			if (supplied && terms_find(supplied, term->name))
				continue;
			return error_set(err, -EINVAL, "it needs a value for a term, such as %s=0",
					 term->name);
		}
		rc = apply_term(term, format, encoding, err);
		if (rc < 0)
			return rc;
	}
	return 0;
}
