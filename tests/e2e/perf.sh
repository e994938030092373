# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Scripts written for `perf stat`, run with both.
# shellcheck source=tests/e2e/measuring.sh
. "$(dirname "$0")/measuring.sh"

need_perf() {
	need perf
	need_counters "$@"
	perf stat -e page-faults "$@" true &>/dev/null || skip 'perf cannot count here'
}

# both ARGUMENTS...: into the files `ours` and `theirs`, without comments and perf's :u.
both() {
	cpuperf stat -o ours "$@" >/dev/null
	perf stat -o theirs "$@" >/dev/null
	sed -i -e '/^#/d' -e '/^$/d' -e 's/:u\([,";]\)/\1/' ours theirs
}

# same_fields LIST: these fields of `ours` and `theirs` agree, as does the number of all.
same_fields() {
	same "$(cut -d, -f"$1" ours)" "$(cut -d, -f"$1" theirs)"
	same "$(awk -F, '{ print NF }' ours)" "$(awk -F, '{ print NF }' theirs)"
}

test_counts_agree() {
	need_perf
	both -x, -e page-faults,task-clock tasks children 20
	same_fields 2,3,5
	near "$(sed -n '1s/,.*//p' ours)" "$(sed -n '1s/,.*//p' theirs)" $((TASK_PAGES - 1))
}

test_repeats_have_the_same_fields() {
	need_perf
	both -x, -r 2 -e page-faults true
	same_fields 2,3
	has ours '^[0-9]+,,page-faults,[0-9.]+%,'
}

test_splits_have_the_same_fields() {
	need_perf -a
	both -x, -a -A -e page-faults true
	same_fields 1,3,4
	both -x, -a --per-core -e page-faults true
	same_fields 1,2,4,5
	both -x, -a --per-socket -e page-faults true
	same_fields 1,2,4,5
	both -x, -C 0 -I 20 --interval-count 2 -e page-faults
	same_fields 3,4
}

test_whole_cpus_are_utilized_and_times_have_a_runtime() {
	need_counters -C 0
	run 0 cpuperf stat -x, -C 0 -e cpu-clock,duration_time true
	has err ',cpu-clock,[0-9]+,100.00,[0-9.]+,CPUs utilized$'
	has err '^([0-9]+),ns,duration_time,\1,'
}

test_json_has_the_same_keys() {
	need jq
	need_perf
	both -j -e task-clock true
	same "$(jq -c '[keys, .event, .unit]' ours)" "$(jq -c '[keys, .event, .unit]' theirs)"
}

test_append_and_log_fd() {
	run 0 fake zen4 cpuperf stat -x, -e cycles -o counts true
	run 0 fake zen4 cpuperf stat -x, -e cycles -o counts --append true
	run 0 fake zen4 cpuperf stat -x, -e cycles --log-fd 3 true 3>>counts
	same "$(grep -c '^2000000000,,cycles,' counts)" 3
}

test_detail_adds_events() {
	run 0 fake zen4 csv -d true
	has out ',L1-dcache-loads,'
	has out ',cycles,'
}

test_unsupported_flags_are_refused_by_name() {
	local flag
	for flag in --metric-only --per-node --bpf-counters --iostat --filter=x --cputype=atom -T -v; do
		run 125 cpuperf stat $flag touch ran
		has err "^cpuperf: ${flag%=*}: .*not supported"
	done
	run 125 cpuperf stat record touch ran
	has err --save
	[[ ! -e ran ]]
}

test_every_flag_of_perfs_is_known() {
	local flag
	need perf
	for flag in $(perf stat -h 2>&1 | grep -Eo '^ +(-., )?--[a-z-]+' | grep -Eo -- '--.*'); do
		cpuperf stat "$flag" --help --help >out 2>err || true
		lacks err 'has no option'
	done
}

run_tests "$@"
