/* SPDX-License-Identifier: MIT */
/* The two markers, and the life of each thread that calls them. */
#define EXPORT __attribute__((visibility("default")))

/* Not inline here, for other languages and for pointers to them. */
#define CPUPERF_MARKER EXPORT
#include "region/cpuperf.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "region/tree.h"

struct thread {
	struct tree tree;
	LIST_ENTRY(thread) others;
};

EXPORT int cpuperf_wanted = true;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char key[2 * REGION_KEY_LENGTH];
static pthread_key_t exit_hook;

/* Held while a thread gains or loses descriptors, so that a forked child can close them all. */
static pthread_mutex_t threads_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, thread) threads = LIST_HEAD_INITIALIZER(threads);

static _Thread_local struct {
	struct thread *thread;
	uint64_t inherited; /* for the tree, once there is one */
	/* Inside a marker, which a signal handler or malloc() may enter again; or given up. */
	volatile bool closed;
} self;

/* Zeroed by writing, so that no first touch is a page fault within a region. */
static void *allocate(size_t size)
{
	void *memory = malloc(size);

	if (memory)
		explicit_bzero(memory, size);
	return memory;
}

static void discard(struct thread *thread, bool forked)
{
	cpuperf_uplink_close(&thread->tree.uplink, forked);
	LIST_REMOVE(thread, others);
	free(thread->tree.snapshots);
	free(thread);
}

static void lock_threads(void)
{
	pthread_mutex_lock(&threads_lock);
}

static void unlock_threads(void)
{
	pthread_mutex_unlock(&threads_lock);
}

/* Runs `change` under the lock, safe from cancellation. */
static int change_threads(int (*change)(void))
{
	int state, rc;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	lock_threads();
	rc = change();
	unlock_threads();
	pthread_setcancelstate(state, NULL);
	return rc;
}

static int detach(void)
{
	if (self.thread)
		discard(self.thread, false);
	self.thread = NULL;
	return 0;
}

static int attach(void)
{
	struct thread *thread = allocate(sizeof(*thread));
	struct tree *tree;
	int rc;

	if (!thread)
		return -ENOMEM;
	LIST_INSERT_HEAD(&threads, thread, others);
	self.thread = thread;
	pthread_setspecific(exit_hook, thread);
	tree = &thread->tree;
	tree->inherited = self.inherited;
	rc = cpuperf_uplink_open(&tree->uplink, key);
	if (rc < 0)
		return rc;
	tree->snapshots =
		allocate(sizeof(uint64_t) * REGION_MAX_DEPTH * tree->uplink.block->nr_words);
	/* A first read, for the page faults of the clock and of the code. */
	return tree->snapshots ? cpuperf_uplink_read(&tree->uplink) : -ENOMEM;
}

static void thread_exits(void *thread)
{
	self.closed = true;
	change_threads(detach);
	self.closed = false;
}

static void bequeath_open_regions(void)
{
	if (self.thread)
		self.inherited = self.thread->tree.inherited + self.thread->tree.depth +
				 self.thread->tree.excess;
}

/* The parent's counters and blocks are not the child's, which attaches at its own first marker. */
static void child_starts(void)
{
	int saved_errno = errno;

	bequeath_open_regions();
	while (!LIST_EMPTY(&threads))
		discard(LIST_FIRST(&threads), true);
	self.thread = NULL;
	unlock_threads();
	errno = saved_errno;
}

static void find_tool(void)
{
	const char *value = secure_getenv(REGION_VARIABLE);

	if (value && strlen(value) == sizeof(key) &&
	    pthread_key_create(&exit_hook, thread_exits) == 0 &&
	    pthread_atfork(lock_threads, unlock_threads, child_starts) == 0)
		memcpy(key, value, sizeof(key));
	else
		__atomic_store_n(&cpuperf_wanted, false, __ATOMIC_RELAXED);
}

/* In a plugin that is unloaded, the threads that end later must not call into it. */
__attribute__((destructor)) static void library_unloads(void)
{
	if (*key)
		pthread_key_delete(exit_hook);
}

typedef int step_function(struct tree *tree, const char *name);

static int attach_and_step(step_function *step, const char *name)
{
	int rc = 0;

	if (!self.thread && pthread_once(&once, find_tool) == 0 && cpuperf_wanted)
		rc = change_threads(attach);
	return self.thread && rc == 0 ? step(&self.thread->tree, name) : rc;
}

EXPORT void cpuperf_mark(const char *name, int begins)
{
	step_function *step = begins ? cpuperf_tree_begin : cpuperf_tree_end;
	int saved_errno = errno, rc;

	if (self.closed)
		return;
	self.closed = true;
	name = name ? name : "";
	rc = attach_and_step(step, name);
	/* As a daemon does, the program closed every descriptor. Only its open regions are lost. */
	if (rc == -EBADF) {
		bequeath_open_regions();
		change_threads(detach);
		rc = attach_and_step(step, name);
	}
	if (rc < 0 && self.thread && self.thread->tree.uplink.block)
		self.thread->tree.uplink.block->error = -rc;
	if (rc < 0)
		change_threads(detach);
	self.closed = rc < 0;
	errno = saved_errno;
}
