/* SPDX-License-Identifier: GPL-2.0-only */
/* An event as perf_event_open(2) takes it. */
#ifndef CPUPERF_COLLECT_ATTR_H
#define CPUPERF_COLLECT_ATTR_H

#include <linux/perf_event.h>

#include "catalog/event.h"

/* What to count and at which privilege levels. The rest is zero, `precise_ip` too. */
struct perf_event_attr attr_of_event(const struct event *event);

#endif
