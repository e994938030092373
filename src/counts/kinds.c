/* SPDX-License-Identifier: GPL-2.0-only */
#include "counts/kinds.h"

#include <strings.h>

const char *const core_type_names[NR_CORE_TYPES] = { "", "pcore", "ecore", "lpcore" };
const char *const core_type_pmus[NR_CORE_TYPES] = { "", "cpu_core", "cpu_atom", "cpu_lowpower" };
const char *const status_names[NR_STATUSES] = {
	"ok", "scaled", "approximate", "suspect", "not_counted", "not_supported", "not_permitted",
};

int kind_by_name(const char *const *names, int nr, const char *name)
{
	for (int i = 0; i < nr; i++)
		if (strcasecmp(names[i], name) == 0)
			return i;
	return -1;
}
