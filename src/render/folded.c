/* SPDX-License-Identifier: GPL-2.0-only */
/* --format=folded, for flame-graph tools. */
#include "render/format.h"
#include "render/profile.h"

static void show(struct canvas *canvas, const struct results *results)
{
	profile_folded(canvas->text.file, results);
}

const struct format format_folded = { .name = "folded", .show = show };
