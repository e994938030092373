# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Intervals, repeated runs, delays, limits and control from outside.
# shellcheck source=tests/e2e/measuring.sh
. "$(dirname "$0")/measuring.sh"

# intervals NAME COLUMN: that column of each interval's row.
intervals() { awk -F, -v name="$1" -v column="$2" '$1 ~ /^[0-9]/ && $5 == name { print $column }' out; }

test_intervals_add_up_to_the_whole() {
	run 0 fake zen4 csv -a -I 1 --interval-count 4 -e cycles
	same "$(intervals cycles 6 | xargs)" '400000000 400000000 400000000 400000000'
	same "$(value cycles)" 1600000000
}

test_no_interval_ends_early() {
	run 0 fake zen4 csv -a -I 20 --interval-count 5 -e cycles
	intervals cycles 1 | awk '$1 < NR * 0.02 { exit 1 }'
}

test_idle_interval_is_zero() {
	need_counters
	start_tasks late 1
	await grep -q '^State:.S' "/proc/$tasks/status"
	run 0 csv -p "$tasks" -I 5 --interval-count 2 -e page-faults
	same "$(intervals page-faults 6 | xargs) $(intervals page-faults 10 | xargs)" '0 0 ok ok'
}

test_intervals_are_there_after_a_kill() {
	need_counters
	cpuperf stat -I 5 -e page-faults --format=csv -o out sleep 600 2>err &
	await has_lines out page-faults 3
	kill -KILL $!
	ends 137 $!
}

test_no_interval_is_unreadable_under_fork_churn() {
	need_counters
	run 0 cpuperf stat -I 1 --interval-count 200 -e task-clock,page-faults,minor-faults \
		--format=csv -o counts tasks forks
	same "$(grep -c '^[0-9].*,page-faults,.*,ok$' counts)" 200
}

test_repeats_count_each_run_afresh() {
	run 0 fake zen4 csv -r 3 --warmup 2 --pre 'echo pre >>log' --post 'echo post >>log' -e cycles \
		sh -c 'echo run >>log'
	same "$(value cycles)" 2000000000
	same "$(xargs <log)" "$(printf 'pre run post %.0s' 1 2 3 4 5 | xargs)"
}

test_failed_run_is_named_and_left_out() {
	# shellcheck disable=SC2016 # For the command's shell.
	run 7 fake zen4 csv -r 5 -e cycles sh -c \
		'echo >>runs; [ "$(wc -l <runs)" -lt 3 ] || { echo 9 >.fake/fake/seconds; exit 7; }'
	has err 'Run 3 exited with status 7.*the 2 before'
	same "$(value cycles) $(wc -l <runs)" '2000000000 3'
}

test_interrupted_run_is_left_out() {
	# shellcheck disable=SC2016 # For the command's shell.
	run 143 fake zen4 csv -r 0 -e cycles sh -c \
		'echo >>runs; [ "$(wc -l <runs)" -lt 3 ] || { kill $PPID; exec sleep 600; }'
	has err 'Run 3 was interrupted'
	same "$(value cycles)" 2000000000
}

test_every_run_gets_the_input() {
	printf 'a\nb\nc\n' >lines
	run 0 fake zen4 cpuperf stat -r 3 wc -l <lines
	same "$(xargs <out)" '3 3 3'
	run 0 fake zen4 cpuperf stat -r 2 wc -l < <(cat lines)
	has err 'cannot be rewound'
}

test_failed_hook_or_warm_up_stops_the_measurement() {
	run 125 fake zen4 cpuperf stat --pre 'exit 2' touch ran
	has err '--pre exited with status 2'
	[[ ! -e ran ]]
	run 1 fake zen4 cpuperf stat --warmup 1 false
	has err 'warm-up run 1'
}

test_limits_end_the_command() {
	run 124 fake zen4 csv --timeout 10 -e page-faults sleep 600
	same "$(status page-faults)" ok
	run 0 fake zen4 csv --duration 0.01 sleep 600
	run 0 fake zen4 csv -a --timeout 10
}

test_command_that_ignores_its_time_limit_is_killed() {
	trap '' TERM
	run 124 fake zen4 csv --timeout 10 sleep 600
}

test_run_that_ends_within_the_delay_has_no_counts() {
	run 0 fake zen4 csv -D 600000 -e cycles true
	same "$(value cycles)/$(status cycles)" /not_counted
	has err 'before the delay'
	run 0 fake zen4 csv -D 10 --duration 0.01 -a -e cycles
	same "$(status cycles)" ok
}

test_control_counts_only_what_lies_between() {
	local alone
	need_counters
	open_control
	run 0 csv -e page-faults tasks threads 20
	alone=$(value page-faults)
	run 0 csv -e page-faults -D -1 --control "$control" sh -c '
		tasks threads 40; echo enable >&8; read -r _ <&9
		tasks threads 20; echo disable >&8; read -r _ <&9
		tasks threads 40'
	near "$(value page-faults)" "$alone" $((5 * TASK_PAGES))
	lacks out ',user,[0-9]'
}

test_control_by_descriptors_can_stop() {
	open_control
	fake zen4 csv -a -e cycles --control fd:8,9 >out 2>err &
	order nonsense
	order stop
	ends 0 $!
	same "$(status cycles)" ok
	has err 'control command was ignored'
}

test_options_that_do_not_go_together() {
	local args message
	while IFS='|' read -r args message; do
		# shellcheck disable=SC2086 # Several words.
		run 125 fake zen4 cpuperf stat $args
		has err "$message"
	done <<-'END'
		-I 10 -r 2 true|-I follows one run
		-I 1.5 true|milliseconds
		-r 2|needs a command
		--interval-count 2 true|needs -I
		-D -1 true|needs --control
		--timeout 5 --duration 5 true|only one
		--all-user --all-kernel true|only one
		--control fifo:missing true|mkfifo
		--control fd:99 true|not an open descriptor
		--control ctl true|fifo:CTL
	END
}

run_tests "$@"
