/* SPDX-License-Identifier: GPL-2.0-only */
/* The place of this process in a parallel job, and file names made from it. */
#ifndef CPUPERF_RENDER_JOB_H
#define CPUPERF_RENDER_JOB_H

#include "base/arena.h"

/* As Open MPI, MPICH, MVAPICH or Slurm gives it in the environment; -1 if none does. */
int job_rank(void);

/* Replaces %h by the host, %r by the rank (0 outside a job), %p by the pid and %% by %. */
const char *job_expand(const char *pattern, struct arena *arena);

#endif
