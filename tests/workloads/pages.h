/* SPDX-License-Identifier: GPL-2.0-only */
/* Work that does not depend on timing: one page fault for each touch of a fresh page. */
#ifndef CPUPERF_TESTS_WORKLOADS_PAGES_H
#define CPUPERF_TESTS_WORKLOADS_PAGES_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Keeps a function whole, under its own name, and free of faults in a sanitizer's memory. */
#if __has_attribute(noipa)
#define DISTINCT __attribute__((noipa, no_sanitize("address", "undefined")))
#else
#define DISTINCT __attribute__((noinline, no_sanitize("address", "undefined")))
#endif

static inline char *fresh_pages(long nr)
{
	size_t size = nr * getpagesize();
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		abort();
	madvise(pages, size, MADV_NOHUGEPAGE);
	return pages;
}

/* A macro, so that the faults belong to the function and the line that use it. */
#define TOUCH(nr) \
	do { \
		char *page = fresh_pages(1); \
		for (long left = (nr); left > 0; left--) { \
			*(volatile char *)page = 1; \
			madvise(page, 1, MADV_DONTNEED); \
		} \
		munmap(page, 1); \
	} while (0)

#endif
