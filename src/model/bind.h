/* SPDX-License-Identifier: GPL-2.0-only */
/* A model's formulas to steps of a program, with each name bound to a metric or an input. */
#ifndef CPUPERF_MODEL_BIND_H
#define CPUPERF_MODEL_BIND_H

#include <stdbool.h>

#include "base/error.h"
#include "counts/platform.h"
#include "formula/program.h"
#include "model/model.h"

/* In formulas: the seconds that the measured tasks spent on this core type. */
#define CORE_TIME "core_time"

/* Why there is no input for a name. An OP_ABSENT step keeps it as its operand. */
enum {
	INPUT_ABSENT = -1, /* a real event, but not to be had here */
	INPUT_UNKNOWN = -2, /* nothing has that name */
	INPUT_TOO_FEW = -3, /* it lacks that instance; the step's name is then the message */
};

struct input_source {
	/* The number of the input for the whole event or one instance (else -1), or a reason. */
	int (*find)(void *context, const char *name, int instance);
	/* How many numbered instances or CPUs it has; 0 for none. If NULL, find() gets no instance.
	 */
	unsigned (*nr_instances)(void *context, const char *name);
	/* How many PMUs or instances its count is the sum of. If NULL, 1. */
	unsigned (*nr_sources)(void *context, const char *name);
	void *context;
	const struct platform *platform;
	bool system_wide;
	/* Each count covers all threads of its cores, as in perf stat -a. Ours may be of one. */
	bool whole_cores;
};

struct binder;

/* It borrows all three. */
struct binder *binder_new(const struct model *model, const struct input_source *source,
			  struct program *program);
void binder_free(struct binder *binder);

/* Call it when find() starts to answer differently. */
void binder_forget(struct binder *binder);

/* Each returns the step, which may be absent, or a negative errno for a faulty definition. */
int bind_metric(struct binder *binder, const struct metric *metric, struct error *err);
int bind_formula(struct binder *binder, const char *formula, struct error *err);

/* Whether a user's metric is absent because it names something that does not exist. */
bool bind_is_faulty(const struct binder *binder, const struct metric *metric, int step);

/* Says why an absent step is so, blaming the metric, and returns -ENOENT. */
int bind_explain(const struct binder *binder, const struct metric *metric, int step,
		 struct error *err);

#endif
