/* SPDX-License-Identifier: GPL-2.0-only */
/* Saved counts of any kind that we read, recognised by their content. */
#ifndef CPUPERF_IMPORT_IMPORT_H
#define CPUPERF_IMPORT_IMPORT_H

#include "base/input.h"
#include "counts/counts.h"

/* What the user says, which overrides what the file says. All zero says nothing. */
struct import_options {
	const char *cpu; /* as --cpu takes it */
	enum core_type core;
	unsigned level;
	const char *node;
	const char *metrics; /* as -M takes them */
	const definition_list *definitions; /* their strings must outlive the recording */
};

/*
 * Fills a new recording, and passes each stretch of its counts to the sink: at least one, unless it
 * fails. The recording's platform and selection are settled before the first.
 */
int import_input(struct input *input, const struct import_options *options,
		 struct recording *recording, const struct counts_sink *sink, struct error *err);

/* The same for a path, or "-" for standard input. */
int import_file(const char *path, const struct import_options *options, struct recording *recording,
		const struct counts_sink *sink, struct error *err);

/* Whether the input is one of rocprof's tables. It can still be imported afterwards. */
int import_is_pass(struct input *input, bool *is_pass, struct error *err);

/* Imports several of rocprof's tables, the passes of one workload, joined by dispatch. */
int import_passes(struct input *inputs, size_t nr, const struct import_options *options,
		  struct recording *recording, const struct counts_sink *sink, struct error *err);

#endif
