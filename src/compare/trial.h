/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs the sides' commands in rounds: each once, in a new random order. Whatever else the machine
 * does is then as likely to hit one side as another, which is what makes the tests valid.
 */
#ifndef CPUPERF_COMPARE_TRIAL_H
#define CPUPERF_COMPARE_TRIAL_H

#include "collect/meter.h"
#include "compare/side.h"

struct trial_options {
	struct selection selection; /* but for the core type, which is each side's own */
	const char *pre; /* a shell command to run before every run; or NULL */
	bool show_output;
	bool ignore_failure;
};

struct trial;

/* The sides' labels are the commands. It borrows all that it is given. */
int trial_new(struct trial **out, const struct cpu *cpu, struct runner *runner, struct side *sides,
	      size_t nr_sides, const struct trial_options *options, struct error *err);
void trial_free(struct trial *trial);

/*
 * Adds a run to every side, unless it is a warm-up, or else to none. Returns 0; or the exit status
 * that a failed run or a signal calls for, with a message that names it; or a negative errno.
 */
int trial_round(struct trial *trial, bool warm_up, struct error *err);

#endif
