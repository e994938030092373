// SPDX-License-Identifier: GPL-2.0-only
#include "catalog/hpm_request.h"

#include <strings.h>

#include "catalog/syntax.h"
#include "hpm/table.h"

static bool take_value(const struct term *term, uint64_t most, long *value)
{
	uint64_t number;

	if (!strcmp(term->value, "?"))
		return true;
	if (!syntax_number(term->value, &number) || number > most)
		return false;
	*value = (long)number;
	return true;
}

static bool take_place(struct hpm_request *request, const struct term *term)
{
	if (!strcasecmp(term->name, "domain"))
		return take_value(term, HPM_LAST_DOMAIN, &request->domain) && request->domain;
	if (!strcasecmp(term->name, "lpar"))
		return take_value(term, UINT16_MAX, &request->lpar);
	for (unsigned domain = HPM_CHIP; domain <= HPM_VCPU; domain++) {
		if (!strcasecmp(term->name, hpm_domain_name(domain))) {
			request->index_term = hpm_domain_name(domain);
			return take_value(term, UINT16_MAX, &request->index);
		}
	}
	return false;
}

static const char *spelled(const struct term *term, struct arena *arena)
{
	return term->value ? arena_printf(arena, "%s=%s", term->name, term->value) : term->name;
}

static bool take_term(struct hpm_request *request, const struct term *term, struct arena *arena)
{
	const char *before = request->place_terms;

	if (!term->value && !strcasecmp(term->name, "group"))
		request->group = true;
	else if (!term->value && !request->name)
		request->name = term->name;
	else if (term->value && !strcasecmp(term->name, "name"))
		request->labelled = true;
	else if (term->value &&
		 (!strcasecmp(term->name, "offset") || !strcasecmp(term->name, "event")))
		return take_value(term, UINT32_MAX, &request->offset);
	else if (term->value && take_place(request, term))
		request->place_terms = arena_printf(arena, "%s%s%s", before ?: "",
						    before ? "," : "", spelled(term, arena));
	else
		return false;
	return true;
}

struct hpm_request hpm_request_from(const char *name, const struct term_list *terms,
				    struct arena *arena)
{
	struct hpm_request request = {
		.name = name,
		.domain = HPM_UNSET,
		.offset = HPM_UNSET,
		.lpar = HPM_UNSET,
		.index = HPM_UNSET,
	};

	vec_each(term, terms)
		if (!take_term(&request, term, arena) && !request.bad_term)
			request.bad_term = spelled(term, arena);
	return request;
}
