/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Threads and children for the tests of counting. Each task that works takes PAGES page faults.
 *
 *   tasks threads N | children N   N of them work; prints all faults, as getrusage() has them
 *   tasks wait N                   N threads wait; each works once a line arrives on standard input
 *   tasks late N                   the same, but they start only then
 *   tasks churn | forks            starts threads or children that end at once, until killed
 *
 * All but the first two print "ready" when they are.
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGES 256
#define AT_ONCE 4

static pthread_barrier_t start;

static void require(bool condition, const char *what)
{
	if (!condition) {
		perror(what);
		_exit(2);
	}
}

static void *work(void *unused)
{
	size_t size = (size_t)sysconf(_SC_PAGESIZE);
	volatile char *page =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(page != MAP_FAILED, "mmap");
	for (int i = 0; i < PAGES; i++) {
		*page = 1;
		madvise((void *)page, size, MADV_DONTNEED);
	}
	return NULL;
}

static void *wait_and_work(void *unused)
{
	pthread_barrier_wait(&start);
	return work(NULL);
}

static void *rest(void *unused)
{
	return NULL;
}

static void run_threads(long nr, void *(*body)(void *), void (*meanwhile)(void))
{
	pthread_t *threads = calloc(nr + 1, sizeof(*threads));

	require(threads, "calloc");
	for (long i = 0; i < nr; i++)
		require(pthread_create(&threads[i], NULL, body, NULL) == 0, "pthread_create");
	if (meanwhile)
		meanwhile();
	for (long i = 0; i < nr; i++)
		pthread_join(threads[i], NULL);
	free(threads);
}

static void run_child(void *(*body)(void *))
{
	pid_t pid = fork();

	if (pid == 0) {
		body(NULL);
		_exit(0);
	}
	require(pid > 0 && waitpid(pid, NULL, 0) == pid, "fork");
}

static void say_ready(void)
{
	puts("ready");
	fflush(stdout);
}

static void await_line(void)
{
	say_ready();
	getchar();
}

static void release_after_line(void)
{
	await_line();
	pthread_barrier_wait(&start);
}

static void print_faults(void)
{
	struct rusage self, children;

	getrusage(RUSAGE_SELF, &self);
	getrusage(RUSAGE_CHILDREN, &children);
	printf("%ld\n", self.ru_minflt + self.ru_majflt + children.ru_minflt + children.ru_majflt);
	fflush(stdout);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	long nr = argc > 2 ? strtol(argv[2], NULL, 10) : 0;

	if (strcmp(mode, "threads") == 0) {
		run_threads(nr, work, NULL);
		print_faults();
	} else if (strcmp(mode, "children") == 0) {
		while (nr-- > 0)
			run_child(work);
		print_faults();
	} else if (strcmp(mode, "wait") == 0) {
		pthread_barrier_init(&start, NULL, (unsigned)nr + 1);
		run_threads(nr, wait_and_work, release_after_line);
	} else if (strcmp(mode, "late") == 0) {
		await_line();
		run_threads(nr, work, NULL);
	} else if (strcmp(mode, "churn") == 0) {
		for (say_ready();;)
			run_threads(AT_ONCE, rest, NULL);
	} else if (strcmp(mode, "forks") == 0) {
		for (say_ready();;)
			run_child(rest);
	} else {
		_exit(2);
	}
	_exit(0); /* A sanitizer's checks at exit would take faults that were not printed. */
}
