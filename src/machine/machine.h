/* SPDX-License-Identifier: GPL-2.0-only */
/* The running system, as /proc and sysfs describe it. Each fact is read when first needed. */
#ifndef CPUPERF_MACHINE_MACHINE_H
#define CPUPERF_MACHINE_MACHINE_H

#include "base/error.h"
#include "counts/platform.h"

struct machine;

/* Reads below $CPUPERF_SYSROOT, if that is set, in place of /. */
int machine_new(struct machine **out, struct error *err);
void machine_free(struct machine *machine);

/* All but `cpu`, which the catalog names. The strings belong to the machine. */
const struct platform *machine_platform(struct machine *machine);

#endif
