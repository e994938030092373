/* SPDX-License-Identifier: GPL-2.0-only */
/* Event names as files print them. */
#ifndef CPUPERF_IMPORT_EVENT_NAME_H
#define CPUPERF_IMPORT_EVENT_NAME_H

#include <stdbool.h>

#include "base/arena.h"
#include "counts/recording.h"

#define MAX_EVENT_NAME 1024

/* perf's events that are times of the whole run, and so never added up over CPUs. */
enum event_time { TIME_ELAPSED, TIME_USER, TIME_SYSTEM, NR_TIMES };

extern const char *const event_time_names[NR_TIMES];

/* Which of them it is, or -1. */
int event_name_time(const char *name);

/*
 * Sets the counter's name, pmu, core and instance from cpu_core/NAME/u, "NAME [PMU]", NAME[i] or
 * NAME. Strings go to the arena or are constant.
 */
void event_name_split(const char *printed, struct arena *arena, struct counter *counter);

/* Whether it is `plain`, in any case, with or without modifiers such as :u. */
bool event_name_is(const char *name, const char *plain);

/* Whether it is one of perf's own names that nearly every file has. */
bool event_name_is_common(const char *name);

/* Whether it is spelled like an event, and so unlike a word of a workload's output. */
bool event_name_is_likely(const char *name);

#endif
