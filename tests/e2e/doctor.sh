#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf doctor, on machines with one thing wrong each.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE/tests/fake/fake.sh"

# examine MACHINE: the text, unwrapped, in `said`; the JSON in `out`.
examine() {
	run 0 fake "$1" cpuperf doctor
	(($(wc -l <out) <= 24)) || fail 'more than one screen'
	lacks out '.{81}'
	tr -s ' \n' ' ' <out >said
	run 0 fake "$1" cpuperf doctor --format=json
}

# finds NAME STATUS [CAUSE]
finds() { has out "\"name\":\"$1\",[^}]*\"status\":\"$2\",[^}]*\"cause\":\"?${3-null}"; }

# The loop is 18 M instructions; a round is 200 M cycles, nine tenths of them in user mode.
count_the_loop_right() { fake_rate "$1" "$2" 0.1; }

test_a_healthy_hybrid() {
	fake_machine raptorlake
	count_the_loop_right cpu_core 0xc0
	count_the_loop_right cpu_atom 0xc0
	examine raptorlake
	has said 'ok counters P-core: a loop of 18000000 instructions counts 18000000 '
	has said 'ok counters E-core: '
	has said 'ok free_counters P-core: 8 of the 8'
	has said 'ok topdown E-core: level 1 sums to 100.0%'
	finds system_wide ok
}

test_power9() {
	fake_machine power9
	count_the_loop_right cpu 0x000fa/0xffff
	examine power9
	finds counters ok
	finds free_counters ok
	finds topdown ok
}

test_no_pmu() {
	examine nopmu
	finds counters no no_pmu
	finds software ok
	has said 'this virtual machine has no PMU.*fix: Turn on'
}

test_paranoid_levels() {
	fake_machine zen4
	fake_set paranoid 1
	examine zen4
	finds kernel_mode ok
	finds system_wide no paranoid
	has said 'perf_event_paranoid=0'
	fake_set paranoid 2
	examine zen4
	finds software ok
	finds kernel_mode no paranoid
	fake_set paranoid 3
	examine zen4
	finds counters no paranoid
	has said "is 3 \(Debian's default\).*perf_event_paranoid=2"
	fake_set paranoid 4
	examine zen4
	has said "is 4 \(Ubuntu's default\)"
}

test_a_syscall_filter_is_not_blamed_on_the_paranoid_level() {
	fake_machine zen4
	fake_set paranoid 3
	fake_set filter
	examine zen4
	finds counters no syscall_filter
	finds software no syscall_filter
	lacks said paranoid
	run 125 fake zen4 cpuperf topdown true
	has err 'syscall filter'
}

test_capabilities_that_do_not_count() {
	fake_machine zen4
	fake_set paranoid 2
	fake_file /proc/self/status $'Name:\troot\nCapEff:\t000001ffffffffff'
	examine zen4
	finds system_wide no paranoid
}

test_a_refusal_that_the_level_does_not_explain() {
	fake_machine zen4
	fake_refuse cpu 0/0 13
	examine zen4
	finds counters no security_policy
}

test_dead_counters() {
	fake_machine zen4
	fake_set dead
	examine zen4
	finds counters no dead_pmu
	lacks said 'topdown'
}

test_wrong_counts() {
	fake_machine zen4
	fake_rate cpu 0xc0 0.103 0x100001ea0 5.4
	examine zen4
	finds counters limited wrong_count
	finds topdown limited wrong_tree
	has said '\(\+3\.00%\).*sums to 145\.0%'
}

test_shared_counters() {
	fake_machine zen4
	fake_set watchdog
	examine zen4
	finds watchdog limited watchdog
	finds free_counters ok
	fake_set hidden 2
	examine zen4
	finds free_counters limited counters_held
	has said '3 of the 6 general counters'
}

test_smt() {
	fake_machine zen4
	fake_file /sys/devices/system/cpu/smt/active 1
	fake_file /sys/devices/system/cpu/cpu0/topology/thread_siblings_list 0-1
	fake_file /sys/devices/system/cpu/cpu0/topology/core_cpus_list 0-1
	examine zen4
	finds smt limited smt
}

test_an_unknown_model() {
	fake_machine zen4
	fake_x86 AuthenticAMD 99 1 'A CPU of the future' ''
	examine zen4
	finds model limited unknown_model
	has said 'AuthenticAMD-99-1'
}

test_json_on_the_real_kernel() {
	need jq
	run 0 cpuperf doctor --format=json -o out.json
	same "$(jq '[.checks[] | (.status == "ok") == (.fix == null)] | all' out.json)" true
	same "$(jq -r .machine.kernel out.json)" "$(uname -r)"
}

run_tests "$@"
