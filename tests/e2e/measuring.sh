# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# What the tests of `stat` and `topdown` share. Source this instead of lib.sh.

# shellcheck source=tests/e2e/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

PATH=$BUILD/tests/workloads:$BUILD/examples:$PATH
# The page faults of each working task of tests/workloads/tasks.c.
export TASK_PAGES=256

# need_counters [OPTIONS...]: skips the test unless the real kernel lets us count so.
# shellcheck disable=SC2120 # The options are optional.
need_counters() {
	cpuperf stat -e page-faults "$@" true &>/dev/null || skip "the kernel does not let us count $*"
}

# await COMMAND...: until it succeeds. The limit is there only to end a failed test.
await() {
	local limit=$((SECONDS + 120))
	until "$@"; do
		((SECONDS < limit)) || fail "waited in vain for: $*"
		sleep 0.02
	done
}

has_ended() { [[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"; }
has_lines() { [[ -f $1 ]] && (($(grep -Ec -- "$2" "$1") >= $3)); }

# ends STATUS PID: waits for that job.
ends() {
	local status=0
	wait "$2" || status=$?
	same $status "$1"
}

# csv ARGUMENTS...: `cpuperf stat` with CSV on standard output.
csv() { cpuperf stat --format=csv -o - "$@"; }

value() { cell out value "$@"; }
status() { cell out status "$@"; }

# at_least VALUE FLOOR
at_least() {
	awk -v a="$1" -v b="$2" 'BEGIN { exit !(a ~ /^[0-9]/ && a + 0 >= b) }' || fail "got '$1', under $2"
}

# start_tasks MODE [N]: runs it as $tasks until the test ends, with descriptor 7 as its input.
start_tasks() {
	mkfifo input
	exec 7<>input
	tasks "$@" <&7 >ready &
	tasks=$!
	trap 'kill "$tasks" 2>/dev/null || true' EXIT
	await test -s ready
}

# open_control: makes $control, a --control channel for `order`.
open_control() {
	mkfifo ctl ack
	exec 8<>ctl 9<>ack
	export control=fifo:ctl,ack
}

# order COMMAND: sends it, and waits until it has been carried out.
order() {
	local answer
	echo "$1" >&8
	read -r -t 120 answer <&9
	same "$answer" ack
}
