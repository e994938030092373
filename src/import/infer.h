/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPU and core types behind another tool's counts, as far as the events' names prove them. */
#ifndef CPUPERF_IMPORT_INFER_H
#define CPUPERF_IMPORT_INFER_H

#include "catalog/cpu.h"
#include "counts/recording.h"

/* Sets platform.cpu if only one model's formulas fit; else notes that --cpu is needed, if it is. */
void infer_cpu(struct recording *recording);

/*
 * On a hybrid, gives a core type to the events that the file left without. perf adds the types
 * up where it names none; a table is `of_one_type`.
 */
void infer_cores(struct recording *recording, const struct cpu *cpu, bool of_one_type);

/* Gives the counters from `first` on that are cpu_core/TERMS/ the encoding of their terms. */
void infer_encodings(struct recording *recording, size_t first, const struct cpu *cpu);

#endif
