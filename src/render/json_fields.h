/* SPDX-License-Identifier: GPL-2.0-only */
/* A JSON value after the punctuation and key that lead up to it, such as ",\"name\":". */
#ifndef CPUPERF_RENDER_JSON_FIELDS_H
#define CPUPERF_RENDER_JSON_FIELDS_H

#include "render/escape.h"

/* Empty text is null. */
static inline void json_text_field(FILE *out, const char *before, const char *text)
{
	fputs(before, out);
	json_quote(out, text && *text ? text : NULL);
}

static inline void json_number_field(FILE *out, const char *before, long double value)
{
	fputs(before, out);
	json_figure(out, value);
}

static inline void json_flag_field(FILE *out, const char *before, bool value)
{
	fprintf(out, "%s%s", before, value ? "true" : "false");
}

#endif
