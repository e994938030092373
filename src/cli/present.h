/* SPDX-License-Identifier: GPL-2.0-only */
/* The way from counts to the user that all commands share: analysis, rendering and --save. */
#ifndef CPUPERF_CLI_PRESENT_H
#define CPUPERF_CLI_PRESENT_H

#include <stdbool.h>

#include "cli/command.h"
#include "counts/counts.h"

struct output_options {
	const char *format;
	const char *path; /* -o */
	const char *save;
	const char *log_fd;
	const char *separator; /* perf's -x */
	bool perf_json; /* perf's -j */
	bool append;
	bool all_nodes;
};

/* Tables for an option_set over struct output_options: --format, -o, ...; and perf's -x, -j, ... */
extern const struct cli_option output_option_table[];
extern const struct cli_option perf_output_option_table[];

struct presenter;

/*
 * Checks the options and that the outputs can be written, but replaces no file yet. The default
 * output is standard error if a workload runs, else standard output.
 */
int presenter_new(struct presenter **out, const struct output_options *options, bool runs_workload,
		  struct error *err);

/* Takes the counts of one recording: intervals, repeated runs, dispatches or the whole run. */
struct counts_sink presenter_sink(struct presenter *presenter);

/* Writes what remains, prints the notes and warnings, and puts the files in place. */
int presenter_finish(struct presenter *presenter, const struct recording *recording,
		     struct error *err);

/* Without presenter_finish(), files that were to appear whole are left as they were. */
void presenter_free(struct presenter *presenter);

#endif
