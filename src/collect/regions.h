/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The regions that one run of a command marks. Each marked thread has a set of groups of its own.
 * A second set of hardware groups would take turns with it, so the bank's are stopped while any
 * marked thread lives, and the threads' own counts make up the total.
 */
#ifndef CPUPERF_COLLECT_REGIONS_H
#define CPUPERF_COLLECT_REGIONS_H

#include "collect/bank.h"
#include "collect/tools.h"

struct regions;

/* It borrows the recording, to which it adds counters and notes. */
int regions_open(struct regions **out, struct recording *recording, struct error *err);
void regions_close(struct regions *regions);

/* For the command's environment. */
char *regions_variable(struct regions *regions);

/* While the command is held. It borrows the open bank and the tools. */
int regions_start(struct regions *regions, struct bank *bank, const tool_list *tools, unsigned pass,
		  struct error *err);

/* Call regions_serve() whenever this polls readable: a thread is waiting. NULL gives -1. */
int regions_fd(const struct regions *regions);
void regions_serve(struct regions *regions);

/* As bank_refresh(). */
void regions_refresh(struct regions *regions);

/*
 * After bank_report() into the same counts: adds the regions' scopes and completes the total, for
 * the time since the last interval, or for the whole run.
 */
void regions_report(struct regions *regions, struct counts *counts, bool interval);

#endif
