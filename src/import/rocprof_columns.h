/* SPDX-License-Identifier: GPL-2.0-only */
/* The columns of rocprof's tables that are not counters, under their old and new titles. */
#ifndef CPUPERF_IMPORT_ROCPROF_COLUMNS_H
#define CPUPERF_IMPORT_ROCPROF_COLUMNS_H

#include "base/fields.h"

enum column_role {
	ROLE_ID,
	ROLE_KERNEL,
	ROLE_BEGIN,
	ROLE_END,
	ROLE_DURATION,
	ROLE_NAME, /* with ROLE_VALUE, in tables that have a row for each counter */
	ROLE_VALUE,
	NR_ROLES
};

/* Splits a header, which it changes, and gives each role's column or -1. False if it is too wide.
 */
bool rocprof_header_split(char *line, struct fields *fields, long places[NR_ROLES]);

bool rocprof_title_is_counter(const char *title);

#endif
