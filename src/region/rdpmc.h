/* SPDX-License-Identifier: MIT */
/* Reading one of the calling thread's events with no system call: see perf_event_open(2). */
#ifndef CPUPERF_REGION_RDPMC_H
#define CPUPERF_REGION_RDPMC_H

#include <linux/perf_event.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(__i386__)
#define HAVE_RDPMC 1
#else
#define HAVE_RDPMC 0
#endif

/* A test, having no PMU, defines these two itself. */
#ifndef read_register
#if HAVE_RDPMC
#define read_register(index) __builtin_ia32_rdpmc((int)(index))
#define read_tsc() __builtin_ia32_rdtsc()
#else
#define read_register(index) 0
#define read_tsc() 0
#endif
#endif

struct rdpmc_reading {
	uint64_t count, enabled_ns, running_ns;
};

#define RDPMC_FIXED (1u << 30)

/* Every core type of a hybrid CPU has six general and three fixed counters, and some no more. */
static inline bool rdpmc_on_every_core(uint32_t counter)
{
	return counter < 6 || counter - RDPMC_FIXED < 3;
}

/*
 * False if it takes read(). That includes an event that is off the PMU: the kernel does not keep
 * its page's times current while the thread is on the other core type (x86_pmu_filter).
 * On a `hybrid` CPU the thread may move just before the instruction, which faults if the counter
 * does not exist there.
 */
static inline bool rdpmc_read(const volatile struct perf_event_mmap_page *page, bool hybrid,
			      struct rdpmc_reading *reading)
{
	uint32_t lock = page->lock, index;
	uint64_t tsc, since_ns;
	unsigned spare_bits, shift;

	atomic_signal_fence(memory_order_seq_cst);
	index = page->index;
	if (!index || !page->cap_user_rdpmc || !page->cap_user_time ||
	    (hybrid && !rdpmc_on_every_core(index - 1)))
		return false;

	spare_bits = 64 - page->pmc_width;
	reading->count =
		page->offset +
		((int64_t)((uint64_t)read_register(index - 1) << spare_bits) >> spare_bits);

	tsc = read_tsc();
	shift = page->time_shift;
	since_ns = page->time_offset + (tsc >> shift) * page->time_mult +
		   (((tsc & ((UINT64_C(1) << shift) - 1)) * page->time_mult) >> shift);
	reading->enabled_ns = page->time_enabled + since_ns;
	reading->running_ns = page->time_running + since_ns;

	atomic_signal_fence(memory_order_seq_cst);
	return page->lock == lock;
}

#endif
