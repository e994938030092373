/* SPDX-License-Identifier: GPL-2.0-only */
#include "base/input.h"

#include <fcntl.h>
#include <unistd.h>

#define CHUNK ((size_t)64 << 10)
#define BOM "\xef\xbb\xbf"

/* The bytes always end in a NUL that `nr` leaves out, so that strcspn() can scan them. */
static void start(struct input *input, const char *name, int fd, const void *bytes, size_t size)
{
	*input = (struct input){ .name = name, .fd = fd, .ended = fd < 0 };
	vec_reserve(&input->bytes, size + 1);
	if (size)
		memcpy(input->bytes.at, bytes, size);
	input->bytes.at[size] = '\0';
	input->bytes.nr = size;
}

int input_open(struct input *input, const char *path, struct error *err)
{
	bool standard = strcmp(path, "-") == 0;
	const char *name = standard ? "standard input" : path;
	int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) :
			    open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return error_set(err, errno ? -errno : -EIO, "cannot open %s: %m", name);
	start(input, name, fd, NULL, 0);
	return 0;
}

void input_open_memory(struct input *input, const char *name, const void *bytes, size_t size)
{
	start(input, name, -1, bytes, size);
}

void input_close(struct input *input)
{
	if (input->fd >= 0)
		close(input->fd);
	input->fd = -1;
	vec_free(&input->bytes);
	vec_free(&input->copy);
}

/* One read(), so that a line from a pipe is served as soon as it is there. */
static int fill(struct input *input, struct error *err)
{
	ssize_t got;

	if (!input->marked && input->next) {
		input->bytes.nr -= input->next;
		memmove(input->bytes.at, input->bytes.at + input->next, input->bytes.nr + 1);
		input->next = 0;
	}
	vec_reserve(&input->bytes, input->bytes.nr + CHUNK + 1);
	do
		got = read(input->fd, input->bytes.at + input->bytes.nr, CHUNK);
	while (got < 0 && errno == EINTR);
	if (got < 0)
		return error_set(err, -EIO, "cannot read %s: %m", input->name);
	input->bytes.nr += (size_t)got;
	input->bytes.at[input->bytes.nr] = '\0';
	input->ended = got == 0;
	return 0;
}

/* Reads until the next line is whole, and gives its length. */
static int measure_line(struct input *input, size_t *out, struct error *err)
{
	size_t length = 0;
	int rc = 0;

	while (rc == 0) {
		char *text = input->bytes.at + input->next;
		size_t available = input->bytes.nr - input->next;

		if (input->after_cr && available) {
			input->next += *text == '\n';
			input->after_cr = false;
			continue;
		}
		length += strcspn(text + length, "\r\n");
		if (length > INPUT_MAX_LINE)
			return error_set(err, -EFBIG,
					 "%s:%u: the line is over the limit of %zu MiB",
					 input->name, input->line + 1, INPUT_MAX_LINE >> 20);
		if (length < available ? text[length] != '\0' : input->ended)
			break;
		while (length < available && !text[length])
			text[length++] = '?';
		if (length == available && !input->ended)
			rc = fill(input, err);
	}
	*out = length;
	return rc;
}

int input_next(struct input *input, struct error *err)
{
	size_t length = 0;
	const char *text;
	int rc = measure_line(input, &length, err);

	if (rc < 0 || input->next == input->bytes.nr)
		return rc;
	text = input->bytes.at + input->next;
	input->current = input->next;
	input->line++;
	input->unfinished = text[length] == '\0';
	input->after_cr = text[length] == '\r';
	input->next += length + !input->unfinished;
	if (input->line == 1 && (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2)))
		return input_error(input, err,
				   "this is UTF-16; convert it with iconv -f UTF-16 -t UTF-8");
	while (*text == *BOM && strncmp(text, BOM, strlen(BOM)) == 0) {
		text += strlen(BOM);
		length -= strlen(BOM);
	}
	if (length >= input->copy.room)
		vec_reserve(&input->copy, length + 1);
	input->text = memcpy(input->copy.at, text, length);
	input->text[length] = '\0';
	input->length = length;
	return 1;
}

void input_back(struct input *input)
{
	input->next = input->current;
	input->line--;
	input->after_cr = false;
}

void input_mark(struct input *input)
{
	input->marked = true;
	input->mark.next = input->next;
	input->mark.line = input->line;
	input->mark.after_cr = input->after_cr;
}

void input_rewind(struct input *input)
{
	input->marked = false;
	input->next = input->mark.next;
	input->line = input->mark.line;
	input->after_cr = input->mark.after_cr;
}

void input_unmark(struct input *input)
{
	input->marked = false;
}

size_t input_held(const struct input *input)
{
	return input->next - input->mark.next;
}
