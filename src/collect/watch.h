/* SPDX-License-Identifier: GPL-2.0-only */
/* One run from start to end: the delay, the control channel, intervals and the time limit. */
#ifndef CPUPERF_COLLECT_WATCH_H
#define CPUPERF_COLLECT_WATCH_H

#include "collect/bank.h"
#include "collect/control.h"
#include "collect/meter.h"
#include "collect/regions.h"
#include "collect/tools.h"

struct watch_request {
	const struct meter_options *options;
	struct runner *runner; /* holds the command, if there is one */
	struct target *target;
	struct control *control;
	struct recording *recording;
	struct bank *bank; /* open and stopped */
	const tool_list *tools;
	unsigned pass;
	struct regions *regions; /* or NULL */
};

/*
 * Adds the whole run to `counts`, and returns an `enum ending`. The command has ended by then, even
 * after a failure.
 */
int watch_run(const struct watch_request *request, struct counts *counts, struct error *err);

#endif
