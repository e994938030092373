/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's --control: commands from outside, one a line, each acknowledged once it is carried out. */
#ifndef CPUPERF_COLLECT_CONTROL_H
#define CPUPERF_COLLECT_CONTROL_H

#include <stddef.h>

#include "base/error.h"

enum order { ORDER_NONE, ORDER_ENABLE, ORDER_DISABLE, ORDER_STOP, ORDER_PING, ORDER_UNKNOWN };

struct control {
	int fd, ack_fd; /* -1 for none; `fd` also once its writers have gone */
	char line[64];
	size_t length;
};

/* `spec` is fifo:CTL[,ACK], fd:CTL[,ACK] or NULL. Close it even if this fails. */
int control_open(struct control *control, const char *spec, struct error *err);
void control_close(struct control *control);

/* The next whole command, whose text stays in `line`; ORDER_NONE if none has arrived. */
enum order control_next(struct control *control);
void control_acknowledge(const struct control *control);

#endif
