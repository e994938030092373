/* SPDX-License-Identifier: GPL-2.0-only */
/* A loop whose number of instructions no compiler can change. */
#ifndef CPUPERF_CHECKUP_LOOP_H
#define CPUPERF_CHECKUP_LOOP_H

/* A few milliseconds' worth: enough to drown the calls that start and stop a counter. */
#define LOOP_INSTRUCTIONS 18000000

static inline void loop_run(void)
{
	unsigned long turns = LOOP_INSTRUCTIONS / 2;

#if defined(__powerpc__)
	__asm__ volatile("1: addic. %0,%0,-1\n\tbne 1b" : "+r"(turns) : : "cr0", "xer");
#else
	__asm__ volatile("1: dec %0\n\tjnz 1b" : "+r"(turns) : : "cc");
#endif
}

#endif
