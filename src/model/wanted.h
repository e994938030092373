/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of a model's metrics and nodes a selection asks for. */
#ifndef CPUPERF_MODEL_WANTED_H
#define CPUPERF_MODEL_WANTED_H

#include "base/error.h"
#include "counts/selection.h"
#include "model/model.h"

enum want {
	WANT_NOT,
	WANT_IF_PRESENT, /* shown if its inputs happen to be there */
	WANT_IF_FREE, /* also counted, if that takes no further group */
	WANT_COUNTED, /* counted, but left out if this CPU or file lacks its inputs */
	WANT_ALWAYS, /* counted, and has a row even if it cannot be had */
	WANT_BY_NAME, /* the same, with an explanation */
};

/* Returns an array with an element for each metric of the model. The caller frees it. */
enum want *wanted_metrics(const struct model *model, const struct selection *selection);

/* Whether it asks for a list of events and nothing else that a core's model could give. */
bool wanted_only_events(const struct selection *selection);

/* The core types that --core leaves, each with its model. */
struct model_set {
	const struct core *cores[MAX_CORES];
	struct model *models[MAX_CORES];
	unsigned nr;
};

/*
 * Fails, with the nearest names, if -M or --node names something that none of the models has.
 * It borrows the CPU and the selection. Close the set even after a failure.
 */
int model_set_open(struct model_set *set, const struct cpu *cpu, const struct selection *selection,
		   struct error *err);
void model_set_close(struct model_set *set);

#endif
