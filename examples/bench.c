/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A program to measure. Each mode has one known bottleneck, in a function of its own.
 * It prints nothing unless it fails, so that its output never mixes with a measurement's.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MILLION 1000000UL
#define MAX_AMOUNT 100000000UL
#define CHASE_NODES (1UL << 19) /* of a cache line each: 32 MiB */
#define SIDE 3072UL /* a 36 MiB grid, which malloc always gets from the kernel and hands back */

/* Keeps a function under its own name in a profile. */
#define VISIBLE __attribute__((noinline))

/* Makes the compiler compute a value here, and forget what it knew about it. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

static void *need(void *memory)
{
	if (!memory || memory == MAP_FAILED) {
		perror("bench");
		exit(EXIT_FAILURE);
	}
	return memory;
}

static uint64_t next_random(uint64_t state)
{
	return state * 6364136223846793005ULL + 1442695040888963407ULL;
}

static VISIBLE void independent_sums(unsigned long millions)
{
	uint64_t a = 1, b = 2, c = 3, d = 4;

	for (uint64_t i = 0; i < millions * MILLION; i++) {
		a += i;
		b ^= i;
		c -= i;
		d |= i;
		OPAQUE(a);
		OPAQUE(b);
		OPAQUE(c);
		OPAQUE(d);
	}
}

static VISIBLE void dependent_products(unsigned long millions)
{
	uint64_t value = 3;

	for (uint64_t i = 0; i < millions * MILLION; i++) {
		value *= value;
		OPAQUE(value);
	}
}

static VISIBLE void divisions(unsigned long millions)
{
	uint64_t value = 1;

	for (uint64_t i = 0; i < millions * MILLION; i++) {
		value = ~value / (i | 3);
		OPAQUE(value);
	}
}

static VISIBLE void random_branches(unsigned long millions)
{
	uint64_t state = 1, heads = 0;

	for (uint64_t i = 0; i < millions * MILLION; i++) {
		state = next_random(state);
		if (state >> 63) {
			heads++;
			OPAQUE(heads); /* or this would become a conditional move */
		}
	}
}

static VISIBLE void chase_pointers(unsigned long millions)
{
	struct node {
		struct node *next;
		char rest_of_line[64 - sizeof(void *)];
	} *nodes = need(calloc(CHASE_NODES, sizeof(*nodes))), *at = nodes;

	/* Modulo a power of two, the generator visits every node before it repeats. */
	for (size_t i = 0; i < CHASE_NODES; i++)
		nodes[i].next = &nodes[next_random(i) % CHASE_NODES];
	for (uint64_t i = 0; i < millions * MILLION; i++) {
		at = at->next;
		OPAQUE(at);
	}
	free(nodes);
}

/* The address sanitizer would add faults of its own, on its shadow of the pages. */
static VISIBLE __attribute__((no_sanitize_address)) void touch_pages(unsigned long pages)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (pages + 1) * page;
	char *memory =
		need(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

	madvise(memory, size, MADV_NOHUGEPAGE); /* a huge page would take one fault for many */
	for (size_t i = 0; i < pages; i++)
		((volatile char *)memory)[i * page] = 1;
	munmap(memory, size);
}

static void mixed(unsigned long rounds)
{
	independent_sums(20 * rounds);
	dependent_products(20 * rounds);
	divisions(2 * rounds);
	random_branches(3 * rounds);
}

/* The three versions of cpuperf-tutorial(7): each fills a grid and adds it up, several times. */

static VISIBLE void fill_grid(uint32_t *grid)
{
	for (uint32_t i = 0; i < SIDE * SIDE; i++)
		grid[i] = i;
}

static VISIBLE uint64_t sum_by_columns(const uint32_t *grid)
{
	uint64_t sum = 0;

	for (size_t column = 0; column < SIDE; column++)
		for (size_t row = 0; row < SIDE; row++) {
			sum += grid[row * SIDE + column];
			OPAQUE(sum); /* or the compiler might swap the loops for us */
		}
	return sum;
}

static VISIBLE uint64_t sum_by_rows(const uint32_t *grid)
{
	uint64_t sum = 0;

	for (size_t row = 0; row < SIDE; row++)
		for (size_t column = 0; column < SIDE; column++)
			sum += grid[row * SIDE + column];
	return sum;
}

static void sum_new_grid(unsigned long rounds, uint64_t (*sum)(const uint32_t *grid))
{
	const uint64_t cells = SIDE * SIDE;
	uint32_t *grid = need(malloc(cells * sizeof(*grid)));

	while (rounds--) {
		fill_grid(grid);
		if (sum(grid) != cells * (cells - 1) / 2)
			abort();
	}
	free(grid);
}

static void slow(unsigned long rounds)
{
	while (rounds--)
		sum_new_grid(1, sum_by_columns);
}

static void better(unsigned long rounds)
{
	while (rounds--)
		sum_new_grid(1, sum_by_rows);
}

static void fast(unsigned long rounds)
{
	sum_new_grid(rounds, sum_by_rows);
}

static const struct mode {
	const char *name;
	void (*run)(unsigned long amount);
	unsigned long amount;
	const char *help;
} modes[] = {
	{ "mixed", mixed, 1, "N rounds of the next four" },
	{ "compute", independent_sums, 200, "N million independent sums: retiring" },
	{ "chain", dependent_products, 100, "N million dependent products: core bound" },
	{ "divide", divisions, 20, "N million divisions: core bound" },
	{ "branch", random_branches, 20, "N million coin tosses: bad speculation" },
	{ "memory", chase_pointers, 2, "N million dependent loads in 32 MiB: memory bound" },
	{ "pages", touch_pages, 10000, "touch N new pages, with one fault each" },
	{ "slow", slow, 4, "N times, allocate a grid and sum it by columns" },
	{ "better", better, 4, "the same, by rows" },
	{ "fast", fast, 4, "the same, allocating once" },
	{ NULL },
};

static void print_usage(FILE *out)
{
	fprintf(out, "Usage: bench [MODE [N]]\nThe default is %s. N is from 0 to %lu.\n\n",
		modes->name, MAX_AMOUNT);
	for (const struct mode *mode = modes; mode->name; mode++)
		fprintf(out, "  %-8s %s (N = %lu)\n", mode->name, mode->help, mode->amount);
}

int main(int argc, char **argv)
{
	const struct mode *mode = modes;
	unsigned long amount;
	char *end = "";

	if (argc > 1 && strcmp(argv[1], "--help") == 0) {
		print_usage(stdout);
		return 0;
	}
	while (argc > 1 && mode->name && strcmp(mode->name, argv[1]) != 0)
		mode++;
	amount = argc > 2 ? strtoul(argv[2], &end, 10) : mode->amount;
	if (!mode->name || argc > 3 || *end || (argc > 2 && end == argv[2]) ||
	    amount > MAX_AMOUNT) {
		print_usage(stderr);
		return 2;
	}
	mode->run(amount);
	return 0;
}
