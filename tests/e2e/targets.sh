# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Running tasks, CPUs and cgroups as targets, and their splits.
# shellcheck source=tests/e2e/measuring.sh
. "$(dirname "$0")/measuring.sh"

# attach OPTIONS...: counts faults from before the tasks are let go until they have ended.
attach() {
	open_control
	csv -e page-faults --control "$control" "$@" >out 2>err &
	order ping
	echo >&7
	ends 0 $!
}

test_process_is_counted_with_its_threads_until_it_ends() {
	need_counters
	start_tasks wait 3
	attach -p "$tasks" --per-thread
	at_least "$(value page-faults)" $((3 * TASK_PAGES))
	same "$(awk -F, -v n="$TASK_PAGES" '$2 ~ /^thread:/ && $5 == "page-faults" && $6 >= n' out | wc -l)" 3
}

test_threads_that_start_later_are_counted() {
	need_counters
	start_tasks late 20
	attach -p "$tasks"
	at_least "$(value page-faults)" $((20 * TASK_PAGES))
}

test_one_thread_alone() {
	local threads
	need_counters
	start_tasks wait 8
	threads=(/proc/"$tasks"/task/*)
	[[ ${threads[0]##*/} != "$tasks" ]] || threads=("${threads[@]:1}")
	attach -t "${threads[0]##*/}"
	near "$(value page-faults)" $((TASK_PAGES * 3 / 2)) $((TASK_PAGES / 2))
}

test_no_inherit_leaves_children_out() {
	need_counters
	run 0 cpuperf stat --format=csv -o counts -i -e page-faults tasks children 40
	near "$(cell counts value page-faults)" 0 $((20 * TASK_PAGES))
	lacks counts ',(user|kernel),[0-9]'
}

test_zombie_counts_as_ended() {
	need_counters
	open_control
	mkfifo gate
	# The sleep never collects its child.
	sh -c 'cat gate & echo $! >pid; exec sleep 600' &
	parent=$!
	trap 'kill "$parent"' EXIT
	await test -s pid
	csv -e page-faults --control "$control" -p "$(<pid)" >out 2>err &
	order ping
	echo >gate
	ends 0 $!
}

test_attaching_to_a_process_that_churns_threads() {
	need_counters
	start_tasks churn
	for _ in 1 2 3 4 5; do
		run 0 csv -p "$tasks" -e task-clock,page-faults,minor-faults true
		same "$(status task-clock) $(status minor-faults)" 'ok ok'
	done
}

test_cpus_and_their_splits() {
	fake_machine zen4 4
	fake_file /sys/devices/system/cpu/cpu1/topology/core_id 0
	fake_file /sys/devices/system/cpu/cpu3/topology/physical_package_id 1
	run 0 fake zen4 csv -a -A -e cycles true
	same "$(value cycles) $(value cycles '' cpu:3)" '800000000 200000000'
	run 0 fake zen4 csv -C 1,3 -A -e cycles true
	same "$(value cycles)/$(value cycles '' cpu:0)" 400000000/
	run 0 fake zen4 csv -a --per-core -e cycles true
	same "$(value cycles '' core:S0-D0-C0) $(value cycles '' core:S1-D0-C3)" '400000000 200000000'
	run 0 fake zen4 csv -a --per-socket -e cycles true
	same "$(value cycles '' socket:S0) $(value cycles '' socket:S1)" '600000000 200000000'
	run 0 fake zen4 csv -a --per-die -e cycles true
	same "$(value cycles '' die:S0-D0)" 600000000
}

test_each_cpu_of_a_hybrid_has_its_own_tree() {
	run 0 fake raptorlake cpuperf topdown -a -A --format=csv -o - true
	near "$(value backend_bound pcore cpu:0)" 40 0.5
	near "$(value backend_bound ecore cpu:1)" 50 0.5
	lacks out 'cpu:0,ecore'
}

test_offline_cpus_are_passed_over() {
	fake_machine zen4 4
	fake_file /sys/devices/system/cpu/online 0,2-3
	run 0 fake zen4 csv -a -e cycles true
	same "$(value cycles)" 600000000
	run 125 fake zen4 cpuperf stat -C 1 true
	has err 'CPU 1 is offline'
}

test_cpu_that_comes_online_is_mentioned() {
	fake_machine zen4 4
	fake_file /sys/devices/system/cpu/online 0-2
	run 0 fake zen4 csv -a sh -c "echo 0-3 >'$fake_root/sys/devices/system/cpu/online'"
	has err 'came online'
	run 0 fake zen4 csv -a true
	lacks err 'came online'
}

test_uncore_counts_once_for_each_package() {
	fake_machine zen4 4
	fake_file /sys/devices/system/cpu/cpu2/topology/physical_package_id 1
	fake_file /sys/devices/system/cpu/cpu3/topology/physical_package_id 1
	fake_pmu box 20 0,2 format/event=config:0-7 events/reads=event=1
	fake_rate box 1 1
	run 0 fake zen4 csv -a --per-socket -e box/reads/ true
	same "$(value box/reads/) $(value box/reads/ '' socket:S1)" '400000000 200000000'
	run 0 fake zen4 csv -C 3 -e box/reads/ true
	same "$(value box/reads/)" 200000000
	run 0 fake zen4 csv --all-user -e box/reads/,cycles true
	same "$(value box/reads/) $(value cycles)" '400000000 1800000000'
}

test_cgroup_counts_only_its_tasks() {
	local root name=cpuperf-test-$BASHPID
	need_counters -a
	root=$(awk '$3 == "cgroup2" { print $2; exit }' /proc/self/mounts)
	[[ $root ]] || skip 'no cgroup2 is mounted'
	mkdir "$root/$name"{,-empty} 2>/dev/null || skip 'cannot make a cgroup'
	# shellcheck disable=SC2064 # The names are local.
	trap "await rmdir $root/$name; rmdir $root/$name-empty" EXIT
	need_counters -G "$name"
	sh -c "echo 0 >$root/$name/cgroup.procs" || skip 'cannot join a cgroup'
	run 0 cpuperf stat --format=csv -o counts -e page-faults -G "$name,$name-empty" \
		sh -c "echo 0 >$root/$name/cgroup.procs; exec tasks threads 4"
	at_least "$(cell counts value page-faults '' "cgroup:$name")" $((4 * TASK_PAGES))
	same "$(cell counts value page-faults '' "cgroup:$name-empty")" 0
}

test_tracepoints_count_exactly() {
	local event=syscalls:sys_enter_write
	cpuperf stat -e $event true &>/dev/null || skip 'tracepoints are not open to us'
	run 0 csv -e $event dd if=/dev/zero of=/dev/null bs=1 count=123 status=none
	same "$(value $event)" 123
}

test_targets_that_cannot_be() {
	local args message
	while IFS='|' read -r args message; do
		# shellcheck disable=SC2086 # Several words.
		run 125 fake zen4 cpuperf stat $args
		has err "$message"
	done <<-'END'
		-p 2147483647|no running process 2147483647
		-t 12x|not a list of thread ids
		-C 3-1|-C: 
		-p 1 -C 0|leave out -C
		-A true|give -a or -C
		--per-thread true|give -p, -t or -a
		-a -A --per-core true|only one way
		-G no/such/group|-G: 
	END
}

run_tests "$@"
