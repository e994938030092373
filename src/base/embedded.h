/* SPDX-License-Identifier: GPL-2.0-only */
/* Text files that the build puts into the program. */
#ifndef CPUPERF_BASE_EMBEDDED_H
#define CPUPERF_BASE_EMBEDDED_H

/* Generated: each file's name and text, with a NUL after both, and then an empty name. */
extern const char embedded_files[];

/* The text of a file of topdown/, such as "zen4.model", or of events/hpm-*.csv; or NULL. */
const char *embedded_file(const char *name);

#endif
