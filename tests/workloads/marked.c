/* SPDX-License-Identifier: GPL-2.0-only */
/* A program with regions, used well and badly. Usage: marked MODE */
#include <cpuperf.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "pages.h"

#define NR_THREADS 8

DISTINCT static void touch_in(const char *name, long nr)
{
	cpuperf_begin(name);
	TOUCH(nr);
	cpuperf_end(name);
}

static void *two_regions(void *barrier)
{
	touch_in("small", 1000);
	pthread_barrier_wait(barrier);
	touch_in("large", 3000);
	return NULL;
}

static void threads(void)
{
	pthread_t all[NR_THREADS];
	pthread_barrier_t barrier;

	pthread_barrier_init(&barrier, NULL, NR_THREADS);
	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&all[i], NULL, two_regions, &barrier);
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(all[i], NULL);
}

static void *one_region(void *unused)
{
	touch_in("task", 10);
	return unused;
}

static void churn(void)
{
	pthread_t thread;

	for (int i = 0; i < 100; i++) {
		pthread_create(&thread, NULL, one_region, NULL);
		pthread_join(thread, NULL);
	}
}

static void nested(void)
{
	cpuperf_begin("outer");
	for (int i = 0; i < 3; i++)
		touch_in("inner", 200);
	cpuperf_end("outer");
	touch_in("inner", 100);
}

static void forks(void)
{
	cpuperf_begin("parent");
	if (fork() == 0) {
		touch_in("child", 500);
		cpuperf_end("parent");
		_exit(0);
	}
	wait(NULL);
	cpuperf_end("parent");
}

static void crash(void)
{
	touch_in("finished", 400);
	cpuperf_begin("unfinished");
	raise(SIGKILL);
}

static void misuse(void)
{
	char name[600] = "";

	cpuperf_end("never begun");
	cpuperf_begin("whole");
	cpuperf_begin("forgotten");
	cpuperf_end("whole");
	cpuperf_begin(NULL);
	cpuperf_end(NULL);
	memset(name, 'x', sizeof(name) - 1);
	touch_in(name, 1);
	for (int i = 0; i < 100; i++)
		cpuperf_begin("r");
	for (int i = 0; i < 100; i++)
		cpuperf_end("r");
	touch_in("good", 100);
	for (int i = 0; i < 5000; i++) {
		snprintf(name, sizeof(name), "n%d", i);
		cpuperf_begin(name);
		cpuperf_end(name);
	}
	touch_in("good", 100);
}

/* As a daemon does. The file that it opens next must be left alone. */
static void close_all(void)
{
	int fd;

	touch_in("before", 100);
	cpuperf_begin("during");
	for (fd = 3; fd < 1024; fd++)
		close(fd);
	fd = open("/proc/self/exe", O_RDONLY);
	errno = 0;
	cpuperf_end("during");
	cpuperf_begin("after");
	cpuperf_end("after");
	if (errno || lseek(fd, 0, SEEK_CUR) != 0)
		abort();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} modes[] = { { "threads", threads }, { "churn", churn }, { "nested", nested },
		      { "forks", forks },     { "crash", crash }, { "misuse", misuse },
		      { "close", close_all } };

	for (size_t i = 0; argc > 1 && i < sizeof(modes) / sizeof(*modes); i++) {
		if (strcmp(argv[1], modes[i].name) == 0) {
			modes[i].run();
			return 0;
		}
	}
	return 2;
}
