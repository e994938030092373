# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# The measured command: its status, its signals and its surroundings.
# shellcheck source=tests/e2e/measuring.sh
. "$(dirname "$0")/measuring.sh"

test_exit_status_is_the_commands() {
	for _ in {1..20}; do
		run 3 fake zen4 cpuperf stat sh -c 'exit 3'
	done
	run 138 fake zen4 cpuperf stat sh -c 'kill -USR1 $$'
	has err cycles
}

test_path_is_searched_as_a_shell_does() {
	mkdir -p folder/job plain last
	echo 'exit 4' >plain/job
	echo 'exit 5' >last/job
	chmod +x last/job
	PATH=$PWD/folder:$PWD/plain:$PWD/last:$PATH run 5 cpuperf stat -n job
	cd last
	PATH=:$PATH run 5 cpuperf stat -n -r 2 job
}

test_status_survives_an_ignored_sigchld() {
	run 3 fake zen4 bash -c "trap '' CHLD; exec cpuperf stat sh -c 'exit 3'"
}

test_command_that_cannot_start_keeps_the_old_output() {
	echo old >result
	run 127 fake zen4 cpuperf stat -o result -I 1 no-such-program
	has err no-such-program
	run 126 fake zen4 cpuperf stat -o result ./result
	has err 'Permission denied'
	echo '#!/no/such/shell' >my-script
	chmod +x my-script
	run 127 fake zen4 cpuperf stat -o result -r 2 ./my-script
	has err interpreter
	mkdir -m 0 closed
	PATH=$PWD/closed:$PATH run 127 fake zen4 cpuperf stat -o result my-script
	has err 'put ./ before it'
	same "$(<result)" old
}

# Job control, since a shell without it has its background jobs ignore INT.
start_sleeper() {
	rm -f pid result
	set -m
	(fake_enter && exec cpuperf stat --format=csv -o result sh -c "$1") &
	set +m
	await test -s pid
}

test_signals_are_passed_on_and_counts_written() {
	local signal
	fake_machine zen4
	for signal in TERM HUP INT; do
		[[ ! $(trap -p $signal) ]] || continue # We were started with it ignored.
		start_sleeper 'echo $$ >pid; exec sleep 600'
		kill -$signal $!
		ends $((128 + $(kill -l $signal))) $!
		has_ended "$(<pid)"
		same "$(cell result status cycles)" ok
	done
}

test_signal_reaches_what_a_shell_leaves_behind() {
	fake_machine zen4
	start_sleeper 'sleep 600 & echo $! >pid; wait'
	kill -TERM $!
	ends 143 $!
	await has_ended "$(<pid)"
}

test_command_does_not_outlive_a_kill() {
	fake_machine zen4
	start_sleeper 'echo $$ >pid; exec sleep 600'
	kill -KILL $!
	await has_ended "$(<pid)"
}

test_interrupt_ends_a_system_wide_count_normally() {
	fake_machine zen4
	open_control
	(fake_enter && exec cpuperf stat --control "$control" --format=csv -o - >out 2>err) &
	order ping
	kill -INT $!
	ends 0 $!
	has err 'system-wide until Ctrl-C'
	same "$(status cycles)" ok
}

test_daemon_is_reported() {
	run 0 fake zen4 cpuperf stat sh -c 'sleep 600 & echo $! >pid'
	kill "$(<pid)"
	has err 'left processes running'
}

test_daemon_of_a_later_run_is_reported() {
	run 0 fake zen4 cpuperf stat -r 3 sh -c '[ ! -e ran ] || [ -e pid ] || { sleep 600 & echo $! >pid; }; : >ran'
	kill "$(<pid)"
	has err 'left processes running'
}

test_children_from_before_are_no_daemons() {
	run 0 fake zen4 sh -c 'sleep 600 & echo $! >pid; exec cpuperf stat true'
	kill "$(<pid)"
	lacks err 'left processes'
}

test_surroundings_are_unchanged() {
	local look='ls /proc/self/fd; env | grep -v "^_="; ulimit -Sn; grep ^Cpus_allowed: /proc/self/status'
	local signals=(grep -E '^Sig(Blk|Ign)' /proc/self/status)
	need_counters
	ulimit -Sn 200
	trap '' XFSZ
	same "$(cpuperf stat -o result --save saved sh -c "$look")" "$(env sh -c "$look")"
	same "$(cpuperf stat -o result "${signals[@]}")" "$(env "${signals[@]}")"
}

test_more_events_than_the_soft_limit() {
	local events
	need_counters
	[[ $(ulimit -Hn) == unlimited ]] || (($(ulimit -Hn) > 1100)) || skip 'the hard limit is too low'
	events=$(printf 'page-faults,minor-faults,%.0s' {1..500})
	ulimit -Sn 256
	run 0 cpuperf stat -x, -o counts -e "${events%,}" sh -c 'ulimit -n'
	same "$(<out) $(grep -c '^[1-9].*-faults' counts)" '256 1000'
	ulimit -n 256
	run 125 cpuperf stat -e "${events%,}" touch ran
	has err 'limit of 256.*ulimit'
	[[ ! -e ran ]]
}

test_full_disk_is_our_failure() {
	[[ -c /dev/full ]] || skip 'there is no /dev/full'
	run 125 fake zen4 cpuperf stat -o /dev/full true
	has err 'No space left'
}

test_closed_pipe_ends_the_command() {
	{
		fake zen4 csv -I 5 sh -c 'echo $$ >pid; exec sleep 600' 2>err || echo $? >code
	} | await test -s pid
	same "$(<code)" 125
	has err 'Broken pipe'
	has_ended "$(<pid)"
}

run_tests "$@"
