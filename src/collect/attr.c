/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/attr.h"

struct perf_event_attr attr_of_event(const struct event *event)
{
	/* PMUs outside the cores know no privilege levels (PERF_PMU_CAP_NO_EXCLUDE). */
	bool has_levels = event->kind != EVENT_UNCORE || event->has_privilege;
	unsigned exclude = has_levels ? event->encoding.exclude : 0;

	return (struct perf_event_attr){
		.type = event->attr_type,
		.config = event->attr_config,
		.bp_type = event->bp_type,
		.config1 = event->encoding.config1,
		.config2 = event->encoding.config2,
		.exclude_user = !!(exclude & EXCLUDE_USER),
		.exclude_kernel = !!(exclude & EXCLUDE_KERNEL),
		.exclude_hv = !!(exclude & EXCLUDE_HV),
		.exclude_host = !!(exclude & EXCLUDE_HOST),
		.exclude_guest = !!(exclude & EXCLUDE_GUEST),
		.exclude_idle = !!(exclude & EXCLUDE_IDLE),
	};
}
