/* SPDX-License-Identifier: GPL-2.0-only */
/* The arithmetic of perf_event_open(2), on a made-up page and registers. */
#include <linux/perf_event.h>
#include <stdint.h>

#include "unit.h"

static struct perf_event_mmap_page shared;
static uint64_t registers[8];
static unsigned preemptions;

static uint64_t fake_register(uint32_t index)
{
	shared.lock += 2 * preemptions;
	return registers[index % 8];
}

#define read_register fake_register
#define read_tsc() UINT64_C(0x4000000000000003)
#include "region/rdpmc.h"

/* Half a nanosecond a tick, at a TSC whose product with the multiplier does not fit 64 bits. */
static const struct perf_event_mmap_page running = {
	.index = 3,
	.offset = 1000000,
	.cap_user_rdpmc = 1,
	.cap_user_time = 1,
	.pmc_width = 48,
	.time_enabled = 500,
	.time_running = 300,
	.time_shift = 10,
	.time_mult = 512,
	.time_offset = 40 - UINT64_C(0x2000000000000000),
};

TEST(adds_the_signed_register_and_the_time_since)
{
	struct rdpmc_reading reading;

	shared = running;
	preemptions = 0;
	registers[2] = UINT64_C(0xffffffffff00); /* -256 in 48 bits */
	ck_assert(rdpmc_read(&shared, false, &reading));
	ck_assert_uint_eq(reading.count, 1000000 - 256);
	ck_assert_uint_eq(reading.enabled_ns, 541);
	ck_assert_uint_eq(reading.running_ns, 341);
}

TEST_TIMES(leaves_doubtful_cases_to_the_kernel, 4)
{
	struct rdpmc_reading reading;

	shared = running;
	shared.index = _i == 0 ? 0 : shared.index;
	shared.cap_user_rdpmc = _i != 1;
	shared.cap_user_time = _i != 2;
	preemptions = _i == 3;
	ck_assert(!rdpmc_read(&shared, false, &reading));
}

/* Gracemont has general counters 0-5 and fixed counters 0-2; Golden Cove has 0-7 and 0-3. */
TEST_TIMES(reads_no_counter_that_the_other_core_type_lacks, 4)
{
	static const uint32_t counters[] = { 5, 0x40000002, 6, 0x40000003 };
	struct rdpmc_reading reading;

	shared = running;
	shared.index = counters[_i] + 1;
	preemptions = 0;
	ck_assert(rdpmc_read(&shared, false, &reading));
	ck_assert_int_eq(rdpmc_read(&shared, true, &reading), _i < 2);
}
