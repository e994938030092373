/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/mem.h"

#define BUFFER_SIZE (64 << 10)
#define MAX_LINKS 40

struct output {
	struct arena arena;
	const char *name; /* for messages */
	const char *path; /* of a regular file, past any links; else NULL */
	const char *folder; /* that holds it, ending in '/' */
	char *draft; /* the file that will replace it, once begun */
	struct stat old; /* all zero if there was none */
	bool replace, append, stream, borrowed, committed;
	bool shielded; /* the signals of a failed write stay blocked, as a runner leaves them */
	off_t written;
	int fd;
	int failure; /* the first errno */
	FILE *file;
	char *buffer;
};

static int begin_draft(struct output *output)
{
	mode_t mode = output->old.st_mode ? output->old.st_mode & 0777 : 0666;
	int fd = -1;

	for (unsigned attempt = 0; fd < 0; attempt++) {
		free(output->draft);
		output->draft = mem_printf("%s.cpuperf-%d-%u", output->folder, getpid(), attempt);
		fd = open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
		if (fd < 0 && errno != EEXIST)
			return -1;
	}
	if (output->old.st_mode) {
		/* A group that cannot be kept must not hand its rights to ours. */
		if (fchown(fd, output->old.st_uid, output->old.st_gid) != 0)
			mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
		fchmod(fd, mode);
	}
	return fd;
}

static void begin(struct output *output)
{
	if (output->fd >= 0 || output->failure)
		return;
	if (output->replace)
		output->fd = begin_draft(output);
	else
		output->fd = open(output->path ?: output->name,
				  O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY |
					  (output->append ? O_APPEND : O_TRUNC),
				  0666);
	if (output->fd < 0)
		output->failure = errno;
}

/* Signals are blocked only for the moment, since a workload would inherit any lasting change. */
static ssize_t write_all(void *cookie, const char *bytes, size_t size)
{
	struct output *output = cookie;
	sigset_t fatal, before;

	begin(output);
	if (!output->shielded) {
		sigemptyset(&fatal);
		sigaddset(&fatal, SIGPIPE);
		sigaddset(&fatal, SIGXFSZ);
		sigprocmask(SIG_BLOCK, &fatal, &before);
		output->shielded = sigismember(&before, SIGPIPE) && sigismember(&before, SIGXFSZ);
	}
	for (size_t done = 0; done < size && !output->failure;) {
		ssize_t written = write(output->fd, bytes + done, size - done);

		if (written >= 0) {
			done += written;
			output->written += written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = output->fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			output->failure = errno;
		}
	}
	if (output->shielded)
		return (ssize_t)size;
	if (output->failure)
		sigtimedwait(&fatal, NULL, &(struct timespec){ 0 });
	sigprocmask(SIG_SETMASK, &before, NULL);
	return (ssize_t)size;
}

static int finish_opening(struct output **out, struct output *output, struct error *err)
{
	int rc;

	output->file = fopencookie(output, "w", (cookie_io_functions_t){ .write = write_all });
	if (!output->file)
		output->failure = ENOMEM;
	rc = output_check(output, err);
	if (rc < 0) {
		output_close(output);
		return rc;
	}
	output->buffer = mem_resize(NULL, BUFFER_SIZE, 1);
	setvbuf(output->file, output->buffer, _IOFBF, BUFFER_SIZE);
	__fsetlocking(output->file, FSETLOCKING_BYCALLER);
	*out = output;
	return 0;
}

