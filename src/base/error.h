/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Failures. A function returns 0 or a negative errno; the one that knows the cause also writes
 * the message, which says what failed and what to try. Only src/cli prints it.
 */
#ifndef CPUPERF_BASE_ERROR_H
#define CPUPERF_BASE_ERROR_H

struct error {
	char text[1024];
};

void error_write(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_prepend(struct error *err, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Stores the message and yields rc, which is evaluated first so that it may be -errno. */
#define error_set(err, rc, ...) \
	__extension__({ \
		int error_rc = (rc); \
		error_write(err, __VA_ARGS__); \
		error_rc; \
	})

/* Puts context, such as "file:line: ", before the stored message and yields rc. */
#define error_prefix(err, rc, ...) (error_prepend(err, __VA_ARGS__), (rc))

#endif
