# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Where output goes: whole files, streams, descriptors, and names for parallel jobs.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

HEADER=time,scope,core,kind,name,value,unit,error,running,status

count() { fake zen4 cpuperf stat -e cycles --format=csv "$@"; }
drafts() { find . -name '.cpuperf-*'; }

test_a_missing_command_keeps_the_old_files() {
	echo old >kept
	echo old >saved
	run 127 count -o kept --save saved ./missing
	has err missing
	same "$(cat kept saved)" $'old\nold'
	same "$(drafts)" ''
}

test_the_workload_sees_the_old_file_and_no_draft() {
	echo old >result
	run 0 count -o result sh -c 'cat result; find . -name ".cpuperf-*"'
	same "$(<out)" old
	same "$(cell result value cycles)" 2000000000
}

test_a_bad_path_is_refused_before_the_workload() {
	run 125 count -o nowhere/file touch ran
	has err 'nowhere/file: No such file'
	run 125 count --save . touch ran
	has err 'Is a directory'
	run 125 count -o same --save ./same touch ran
	run 125 count --log-fd 97 touch ran
	has err 'descriptor 97'
	[[ ! -e ran ]] || fail "the workload ran"
}

test_links_and_modes_are_kept() {
	mkdir folder
	echo old >folder/private
	chmod 600 folder/private
	ln -s private folder/link
	ln -s folder/new dangling
	umask 027
	run 0 count -o folder/link --save dangling true
	[[ -L folder/link && -L dangling ]] || fail "a link was replaced"
	has folder/private "^$HEADER"
	same "$(stat -c %a folder/private folder/new)" $'600\n640'
}

test_a_failed_write_keeps_the_old_file() {
	echo old >result
	fake_machine zen4
	cp "$SOURCE/examples/zen4.csv" .
	(
		ulimit -f 1
		run 125 cpuperf report --cpu zen4 --format=json -o result zen4.csv
		run 125 cpuperf report --cpu zen4 --format=json --append -o result zen4.csv
	)
	has err 'cannot write to result: File too large'
	same "$(<result)" old
	same "$(drafts)" ''
}

test_a_full_device_fails_but_the_recording_is_saved() {
	[[ -c /dev/full ]] || skip "there is no /dev/full"
	run 125 count -o /dev/full --save run.json true
	has err 'No space left'
	run 0 cpuperf report --format=csv run.json
	same "$(cell out value cycles)" 2000000000
}

test_a_closed_pipe_is_an_error_and_no_signal() {
	mkfifo pipe
	exec 5<>pipe
	exec 6>pipe 5<&-
	run 125 count --log-fd 6 true
	has err 'descriptor 6: Broken pipe'
}

test_a_fifo_is_written_in_place() {
	mkfifo pipe
	cat pipe >got &
	run 0 count -o pipe true
	wait
	[[ -p pipe ]] || fail "the pipe was replaced"
	has got "^$HEADER"
}

test_append_and_redirections_lose_nothing() {
	echo first >log
	run 0 count -o log --append true
	[[ -e /dev/stdout ]] || skip "there is no /dev/stdout"
	count -o /dev/stdout true >>log
	same "$(head -n 1 log)" first
	same "$(grep -c ',cycles,2000000000,' log)" 2
}

test_a_report_does_not_replace_its_input() {
	cp "$SOURCE/examples/zen4.csv" .
	run 125 cpuperf report --cpu zen4 -o ./zen4.csv zen4.csv
	cmp zen4.csv "$SOURCE/examples/zen4.csv"
}

# The workload ends only once it has seen an interval in the file.
test_intervals_are_flushed_in_place() {
	run 0 count -I 10 -o live sh -c 'until grep -qs "^0.*,cycles," live; do sleep 0.01; done'
	same "$(grep -c "^$HEADER" live)" 1
}

test_names_expand_for_each_launcher() {
	for variable in OMPI_COMM_WORLD_RANK PMI_RANK SLURM_PROCID; do
		(
			export "$variable=7"
			run 0 count --save "$variable.%h.%r.%%.%z" true
		)
		has "$variable.$(uname -n).7.%.%z" '"rank":7'
	done
	# shellcheck disable=SC2016
	run 0 count --save 'run.%r.%p' sh -c 'echo $PPID'
	lacks "run.0.$(<out)" '"rank"'
	has "run.0.$(<out)" cpuperf-recording
}

test_ranks_of_open_mpi_save_apart_and_merge() {
	need mpirun
	mpirun --version | grep -q 'Open MPI' || skip "this is not Open MPI"
	fake_machine zen4
	# shellcheck disable=SC2016
	run 0 mpirun --allow-run-as-root --oversubscribe --bind-to none -n 3 bash -c '
		. "$SOURCE/tests/fake/fake.sh"
		fake zen4 cpuperf topdown -o /dev/null --save run.%h.%r.json true'
	for rank in 0 1 2; do
		has "run.$(uname -n).$rank.json" "\"rank\":$rank"
	done
	run 0 cpuperf report run.*.json
	has out '^  rank 2 .* 30 +45 +15 +10 +0 .* backend_bound_memory$'
}

test_formats_are_checked() {
	run 125 cpuperf stat --format=cvs true
	has err "no format 'cvs'"
	run 125 cpuperf stat -x, -j true
	run 125 cpuperf stat --format=html --append -o page true
}

run_tests "$@"
