/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/file.h"

#include <errno.h>
#include <stdio.h>

#include "base/mem.h"

int file_read(const char *path, size_t limit, char **text, size_t *size, struct error *err)
{
	VEC(char) bytes = { 0 };
	FILE *file = fopen(path, "re");
	int rc = 0;

	if (!file)
		return error_set(err, errno ? -errno : -EIO, "cannot open %s: %m", path);
	do {
		vec_reserve(&bytes, bytes.nr + BUFSIZ);
		bytes.nr += fread(bytes.at + bytes.nr, 1, bytes.room - bytes.nr - 1, file);
	} while (!feof(file) && !ferror(file) && bytes.nr <= limit);
	if (ferror(file))
		rc = error_set(err, -EIO, "cannot read %s: %m", path);
	else if (bytes.nr > limit)
		rc = error_set(err, -EFBIG, "%s is over the limit of %zu MiB for this kind of file",
			       path, limit >> 20);
	fclose(file);
	if (rc < 0) {
		free(bytes.at);
		return rc;
	}
	bytes.at[bytes.nr] = '\0';
	*text = bytes.at;
	*size = bytes.nr;
	return 0;
}
