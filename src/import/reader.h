/* SPDX-License-Identifier: GPL-2.0-only */
/* The readers of other tools' files: how each knows its format, and reads it. */
#ifndef CPUPERF_IMPORT_READER_H
#define CPUPERF_IMPORT_READER_H

#include "base/input.h"
#include "counts/counts.h"

/* What one line says about the format. A workload's own output may come before the counts. */
enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_WEAK, /* it could be ours, or a workload's */
	EVIDENCE_HEADING, /* likewise, but it outweighs any number of weak lines */
	EVIDENCE_CONFIRMS, /* the format is certain, and began with its first weak line */
	EVIDENCE_STARTS, /* the format is certain, and begins here */
};

struct reader {
	/* The line is the function's to change. */
	enum evidence (*sniff)(char *line);
	/* The next line of the input is the first that is of this format. */
	int (*read)(struct input *input, struct recording *recording,
		    const struct counts_sink *sink, struct error *err);
};

extern const struct reader perf_text_reader, perf_csv_reader, perf_json_reader, table_reader,
	rocprof_reader;

#endif
