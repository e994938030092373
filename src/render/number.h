/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers as text, for programs and for people, whatever the locale. */
#ifndef CPUPERF_RENDER_NUMBER_H
#define CPUPERF_RENDER_NUMBER_H

#include <stddef.h>

#define NUMBER_SIZE 48

/* Digits that keep a computed value's meaning without showing the noise of its arithmetic. */
#define NUMBER_DIGITS 10

/*
 * For programs, and fast. An integer below 2^64 is exact. Others get at least `digits` (1 to 15)
 * significant digits and their whole integer part, with an exponent only beyond 2^64 or below
 * 1e-9. NAN and infinities give "". Returns the length, and adds a NUL.
 */
size_t number_write(char out[NUMBER_SIZE], long double value, int digits);

/* Lasts to the end of the expression: printf("%s", number_human(cycles).text). */
struct number {
	char text[NUMBER_SIZE];
};

/* number_write() with NUMBER_DIGITS. */
struct number number_plain(long double value);

/* Like "%.Nf" with up to 9 decimals, but fast, and as number_write() for the huge and unknown. */
struct number number_fixed(double value, int decimals);

/* For people. All give "-" for NAN. */
struct number number_grouped(long double value); /* 15,912,345 or 3.30 */
struct number number_human(double value); /* 15.9 M, 412 or 0.0312 */
struct number number_duration(double seconds); /* 4.21 ms */
struct number number_percent(double percent); /* 56.5% */

/* Whichever of these suits the unit, with the unit: "ns", "s", "bytes", "%", "GHz", "" and so on.
 */
struct number number_in_unit(double value, const char *unit);

#endif