int output_open_fd(struct output **out, int fd, struct error *err)
{
	struct output *output = mem_alloc(1, sizeof(*output));
	int flags = fcntl(fd, F_GETFL);

	output->fd = fd;
	output->borrowed = true;
	output->name = fd == STDOUT_FILENO ? "standard output" :
		       fd == STDERR_FILENO ? "standard error" :
					     arena_printf(&output->arena, "descriptor %d", fd);
	if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
		output->failure = EBADF;
	return finish_opening(out, output, err);
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The descriptor that the path stands for, or -1. Replacing its file would lose what else goes
 * there. */
static int descriptor_of(const char *path, const struct stat *status)
{
	struct stat other;

	if (strcmp(path, "-") == 0)
		return STDOUT_FILENO;
	if (!S_ISREG(status->st_mode))
		return -1;
	if (strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/self/fd/", 14) == 0)
		return (int)strtol(strrchr(path, '/') + 1, NULL, 10);
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (fstat(fd, &other) == 0 && same_inode(status, &other))
			return fd;
	return -1;
}

/* realpath() would refuse a link to a file that is yet to be made. */
static void follow_links(struct output *output)
{
	output->path = output->name;
	for (int i = 0; i < MAX_LINKS; i++) {
		const char *slash = strrchr(output->path, '/');
		char target[PATH_MAX];
		int length = (int)readlink(output->path, target, sizeof(target));

		output->folder = slash ? arena_strndup(&output->arena, output->path,
						       slash + 1 - output->path) :
					 "./";
		if (length <= 0)
			return;
		output->path = arena_printf(&output->arena, "%s%.*s",
					    target[0] == '/' ? "" : output->folder, length, target);
	}
}

/* Whether a new file could take the old one's place without changing its owner or its mount. */
static bool can_replace(const struct output *output)
{
	struct statx status;

	return (geteuid() == 0 || geteuid() == output->old.st_uid) &&
	       access(output->folder, W_OK | X_OK) == 0 &&
	       !(statx(AT_FDCWD, output->path, 0, 0, &status) == 0 &&
		 status.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

int output_open(struct output **out, const char *path, bool append, struct error *err)
{
	struct stat old = { 0 };
	int missing = stat(path, &old) == 0 ? 0 : errno;
	int fd = descriptor_of(path, &old);
	struct output *output;

	if (fd >= 0)
		return output_open_fd(out, fd, err);
	if (!*path)
		return error_set(err, -EINVAL, "the name of the output file is empty");
	output = mem_alloc(1, sizeof(*output));
	*output = (struct output){ .old = old, .append = append, .fd = -1 };
	output->name = arena_strdup(&output->arena, path);
	if (missing && missing != ENOENT) {
		output->failure = missing;
	} else if (!missing && !S_ISREG(old.st_mode)) {
		begin(output);
	} else {
		follow_links(output);
		if (access(missing ? output->folder : output->path, W_OK) != 0)
			output->failure = errno;
		output->replace = !append && (missing || can_replace(output));
	}
	return finish_opening(out, output, err);
}

FILE *output_file(struct output *output)
{
	return output->file;
}

struct text output_text(struct output *output)
{
	return text_open(output->file, output->fd);
}

bool output_same_file(const struct output *a, const struct output *b)
{
	struct stat folder_a, folder_b;

	if (a->borrowed && b->borrowed)
		return a->fd == b->fd;
	return a->path && b->path && strcmp(basename(a->path), basename(b->path)) == 0 &&
	       stat(a->folder, &folder_a) == 0 && stat(b->folder, &folder_b) == 0 &&
	       same_inode(&folder_a, &folder_b);
}

bool output_is_file(const struct output *output, const char *path)
{
	struct stat status;

	return output->path && stat(path, &status) == 0 && same_inode(&status, &output->old);
}

bool output_is_stderr(const struct output *output)
{
	return output->borrowed && output->fd == STDERR_FILENO;
}

bool output_has_begun(const struct output *output)
{
	return output->written > 0;
}

void output_stream(struct output *output)
{
	output->stream = true;
	output->replace = false;
}

int output_check(const struct output *output, struct error *err)
{
	if (!output->failure)
		return 0;
	return error_set(err, -output->failure, "cannot write to %s: %s", output->name,
			 strerror(output->failure));
}

int output_flush(struct output *output, struct error *err)
{
	fflush(output->file);
	return output_check(output, err);
}

int output_commit(struct output *output, struct error *err)
{
	if (output->committed && output->fd < 0 && !__fpending(output->file))
		return output_check(output, err);
	output->committed = true;
	begin(output);
	if (output_flush(output, err) < 0 || !output->path)
		return output_check(output, err);
	/* A network file system may report a full disk only on closing. */
	if (close(output->fd) != 0 || (output->draft && rename(output->draft, output->path) != 0))
		output->failure = errno;
	output->fd = -1;
	if (!output->failure) {
		free(output->draft);
		output->draft = NULL;
	}
	return output_check(output, err);
}

/* Takes back an unfinished addition, unless someone else has added to the file too. */
static void undo_append(struct output *output)
{
	struct stat now;

	if (fstat(output->fd, &now) == 0 && now.st_size == output->old.st_size + output->written &&
	    ftruncate(output->fd, output->old.st_size) != 0)
		output->failure = errno;
}

void output_close(struct output *output)
{
	bool whole;

	if (!output)
		return;
	whole = output->path && !output->stream;
	if (output->file && whole)
		__fpurge(output->file);
	if (output->file)
		fclose(output->file);
	if (whole && output->append && output->fd >= 0)
		undo_append(output);
	if (output->fd >= 0 && !output->borrowed)
		close(output->fd);
	if (output->draft)
		unlink(output->draft);
	free(output->draft);
	free(output->buffer);
	arena_free(&output->arena);
	free(output);
}
