/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/control.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mem.h"
#include "counts/kinds.h"

static const char *const order_names[] = { "", "enable", "disable", "stop", "ping" };

/* Opened for writing too, so that writers may come and go and nobody need be reading. */
static int open_fifo(const char *path, struct error *err)
{
	struct stat status;
	int fd;

	if (stat(path, &status) < 0 || !S_ISFIFO(status.st_mode))
		return error_set(err, -EINVAL,
				 "--control: '%s' is not a FIFO; make one with mkfifo", path);
	fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	return fd >= 0 ? fd : error_set(err, -EIO, "--control: cannot open %s: %m", path);
}

/* A copy, so that the command still inherits the original. */
static int copy_descriptor(const char *text, struct error *err)
{
	char *end;
	long number = strtol(text, &end, 10);
	int fd = end == text || *end || number < 0 || number > INT_MAX ?
			 -1 :
			 fcntl((int)number, F_DUPFD_CLOEXEC, 0);

	return fd >= 0 ? fd :
			 error_set(err, -EBADF, "--control: '%s' is not an open descriptor", text);
}

int control_open(struct control *control, const char *spec, struct error *err)
{
	int (*open_end)(const char *, struct error *) = NULL;
	char *ends, *ack;
	int rc;

	*control = (struct control){ .fd = -1, .ack_fd = -1 };
	if (!spec)
		return 0;
	if (strncmp(spec, "fifo:", strlen("fifo:")) == 0)
		open_end = open_fifo;
	else if (strncmp(spec, "fd:", strlen("fd:")) == 0)
		open_end = copy_descriptor;
	else
		return error_set(err, -EINVAL,
				 "--control: '%s' is neither fifo:CTL[,ACK] nor fd:CTL[,ACK]",
				 spec);
	ends = ack = mem_strdup(strchr(spec, ':') + 1);
	strsep(&ack, ",");
	rc = control->fd = open_end(ends, err);
	if (rc >= 0 && ack && *ack)
		rc = control->ack_fd = open_end(ack, err);
	free(ends);
	return rc < 0 ? rc : 0;
}

void control_close(struct control *control)
{
	if (control->fd >= 0)
		close(control->fd);
	if (control->ack_fd >= 0)
		close(control->ack_fd);
}

/* False if nothing is waiting. The descriptor may be shared, so its flags are not ours to set. */
static bool next_byte(struct control *control, char *byte)
{
	ssize_t got;

	if (control->fd < 0 || poll(&(struct pollfd){ control->fd, POLLIN, 0 }, 1, 0) <= 0)
		return false;
	got = read(control->fd, byte, 1);
	if (got == 0 || (got < 0 && errno != EAGAIN)) {
		close(control->fd);
		control->fd = -1;
	}
	return got == 1;
}

static enum order order_of(const char *line)
{
	int order = kind_by_name(order_names, ARRAY_SIZE(order_names), line);

	return order < 0 ? ORDER_UNKNOWN : (enum order)order;
}

enum order control_next(struct control *control)
{
	enum order order;
	char byte;

	while (next_byte(control, &byte)) {
		bool ends = byte == '\n' || byte == '\r' || !byte;

		if (!ends && control->length + 1 < sizeof(control->line))
			control->line[control->length++] = byte;
		control->line[control->length] = '\0';
		order = order_of(control->line);
		/* Programs write a command with no line end too, and no known one starts another.
		 */
		if (order != ORDER_NONE && (ends || order != ORDER_UNKNOWN)) {
			control->length = 0;
			return order;
		}
	}
	return ORDER_NONE;
}

void control_acknowledge(const struct control *control)
{
	static const char ack[] = "ack\n"; /* perf sends the NUL too, and clients read five bytes */

	if (control->ack_fd >= 0 && write(control->ack_fd, ack, sizeof(ack)) < 0)
		return; /* Nobody is listening, which is their affair. */
}
