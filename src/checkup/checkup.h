/* SPDX-License-Identifier: GPL-2.0-only */
/* What this machine can measure, found by trying. It joins the diagnosis, collector and analysis.
 */
#ifndef CPUPERF_CHECKUP_CHECKUP_H
#define CPUPERF_CHECKUP_CHECKUP_H

#include "base/arena.h"
#include "collect/runner.h"
#include "doctor/diagnosis.h"

enum health { HEALTH_OK, HEALTH_LIMITED, HEALTH_NO };

struct check {
	const char *name;
	enum core_type core;
	enum health health;
	const char *finding; /* a clause */
	const char *cause; /* a word for programs; NULL if all is well */
	const char *fix; /* a sentence; likewise */
	double measured, expected; /* NAN unless it compares numbers */
};

struct checkup {
	const struct cpu *cpu;
	VEC(struct check) checks;
	struct arena arena;
};

/* `busy` is a command that computes for some milliseconds. It borrows the running CPU. */
void checkup_run(struct checkup *checkup, const struct cpu *cpu, struct runner *runner,
		 char *const *busy);
void checkup_free(struct checkup *checkup);

/* For this module's files. The first two append a check, which lasts until the next. */
struct check *checkup_add(struct checkup *checkup, const char *name, enum core_type core,
			  const char *format, ...) __attribute__((format(printf, 4, 5)));
void checkup_add_refusal(struct checkup *checkup, const char *name, enum core_type core,
			 const struct diagnosis *diagnosis);
void check_fault(struct check *check, enum health health, const char *cause, const char *fix);

#endif
