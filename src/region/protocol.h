/* SPDX-License-Identifier: MIT */
/*
 * What passes between the tool and the library. At its first marker, a thread connects to the
 * abstract socket that REGION_VARIABLE names, and the two exchange `struct region_message`s:
 *
 *   thread: HELLO                           tool: HELLO, with the descriptor of a block
 *   thread: EVENT, with a descriptor, for each event of the block in turn
 *   thread: START                           tool: START, once it has enabled the groups
 *
 * From then on the thread only writes to its block. The connection stays open, so that the tool
 * sees the thread end, however it ends.
 */
#ifndef CPUPERF_REGION_PROTOCOL_H
#define CPUPERF_REGION_PROTOCOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

#define REGION_VERSION 1

/* Its value is the socket's name, which anyone can list, and then a secret: both this long. */
#define REGION_VARIABLE "CPUPERF_REGIONS"
#define REGION_KEY_LENGTH 16

/* For each thread. */
#define REGION_MAX_NODES 4096
#define REGION_MAX_DEPTH 64
#define REGION_MAX_NAME 511

enum region_step { REGION_HELLO, REGION_EVENT, REGION_START };

struct region_message {
	uint32_t version, step;
	int32_t tid;
	char secret[REGION_KEY_LENGTH];
	char thread_name[16];
};

/* Markers that had no effect. */
enum region_fault {
	REGION_UNMATCHED_END,
	REGION_UNENDED, /* a region that its parent's end cut short */
	REGION_TOO_MANY,
	REGION_TOO_DEEP,
	REGION_BAD_NAME,
	REGION_NR_FAULTS
};

struct region_faults {
	uint64_t times;
	char first_name[64];
};

/*
 * A snapshot is an array of words: the time in nanoseconds, then each group as read() gives it,
 * which is these words and a count for each member.
 */
enum { REGION_GROUP_SIZE, REGION_GROUP_ENABLED, REGION_GROUP_RUNNING, REGION_GROUP_COUNTS };

struct region_event {
	uint64_t attr[32]; /* a struct perf_event_attr of any version, padded with zeros */

	/* The rest is set only in a leader, which its members follow. */
	uint32_t group_size;
	uint8_t use_rdpmc; /* the registers hold plain counts */
	uint8_t core_type; /* on a hybrid CPU, from 1; else 0 */
	uint8_t is_clock; /* it runs whenever the thread is on that core type */
	uint8_t is_task_clock; /* it counts only that, which is any group's enabled time */
};

/* The events follow it, and the nodes follow those. */
struct region_block {
	/* The tool writes these. */
	uint64_t size;
	uint32_t nr_events, nr_words;
	_Atomic uint32_t abandoned; /* the connection has ended, and nobody reads this block */

	/* The thread writes these. */
	_Atomic uint32_t nr_nodes;
	uint32_t innermost; /* the node that is open, from 1; or 0 */
	int32_t error; /* the errno that made the thread give up */
	struct region_faults faults[REGION_NR_FAULTS];

	struct region_event events[];
};

/* One name under one parent. */
struct region_node {
	_Atomic uint64_t calls;
	uint32_t parent; /* an earlier node, from 1; or 0 */
	uint32_t padding;
	char name[REGION_MAX_NAME + 1];
	/*
	 * Two snapshots of sums, of which `calls % 2` picks the valid one. The thread fills the
	 * other and then counts the call, so whenever it is killed no call is half added.
	 */
	uint64_t sums[];
};

/* The offset in the block of a node, from 1. */
static inline size_t region_node_offset(uint32_t nr_events, uint32_t nr_words, uint32_t node)
{
	return sizeof(struct region_block) + nr_events * sizeof(struct region_event) +
	       (node - 1) * (sizeof(struct region_node) + 2 * sizeof(uint64_t) * nr_words);
}

/* The address for a value of REGION_VARIABLE; returns its length. */
socklen_t cpuperf_address(struct sockaddr_un *address, const char *key);

/* These return 0 or a negative errno, -EPIPE at the end of the connection. -1 is no descriptor. */
int cpuperf_send(int socket, const struct region_message *message, int fd);
int cpuperf_receive(int socket, struct region_message *message, int *fd);

#endif
