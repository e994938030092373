/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/program.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/mem.h"

static bool search_path(char *path, size_t size, const char *name, int mode)
{
	const char *folder = getenv("PATH") ?: "/bin:/usr/bin";

	do {
		int length = (int)strcspn(folder, ":");

		if ((size_t)snprintf(path, size, "%.*s%s%s", length, folder, length ? "/" : "",
				     name) >= size)
			return false;
		if (*name && access(path, mode) == 0)
			return true;
		folder += length;
	} while (*folder++);
	return false;
}

void program_find(char *path, size_t size, const char *name)
{
	if (strchr(name, '/') ? (size_t)snprintf(path, size, "%s", name) >= size :
				!search_path(path, size, name, X_OK))
		*path = '\0';
}

static bool grants_privileges(const char *path, const struct stat *file)
{
	struct statvfs mount;

	if (!(file->st_mode & S_ISUID && file->st_uid != getuid()) &&
	    !(file->st_mode & S_ISGID && file->st_mode & S_IXGRP && file->st_gid != getgid()) &&
	    (getuid() == 0 || getxattr(path, "security.capability", NULL, 0) <= 0))
		return false;
	return statvfs(path, &mount) == 0 && !(mount.f_flag & ST_NOSUID) &&
	       prctl(PR_GET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L) == 0;
}

bool program_is_guarded(const char *path)
{
	struct stat file;

	return stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
	       (access(path, R_OK) < 0 || grants_privileges(path, &file));
}

/* execvp() gives EACCES for a closed folder in PATH too, and ENOENT for a missing interpreter. */
int program_explain(const char *name, struct outcome *outcome, struct error *err)
{
	int error = outcome->exec_errno;
	bool is_here = access(name, F_OK) == 0;
	char path[PATH_MAX];

	outcome->status = error == ENOENT ? 127 : 126;
	if (!strchr(name, '/') && !search_path(path, sizeof(path), name, F_OK)) {
		outcome->status = 127;
		return error_set(
			err, -ENOENT, "cannot run %s: command not found%s", name,
			is_here ? " in PATH. For the one in this directory, put ./ before it." :
			strchr(name, ' ') ?
				  ". Give each word as an argument of its own, or use sh -c." :
				  "");
	}
	if (error == ENOENT && (is_here || !strchr(name, '/')))
		return error_set(err, -ENOENT,
				 "cannot run %s: its interpreter or loader is missing", name);
	return error_set(err, -error, "cannot run %s: %s", name, strerror(error));
}
