/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The syntax of rocprof's metric files. No XML parser takes them: they have #include lines,
 * # comments, attributes without quotes and no root.
 */
#ifndef CPUPERF_IMPORT_XML_SCAN_H
#define CPUPERF_IMPORT_XML_SCAN_H

#include "base/arena.h"
#include "base/error.h"
#include "base/strmap.h"
#include "counts/definition.h"

#define MAX_METRIC_FILE ((size_t)16 << 20)

/* All the tags of one name, in any file. Metrics outside any are in "global". */
struct xml_section {
	const char *name, *base;
	const char *file; /* and line, of the tag that gave the base */
	unsigned line;
	definition_list metrics; /* a hardware counter is a helper with no formula */
};

/* Set `arena`, which gets the strings, and leave the rest zero. */
struct xml_sections {
	struct arena *arena;
	VEC(struct xml_section) all;
	struct strmap by_name;
	unsigned nr_includes;
};

/* Adds what `text`, the content of the file at `path`, and its includes hold. It borrows `path`. */
int xml_scan(struct xml_sections *sections, const char *path, const char *text, struct error *err);
void xml_sections_free(struct xml_sections *sections);

#endif
