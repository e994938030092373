/* SPDX-License-Identifier: MIT */
#include "region/protocol.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

union control {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

socklen_t cpuperf_address(struct sockaddr_un *address, const char *key)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return offsetof(struct sockaddr_un, sun_path) + 1 +
	       snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1, "cpuperf-%.*s",
			REGION_KEY_LENGTH, key);
}

int cpuperf_send(int socket, const struct region_message *message, int fd)
{
	struct iovec data = { (void *)message, sizeof(*message) };
	struct msghdr packet = { .msg_iov = &data, .msg_iovlen = 1 };
	union control control = { .bytes = "" };

	if (fd >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof(fd));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
		packet.msg_control = &control;
		packet.msg_controllen = sizeof(control);
	}
	return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

int cpuperf_receive(int socket, struct region_message *message, int *fd)
{
	union control control = { .bytes = "" };
	struct iovec data = { message, sizeof(*message) };
	struct msghdr packet = { .msg_iov = &data,
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = CMSG_LEN(sizeof(*fd)) };
	ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC));

	*fd = -1;
	if (size <= 0)
		return size ? -errno : -EPIPE;
	if (packet.msg_flags & MSG_CTRUNC && !packet.msg_controllen)
		return -EMFILE;
	if (packet.msg_controllen)
		memcpy(fd, CMSG_DATA(&control.header), sizeof(*fd));
	if (size == sizeof(*message) && message->version == REGION_VERSION)
		return 0;
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	return -EPROTO;
}
