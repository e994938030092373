/* SPDX-License-Identifier: GPL-2.0-only */
/* The metrics of one section of rocprof's files, with what it inherits. */
#ifndef CPUPERF_IMPORT_METRIC_XML_H
#define CPUPERF_IMPORT_METRIC_XML_H

#include "import/xml_scan.h"

/* `name` may be NULL if there is no choice to make. `path` is for messages. */
int metric_xml_select(const struct xml_sections *sections, const char *name, const char *path,
		      definition_list *definitions, struct error *err);

#endif
