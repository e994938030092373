/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Spends 60, 30 and 10% of its CPU time in three functions, in rounds of about a millisecond.
 * Usage: shares ROUNDS. Built with -DLIBRARY, this file is the library that holds the last.
 */
#include <stdlib.h>

#define SPIN(steps) \
	do { \
		unsigned long value = 1; \
		for (long i = 0; i < (steps); i++) { \
			value *= value + 3; \
			__asm__ volatile("" : "+r"(value)); \
		} \
	} while (0)

void sixty(long steps);
void thirty(long steps);
void ten(long steps);

#ifdef LIBRARY
void ten(long steps)
{
	SPIN(steps);
}
#else
__attribute__((noinline)) void sixty(long steps)
{
	SPIN(6 * steps);
}

__attribute__((noinline)) void thirty(long steps)
{
	SPIN(3 * steps);
}

int main(int argc, char **argv)
{
	for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1000; rounds > 0; rounds--) {
		sixty(100000);
		thirty(100000);
		ten(100000);
	}
	return 0;
}
#endif
