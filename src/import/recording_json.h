/* SPDX-License-Identifier: GPL-2.0-only */
/* The reader of our own recordings, described in cpuperf-recording(5). */
#ifndef CPUPERF_IMPORT_RECORDING_JSON_H
#define CPUPERF_IMPORT_RECORDING_JSON_H

#include "base/input.h"
#include "counts/counts.h"

/* Of one JSON object: a whole document less its results, or a line of a stream. */
#define RECORDING_MAX_OBJECT ((size_t)64 << 20)
#define RECORDING_MAX_PARSED ((size_t)1 << 30) /* the memory that its values may take */
#define RECORDING_MAX_COUNTERS 65536

/* Of one measurement: over its scopes, the sum of the highest counter number that each uses. */
#define RECORDING_MAX_READINGS ((size_t)16 << 20)

/*
 * Reads from the next line on. It fills a new recording, all but `source`, and passes each
 * measurement to the sink. A stream that was cut off gives its whole ones, and a note.
 */
int recording_json_read(struct input *input, struct recording *recording,
			const struct counts_sink *sink, struct error *err);

/* The counters of the last recording that was read, and how its file spelled them. Starts zeroed.
 */
struct counter_memo {
	char *text;
	struct recording *holder;
};

void counter_memo_free(struct counter_memo *memo);

#endif
