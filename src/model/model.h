/* SPDX-License-Identifier: GPL-2.0-only */
/* Every metric and top-down node of one core type: Linux's, then ours, then the user's. */
#ifndef CPUPERF_MODEL_MODEL_H
#define CPUPERF_MODEL_MODEL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "catalog/cpu.h"
#include "counts/definition.h"
#include "model/file.h"

enum metric_origin { ORIGIN_VENDOR, ORIGIN_OURS, ORIGIN_USER };

struct metric {
	struct definition def; /* a node's name is in lower case, less "tma_"; `scale` is not 0 */
	enum metric_origin origin;
	size_t index; /* in the model */
	unsigned level; /* of a node: from 1, or 0 for a root that is the whole, like POWER's
			   run_cpi */
	const struct metric *parent;
	bool useful; /* a node of work done, not of slots or cycles lost */
};

struct model;

/* `user` may be NULL. It borrows both. Fails if one of the user's definitions is faulty. */
int model_new(struct model **out, const struct core *core, const definition_list *user,
	      struct error *err);
void model_free(struct model *model);

/* Nodes come first, each followed by its subtree. */
size_t model_size(const struct model *model);
const struct metric *model_metric(const struct model *model, size_t index);

/* By name, in any case, with or without "tma_". NULL if there is none. */
const struct metric *model_find(const struct model *model, const char *name);

/* The deepest level; 0 if the core has no tree. */
unsigned model_depth(const struct model *model);

/*
 * Fills in `about`, `cause`, `remedy` and `sample` of the nodes from our advice files. Until
 * then `about` is Linux's text and `sample` is empty; afterwards Linux's "Sample with" hints
 * follow ours.
 */
void model_load_advice(struct model *model);

/* The value of the last line `KEYWORD NAME = VALUE` in our files, or NULL. NAME may be "". */
const char *model_setting(const struct model *model, const char *keyword, const char *name);
const setting_list *model_settings(const struct model *model);

/* Puts the place and name of a definition before the message, and returns rc. */
int metric_blame(const struct definition *definition, int rc, struct error *err);

bool metric_in_group(const struct metric *metric, const char *group);

#endif
