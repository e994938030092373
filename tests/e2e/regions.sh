# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Marked regions, on the real kernel: a page that is touched is a fault.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

MARKED=$BUILD/tests/workloads/marked
STAT=(cpuperf stat --regions --all-user --format=csv -o - -e page-faults)

calls() { same "$(cell out value calls '' "region:$1")" "$2"; }

# faults REGION EXPECTED [SLACK [EVENT]]: code, stacks and sanitizers take a few of their own.
faults() {
	local slack=${3:-20}
	near "$(cell out value "${4:-page-faults}" '' "region:$1")" $(($2 + slack)) "$slack"
}

test_eight_threads_at_once() {
	run 0 "${STAT[@]}" "$MARKED" threads
	calls small 8
	faults small 8000 80
	faults large 24000 80
	lacks out thread:
	lacks err .
}

test_each_thread_on_request() {
	run 0 "${STAT[@]}" --per-thread "$MARKED" threads
	same "$(grep -Ec '^,thread:[0-9]+/region:small,,count,page-faults,10[0-2][0-9],' out)" 8
	faults small 8000 80
}

test_nested_regions_include_their_children() {
	run 0 "${STAT[@]}" "$MARKED" nested
	calls outer 1
	calls outer/inner 3
	calls inner 1
	faults outer 600
	faults outer/inner 600
	faults inner 100
}

test_threads_that_come_and_go_leave_no_descriptors_behind() {
	ulimit -n 64
	run 0 "${STAT[@]}" "$MARKED" churn
	calls task 100
	lacks err .
}

test_threads_beyond_the_soft_limit_on_descriptors() {
	ulimit -Sn 20
	run 0 "${STAT[@]}" "$MARKED" threads
	calls large 8
	lacks err .
}

test_children_and_grandchildren() {
	run 0 "${STAT[@]}" sh -c "'$MARKED' forks; '$MARKED' forks"
	calls parent 2
	calls child 2
	faults child 1000
	lacks err .
}

test_a_crash_loses_no_finished_region() {
	run 137 "${STAT[@]}" "$MARKED" crash
	faults finished 400
	has err "no end: 1, the first being 'unfinished'"
}

test_misuse_is_reported_and_harmless() {
	run 0 "${STAT[@]}" "$MARKED" misuse
	calls good 2
	faults good 200
	has err "matched no begin: 1, the first being 'never begun'"
	has err "no end: 1, the first being 'forgotten'"
	has err 'no name.*: 2,'
	has err 'more than 64 deep: 36,'
	has err 'limit of 4096 names: 971,'
}

test_a_program_that_closes_every_descriptor() {
	run 0 "${STAT[@]}" "$MARKED" close
	faults before 100
	calls after 1
	has err "no end: 1, the first being 'during'"
	lacks err 'matched no begin'
}

test_without_the_option_the_program_sees_nothing() {
	run 0 cpuperf stat env
	lacks out CPUPERF_REGIONS
	run 0 cpuperf stat --format=csv "$MARKED" misuse
	lacks err region
	run 0 env CPUPERF_REGIONS=0123456789abcdef0123456789abcdef "$MARKED" threads
}

test_a_program_with_no_markers() {
	run 0 "${STAT[@]}" true
	has err 'marked no region'
}

test_intervals_add_up() {
	run 0 "${STAT[@]}" -I 5 "$MARKED" churn
	same "$(awk -F, '$1 != "" && $2 == "region:task" && $5 == "calls" { n += $6 } END { print n }' out)" 100
}

test_repeated_runs_and_recordings() {
	run 0 "${STAT[@]}" -r 3 --save saved.json "$MARKED" nested
	calls outer/inner 3
	faults outer/inner 600
	run 0 cpuperf report --format=csv saved.json
	faults outer/inner 600
}

# Here the fake's cycles are real page faults. What is counted twice, or not at all, would show.
# The leak checker is off since it works in an unmarked task.
test_a_marked_threads_hardware_groups_serve_its_total() {
	fake_machine zen4
	fake_set real_core
	fake_set real_software
	run 0 fake zen4 "${STAT[@]}" -e cycles --no-scale \
		sh -c "'$BUILD/examples/bench' pages 500; ASAN_OPTIONS=\$ASAN_OPTIONS:detect_leaks=0 exec '$MARKED' nested"
	faults outer 600 20 cycles
	[[ $(cell out status cycles) != not_counted ]] || skip "too much time passed unmarked"
	near "$(cell out value cycles)" "$(cell out value page-faults)" 100
}

test_task_clock_comes_from_another_groups_times() {
	local scope times=()
	fake_machine zen4
	fake_set real_core
	fake_set real_software
	run 0 fake zen4 cpuperf stat --regions --all-user --format=csv -o - -e task-clock,cycles "$MARKED" nested
	same "$(cell out status task-clock '' region:outer)" ok
	for scope in region:outer/inner region:outer ''; do
		times+=("$(cell out value task-clock '' "$scope")")
	done
	awk "BEGIN { exit !(0 < ${times[0]} && ${times[0]} < ${times[1]} && ${times[1]} < ${times[2]}) }" ||
		fail "task-clock does not grow outwards: ${times[*]}"
}

test_groups_that_take_turns_are_scaled_to_one_time() {
	need jq
	fake_machine zen4
	fake_set real_core
	run 0 fake zen4 cpuperf stat --regions --all-user -e r1,r2,r3,r4,r5,r6,r7,r8 --save saved.json "$MARKED" nested
	same "$(jq '[.measurements[] | .. | objects | select(any(.[]; . == "region:outer")) |
		.readings[:8][][2]] | unique | length' saved.json)" 1
}

test_options_that_cannot_work() {
	run 125 cpuperf stat --regions -a true
	has err --regions
	run 125 cpuperf stat --regions -D 10 true
	has err --regions
}

test_c89_uses_the_shared_library_inline_and_by_pointer() {
	need cc
	! grep -q __asan "$BUILD/libcpuperf.a" || skip "the library needs a sanitizer's runtime"
	cat >user.c <<-'END'
		#include <cpuperf.h>
		void (*volatile end)(const char *) = cpuperf_end;
		int main(void) { cpuperf_begin("a"); end("a"); return cpuperf_wanted; }
	END
	cc -std=c89 -pedantic -Wall -Wextra -Werror -I"$SOURCE/src/region" user.c \
		"$BUILD/libcpuperf.so.0" -Wl,-rpath,"$BUILD"
	run 0 ./a.out
	run 1 "${STAT[@]}" ./a.out
	calls a 1
}

test_cxx_builds_with_pkg_config() {
	need g++ pkg-config
	! grep -q __asan "$BUILD/libcpuperf.a" || skip "the library needs a sanitizer's runtime"
	cat >user.cc <<-'END'
		#include <cpuperf.h>
		int main() { cpuperf_region whole("a, \"b\""); cpuperf_begin("c"); cpuperf_end("c"); }
	END
	# shellcheck disable=SC2046
	g++ -Wall -Wextra -Werror user.cc $(PKG_CONFIG_PATH=$BUILD pkg-config --cflags --libs cpuperf)
	run 0 "${STAT[@]}" ./a.out
	has out '^,"region:a, ""b""/c",,count,calls,1,'
}

run_tests "$@"
