/* SPDX-License-Identifier: GPL-2.0-only */
/* The output options, checked and turned into formats and open outputs. */
#ifndef CPUPERF_CLI_DESTINATION_H
#define CPUPERF_CLI_DESTINATION_H

#include "cli/present.h"
#include "render/format.h"
#include "render/output.h"

struct destination {
	const struct format *format;
	struct output *output;
	struct canvas canvas;
};

typedef VEC(struct destination) destination_list;

/* Adds the main output and then that of --save. The caller closes them, after a failure too. */
int destinations_open(destination_list *destinations, const struct output_options *options,
		      bool runs_workload, struct error *err);

#endif
