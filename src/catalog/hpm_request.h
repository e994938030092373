/* SPDX-License-Identifier: GPL-2.0-only */
/* The terms of an HPM event, as the user or sysfs writes them: "NAME,domain=2,core=?". */
#ifndef CPUPERF_CATALOG_HPM_REQUEST_H
#define CPUPERF_CATALOG_HPM_REQUEST_H

#include <stdbool.h>

#include "catalog/terms.h"

#define HPM_UNSET (-1L) /* absent, or '?' */

struct hpm_request {
	const char *name; /* of an event or group; NULL if there is only an offset */
	bool group; /* the group of that name, not the event */
	bool labelled; /* it has name= */
	long domain, offset, lpar;
	long index; /* of the chip, core or virtual processor */
	const char *index_term; /* "chip", "core" or "vcpu"; or NULL */
	const char *place_terms; /* those that say where to count, joined by commas; or NULL */
	const char *bad_term; /* the first that is unknown or out of range; or NULL */
};

/* Without a `name`, the terms may hold one. Strings go to the arena. */
struct hpm_request hpm_request_from(const char *name, const struct term_list *terms,
				    struct arena *arena);

#endif
