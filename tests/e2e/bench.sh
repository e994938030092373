#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# The example program.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

test_every_mode_runs_in_silence() {
	local mode modes
	modes=$("$BUILD/examples/bench" --help | awk '/^  / { print $1 }')
	same "$(wc -l <<<"$modes")" 10
	for mode in $modes; do
		run 0 "$BUILD/examples/bench" "$mode" 1
		same "$(cat out err)" ""
	done
}

test_bad_arguments_get_the_usage() {
	run 2 "$BUILD/examples/bench" frobnicate
	has err '^Usage: bench'
	run 2 "$BUILD/examples/bench" pages -1
	run 2 "$BUILD/examples/bench" pages 3x
}

run_tests "$@"
