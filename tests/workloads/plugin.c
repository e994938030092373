/* SPDX-License-Identifier: GPL-2.0-only */
/* The shared library that hot.c loads. */
#include "pages.h"

void plugin_touch(long nr);

DISTINCT static void namesake(long nr)
{
	TOUCH(nr);
}

DISTINCT void plugin_touch(long nr)
{
	TOUCH(nr);
	namesake(nr / 2);
}
