/* SPDX-License-Identifier: GPL-2.0-only */
/* An output format: results go in one at a time, and it writes them or gathers them for the end. */
#ifndef CPUPERF_RENDER_FORMAT_H
#define CPUPERF_RENDER_FORMAT_H

#include <stdbool.h>

#include "analyze/results.h"
#include "render/text.h"

struct canvas {
	struct text text; /* every format writes to text.file */
	bool all_nodes;
	const char *separator; /* of perf's -x */
	int rank; /* of this process in a parallel job; -1 if none */
	bool begun; /* an earlier call has shown something, perhaps of another recording */
	void *state; /* the format's own, zeroed for each recording */
};

struct format {
	const char *name;
	size_t state_size;
	bool shows_runs; /* it takes each run of -r as well as their mean */
	bool wants_total; /* if intervals are all there is, it takes their sum at the end */
	bool intervals_only; /* if there are intervals, it does not take the whole run */
	bool streams; /* it writes each interval as it comes */
	bool snapshots; /* what it writes for a live interval replaces the last */

	void (*show)(struct canvas *canvas, const struct results *results);

	/* These may be NULL. After a recording's last results; then to free what the state holds.
	 */
	void (*end)(struct canvas *canvas, const struct recording *recording);
	void (*release)(void *state);

	/* Where the output shares standard error: writes a message so that it still parses. */
	void (*remark)(struct canvas *canvas, const char *message);

	/* After the last recording. */
	void (*close)(struct canvas *canvas);
};

extern const struct format format_text, format_csv, format_json, format_html, format_openmetrics,
	format_perf_csv, format_perf_json, format_folded;

#endif
