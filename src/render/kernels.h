/* SPDX-License-Identifier: GPL-2.0-only */
/* GPU dispatches, gathered by kernel. */
#ifndef CPUPERF_RENDER_KERNELS_H
#define CPUPERF_RENDER_KERNELS_H

#include "render/rows.h"

/* Further kernels are pooled as one, so that memory stays bounded. */
#define MAX_KERNELS 1000

struct mean {
	double sum;
	size_t nr;
};

struct kernel {
	const char *name;
	size_t calls;
	VEC(double) durations_ns;
	double total_s, median_s, p95_s; /* after kernels_rank(); NAN without durations */
	VEC(struct mean) figures; /* by figure */
	VEC(struct mean) instances; /* by counter, for those that are an instance */
};

/* All zero is empty. */
struct kernels {
	VEC(struct kernel) all;
	double total_s; /* after kernels_rank() */
	struct roster roster;
	struct strmap index;
	struct arena arena;
};

bool results_are_dispatch(const struct results *results);
void kernels_add(struct kernels *kernels, const struct results *results);

/* Puts the longest first. Add no more after it. */
void kernels_rank(struct kernels *kernels);
void kernels_free(struct kernels *kernels);

/* The mean of a figure over the dispatches that have it, or NAN. */
double kernel_mean(const struct kernel *kernel, size_t figure);

/* How unevenly a counter's instances were loaded. */
struct imbalance {
	double ratio; /* of the busiest to their mean; NAN for fewer than two, or no counts */
	int busiest; /* from 0 */
	unsigned nr;
};

struct imbalance kernel_imbalance(const struct kernel *kernel, const struct roster_entry *figure,
				  const struct recording *recording);

#endif
