/* SPDX-License-Identifier: GPL-2.0-only */
/* The bits of perf_event_attr that one PMU term, such as "umask", fills. */
#ifndef CPUPERF_MACHINE_FIELD_H
#define CPUPERF_MACHINE_FIELD_H

#include <stdbool.h>
#include <stdint.h>

#include "counts/encoding.h"

struct field {
	unsigned word; /* 0 is config, 1 is config1, 2 is config2 */
	uint64_t mask; /* may have gaps: AMD's event is bits 0-7,32-35 */
};

/* From the text of a sysfs format file, such as "config:0-7,32-35". */
bool field_parse(struct field *field, const char *text);

/*
 * Replaces the field's bits with the value, low bits first. Returns -ERANGE and changes nothing if
 * it does not fit: truncating would count another event.
 */
int field_store(const struct field *field, uint64_t value, struct encoding *encoding);

#endif
