#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# The command line as a whole.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

test_no_command_prints_usage_and_fails() {
	run 125 cpuperf
	has err '^Usage: cpuperf COMMAND'
}

test_unknown_command_is_named() {
	run 125 cpuperf frobnicate
	has err "no command 'frobnicate'"
}

test_help_takes_a_command() {
	run 0 cpuperf help stat
	has out '^Usage: cpuperf stat'
}

test_perf_record_leads_to_profile() {
	run 125 cpuperf record true
	has err 'cpuperf profile'
}

test_failed_output_is_an_error() {
	run 125 sh -c 'cpuperf --version >/dev/full'
	has err 'No space left'
}

run_tests "$@"
