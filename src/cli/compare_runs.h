/* SPDX-License-Identifier: GPL-2.0-only */
/* The runs of `cpuperf compare` on commands, with a progress bar. */
#ifndef CPUPERF_CLI_COMPARE_RUNS_H
#define CPUPERF_CLI_COMPARE_RUNS_H

#include "compare/gate.h"
#include "compare/stopping.h"
#include "compare/trial.h"

struct run_options {
	struct trial_options trial;
	struct stopping stopping;
	unsigned nr_warm_ups;
};

/*
 * Returns 0 when there are enough. Otherwise the sides keep the finished rounds, and it returns as
 * trial_round() does. A gate that cannot work is an error after the first round.
 */
int compare_runs(struct side *sides, size_t nr_sides, const struct run_options *options,
		 const gate_list *gates, struct error *err);

#endif
