/* SPDX-License-Identifier: GPL-2.0-only */
/* Counting through hv_24x7, where the event and not the CPU says which core or chip to count. */
#ifndef CPUPERF_CATALOG_HPM_HYPERVISOR_H
#define CPUPERF_CATALOG_HPM_HYPERVISOR_H

#include "catalog/hpm_request.h"
#include "catalog/lookup.h"

/*
 * Appends a copy of `like` for each core or chip that the user's request covers. `counter` is what
 * the system says of the event: its offset, and its domain if that is fixed.
 */
int hpm_hypervisor_events(const struct lookup *lookup, const struct event *like,
			  const struct hpm_request *counter, const struct hpm_request *request);

#endif
