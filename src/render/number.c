/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/mem.h"

static const double powers[] = { 1e0,  1e1,  1e2,  1e3,	 1e4,  1e5,  1e6,  1e7,	 1e8,
				 1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
				 1e18, 1e19, 1e20, 1e21, 1e22, 1e23, 1e24 };

/* Writes units / 10^decimals. */
static size_t write_decimal(char *out, bool negative, uint64_t units, int decimals)
{
	size_t length = 1;
	char *at;

	for (uint64_t rest = units; rest >= 10; rest /= 10)
		length++;
	if (length <= (size_t)decimals)
		length = decimals + 1;
	length += negative + (decimals > 0);
	at = out + length;
	*at = '\0';
	if (decimals) {
		for (; decimals; decimals--, units /= 10)
			*--at = '0' + units % 10;
		*--at = '.';
	}
	do
		*--at = '0' + units % 10;
	while (units /= 10);
	if (negative)
		*--at = '-';
	return length;
}

/* The place of the first digit: 1 for 5.2, 0 for 0.52. The value is from 1e-9 to 1e15. */
static int magnitude(double value)
{
	int place = 0;

	while (value >= powers[place])
		place++;
	while (place <= 0 && value * powers[1 - place] < 1)
		place--;
	return place;
}

size_t number_write(char out[NUMBER_SIZE], long double value, int digits)
{
	double size = fabs((double)value);
	int place, decimals;
	uint64_t units;

	if (!isfinite(size)) {
		out[0] = '\0';
		return 0;
	}
	if (size >= 1e15 && fabsl(value) <= UINT64_MAX)
		return write_decimal(out, value < 0, (uint64_t)rintl(fabsl(value)), 0);
	if (size < 1e15 && size == (double)(int64_t)size)
		return write_decimal(out, value < 0, (int64_t)size, 0);
	if (size >= 1e15 || size < 1e-9)
		return snprintf(out, NUMBER_SIZE, "%.*Lg", digits, value);
	place = magnitude(size);
	decimals = digits > place ? digits - place : 0;
	/* A full value keeps its millionths, as far as a double has them. */
	if (digits >= NUMBER_DIGITS && decimals < 6)
		decimals = place > 9 ? 15 - place : 6;
	for (units = llrint(size * powers[decimals]); decimals && units % 10 == 0; decimals--)
		units /= 10;
	return write_decimal(out, value < 0, units, decimals);
}

struct number number_plain(long double value)
{
	struct number number;

	number_write(number.text, value, NUMBER_DIGITS);
	return number;
}

struct number number_fixed(double value, int decimals)
{
	double units = rint(fabs(value) * powers[decimals]);
	struct number number;

	if (units < 1e15)
		write_decimal(number.text, value < 0 && units, (uint64_t)units, decimals);
	else if (fabs(value) < 1e20)
		snprintf(number.text, NUMBER_SIZE, "%.*f", decimals, value);
	else
		number_write(number.text, value, NUMBER_DIGITS);
	return number;
}

static struct number joined(struct number number, const char *gap, const char *suffix)
{
	char *end = number.text + strlen(number.text), *last = number.text + NUMBER_SIZE - 1;

	end = mempcpy(end, gap, strnlen(gap, last - end));
	*(char *)mempcpy(end, suffix, strnlen(suffix, last - end)) = '\0';
	return number;
}

/* Three significant digits, or the whole integer part. */
static struct number rounded(double value, const char *gap, const char *suffix)
{
	struct number number = { "-" };
	double size = fabs(value);

	if (!isfinite(value))
		return number;
	if (size >= 1e15 || (size && size < 1e-4))
		snprintf(number.text, NUMBER_SIZE, "%.2e", value);
	else
		number = number_fixed(value,
				      size && size < 99.95 ? 3 - magnitude(size * 1.0005) : 0);
	return joined(number, gap, suffix);
}

struct number number_grouped(long double value)
{
	struct number number, plain;
	size_t length, end = 0;

	if (!(fabsl(value) <= UINT64_MAX) || (fabsl(value) < 100 && value != rintl(value)))
		return rounded((double)value, "", "");
	length = number_write(plain.text, rintl(value), NUMBER_DIGITS);
	for (size_t i = 0; i <= length; i++) {
		number.text[end++] = plain.text[i];
		if (i + 1 < length && (length - i) % 3 == 1 && plain.text[i] != '-')
			number.text[end++] = ',';
	}
	return number;
}

static struct number prefixed(double value, double base, const char *const *units, size_t nr)
{
	size_t step = 0;

	for (; step + 1 < nr && fabs(value) >= 999.5; step++)
		value /= base;
	return rounded(value, " ", units[step]);
}

struct number number_human(double value)
{
	static const char *const units[] = { "k", "M", "G", "T", "P", "E" };

	if (!(fabs(value) >= 9999.5))
		return number_grouped(value);
	return prefixed(value / 1e3, 1e3, units, ARRAY_SIZE(units));
}

struct number number_duration(double seconds)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };

	if (seconds == 0)
		return (struct number){ "0 s" };
	return prefixed(seconds * 1e9, 1e3, units, ARRAY_SIZE(units));
}

static struct number number_bytes(double bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };

	return prefixed(bytes, 1024, units, ARRAY_SIZE(units));
}

struct number number_percent(double percent)
{
	return fabs(percent) < 1e6 ? joined(number_fixed(percent, 1), "", "%") :
				     rounded(percent, "", "%");
}

struct number number_in_unit(double value, const char *unit)
{
	static const struct {
		const char *name;
		double seconds;
	} times[] = { { "ns", 1e-9 },	{ "us", 1e-6 }, { "usec", 1e-6 }, { "ms", 1e-3 },
		      { "msec", 1e-3 }, { "s", 1 },	{ "seconds", 1 } };

	if (!unit || !*unit || !isfinite(value))
		return number_human(value);
	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		if (strcmp(unit, times[i].name) == 0)
			return number_duration(value * times[i].seconds);
	if (strcmp(unit, "bytes") == 0)
		return number_bytes(value);
	if (strcmp(unit, "%") == 0)
		return number_percent(value);
	return joined(number_human(value), " ", unit);
}
