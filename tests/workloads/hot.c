/* SPDX-License-Identifier: GPL-2.0-only */
/* A program to profile, whose page faults fall in known functions. Usage: hot MODE [ARGUMENT] */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "pages.h"

void cxx_method(void) __asm__("_ZN6solver4Grid5relaxEid");
void rust_legacy(void) __asm__("_ZN4demo5parse17h0123456789abcdefE");
void rust_v0(void) __asm__("_RNvCs1234_4demo6render");

DISTINCT static void large(void)
{
	TOUCH(600); /* the hottest line */
}

DISTINCT static void small(void)
{
	TOUCH(300);
}

DISTINCT static void namesake(void)
{
	TOUCH(70);
}

DISTINCT static void *outer(void *unused)
{
	large();
	small();
	return unused;
}

DISTINCT void cxx_method(void)
{
	TOUCH(30);
}

DISTINCT void rust_legacy(void)
{
	TOUCH(20);
}

DISTINCT void rust_v0(void)
{
	TOUCH(10);
}

static void use_plugin(const char *path)
{
	void *plugin = dlopen(path, RTLD_NOW);
	void (*touch)(long) = plugin ? (void (*)(long))dlsym(plugin, "plugin_touch") : NULL;

	if (!touch)
		abort();
	touch(100);
	dlclose(plugin);
	namesake();
}

static void spread(void)
{
	pthread_t threads[3];

	if (fork() == 0)
		_exit(outer(NULL) != NULL);
	wait(NULL);
	for (int i = 0; i < 3; i++)
		pthread_create(&threads[i], NULL, outer, NULL);
	for (int i = 0; i < 3; i++)
		pthread_join(threads[i], NULL);
}

/* Generates a function that writes to its argument, and lists it as a JIT would. */
DISTINCT static void generate(void)
{
#ifdef __powerpc64__
	static const uint32_t store[] = { 0x98630000, 0x4e800020 }; /* stb r3,0(r3); blr */
#else
	static const uint8_t store[] = { 0xc6, 0x07, 0x01, 0xc3 }; /* movb $1,(%rdi); ret */
#endif
	char *code = fresh_pages(1), *pages = fresh_pages(200), path[32];
	FILE *map;

	memcpy(code, store, sizeof(store));
	__builtin___clear_cache(code, code + sizeof(store));
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	if (!map || mprotect(code, sizeof(store), PROT_READ | PROT_EXEC) < 0)
		abort();
	fprintf(map, "%lx 40 JS:*<b>,\"x\";y app.js:1\n", (unsigned long)code);
	fclose(map);
	puts(path);
	for (long page = 0; page < 200; page++)
		((void (*)(char *))code)(pages + page * getpagesize());
}

/* A second thread waits for a line on standard input before it works. */
static void *work_later(void *unused)
{
	puts("ready");
	fflush(stdout);
	getchar();
	return outer(unused);
}

DISTINCT static void after_moving(void)
{
	TOUCH(100);
}

static void move_to_cpu_1(void)
{
	cpu_set_t set = { 0 };

	CPU_SET(1, &set);
	if (sched_setaffinity(0, sizeof(set), &set) < 0)
		abort();
	after_moving();
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "plain";
	pthread_t thread;

	if (strcmp(mode, "plain") == 0) {
		outer(NULL);
	} else if (strcmp(mode, "plugin") == 0 && argc > 2) {
		use_plugin(argv[2]);
	} else if (strcmp(mode, "many") == 0) {
		TOUCH(25000);
	} else if (strcmp(mode, "spread") == 0) {
		spread();
	} else if (strcmp(mode, "mangled") == 0) {
		cxx_method();
		rust_legacy();
		rust_v0();
	} else if (strcmp(mode, "jit") == 0) {
		generate();
	} else if (strcmp(mode, "move") == 0) {
		move_to_cpu_1();
	} else if (strcmp(mode, "spin") == 0) {
		while (clock() < CLOCKS_PER_SEC / 8)
			continue;
	} else if (strcmp(mode, "later") == 0) {
		pthread_create(&thread, NULL, work_later, NULL);
		pthread_join(thread, NULL);
	} else {
		return 2;
	}
	return 0;
}
