/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of a JSON recording, described once for its writer and its reader. */
#ifndef CPUPERF_IMPORT_RECORDING_SCHEMA_H
#define CPUPERF_IMPORT_RECORDING_SCHEMA_H

#include <stddef.h>

#define RECORDING_FORMAT "cpuperf-recording"

/* Raise it only for a change that older readers would misread. They ignore fields they do not know.
 */
#define RECORDING_VERSION 1

enum schema_type {
	SCHEMA_TEXT,
	SCHEMA_TEXTS, /* VEC(const char *) */
	SCHEMA_BOOL,
	SCHEMA_UNSIGNED,
	SCHEMA_INT, /* from -1 */
	SCHEMA_DOUBLE, /* null is NAN */
	SCHEMA_HEX, /* uint64_t */
	SCHEMA_ENUM,
};

/* A field is left out of the file where it has its default: 0, or no rank. A table ends with a NULL
 * name. */
struct schema_field {
	const char *name;
	size_t offset, size;
	const char *const *names; /* of an enum's values */
	int nr_names;
	enum schema_type type;
};

/* Each describes the struct of its name. */
extern const struct schema_field schema_recording[], schema_platform[], schema_selection[],
	schema_definition[], schema_counter[];

#endif
