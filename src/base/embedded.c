// SPDX-License-Identifier: GPL-2.0-only
#include "base/embedded.h"

#include <string.h>

const char *embedded_file(const char *name)
{
	for (const char *file = embedded_files; *file;) {
		const char *text = file + strlen(file) + 1;

		if (strcmp(file, name) == 0)
			return text;
		file = text + strlen(text) + 1;
	}
	return NULL;
}
