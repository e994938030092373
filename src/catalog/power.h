/* SPDX-License-Identifier: GPL-2.0-only */
/* Core event codes that Linux's POWER driver refuses, whatever else is in the group. */
#ifndef CPUPERF_CATALOG_POWER_H
#define CPUPERF_CATALOG_POWER_H

#include <stdint.h>

/* The reason, as a sentence, or NULL. `cpuid` is the PVR in hex, or NULL if it is unknown. */
const char *power_refusal(const char *cpuid, uint64_t code);

#endif
