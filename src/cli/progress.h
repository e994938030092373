/* SPDX-License-Identifier: GPL-2.0-only */
/* One line on standard error, if that is a terminal, which is overwritten as work goes on. */
#ifndef CPUPERF_CLI_PROGRESS_H
#define CPUPERF_CLI_PROGRESS_H

/* A bar filled to that fraction, then a few words of our own. Quick calls are skipped. */
void progress_show(double fraction, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Erases it. Call this before anything else is written. */
void progress_clear(void);

#endif
