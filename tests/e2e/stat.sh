# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# What `stat` and `topdown` count, and how they give way to the kernel.
# shellcheck source=tests/e2e/measuring.sh
. "$(dirname "$0")/measuring.sh"

test_touched_pages_are_faults() {
	local none
	need_counters
	run 0 csv bench pages 0
	none=$(value page-faults)
	run 0 csv bench pages 2000
	# The address layout moves the rest by a few, and a sanitizer shadows each eight pages in one.
	at_least "$(value page-faults)" $((none + 2000 - 60))
	at_least $((none + 2000 + 2000 / 8 + 60)) "$(value page-faults)"
}

# It must stand out from a sanitized cpuperf too.
test_peak_memory_is_the_commands() {
	local big='dd if=/dev/zero of=/dev/null bs=32M count=1'
	run 0 csv -n sh -c "$big; :"
	near "$(value peak_memory)" $((36 << 20)) $((12 << 20))
	run 0 cpuperf compare -r 3 --format=csv -o out.csv "$big" "$big"
	same "$(cell out.csv unit peak_memory '' side:B)" bytes
}

# The kernel carries a peak across exec, and 3,000 events make cpuperf's child larger than `true`.
test_peak_memory_is_never_our_own() {
	local events
	[[ $(getconf PAGESIZE) == 4096 ]] || skip 'the kernel books large pages too coarsely'
	events=$(printf 'duration_time,%.0s' {1..3000})
	run 0 csv -e "${events%,}" true
	[[ ! $(value peak_memory) ]] || at_least $((5 << 19)) "$(value peak_memory)"
}

# The kernel takes the counters off it at its exec, and they read 0.
test_set_user_id_command_gives_no_zeros() {
	need_counters
	cp "$(type -P tasks)" theirs
	chown 1234 theirs || skip 'the file cannot be given away'
	chmod u+s theirs
	! grep -q '^NoNewPrivs:.1' /proc/self/status || skip 'privileges cannot be gained here'
	[[ $(findmnt -no OPTIONS -T . || echo nosuid) != *nosuid* ]] || skip 'the mount ignores that bit'
	run 125 cpuperf stat --format=csv -o counts -e page-faults ./theirs children 1
	same "$(cell counts value page-faults),$(cell counts status page-faults)" ,not_permitted
	has err 'gains privileges'
}

test_any_thread_event_is_refused_alone_and_with_its_cause() {
	fake_machine raptorlake
	fake_set paranoid 2
	fake_refuse cpu_core 0x20003c 13
	run 0 fake raptorlake csv --core=pcore -e cpu_core/config=0x20003c,name=both/,instructions true
	same "$(status both pcore) $(status instructions pcore)" 'not_permitted ok'
	has err 'paranoid=0'
}

test_format_is_refused_before_the_command_runs() {
	run 125 cpuperf topdown --profile --format=openmetrics touch ran
	run 125 cpuperf stat --format=folded touch ran
	[[ ! -e ran ]]
}

# The workload's own getrusage() is the reference. It differs by the faults around the exec.
test_every_thread_and_child_is_counted() {
	local kind
	need_counters
	for kind in threads children; do
		run 0 cpuperf stat --format=csv -o counts -e page-faults tasks $kind 40
		at_least "$(<out)" $((40 * TASK_PAGES))
		near "$(cell counts value page-faults)" "$(<out)" $((TASK_PAGES - 1))
	done
}

test_default_set_needs_no_multiplexing() {
	local watchdog
	for watchdog in 0 1; do
		fake_machine zen4
		fake_set watchdog $watchdog
		run 0 fake zen4 csv true
		same "$(value cycles) $(value instructions) $(value ipc)" '2000000000 3000000000 1.5'
		lacks out 'scaled|not_counted'
	done
}

test_hybrid_counts_add_up_and_ratios_do_not_mix() {
	run 0 fake raptorlake csv -e cycles,instructions true
	same "$(value cycles pcore) $(value cycles ecore) $(value cycles)" '1500000000 500000000 2000000000'
	same "$(value ipc pcore) $(value ipc ecore) $(status cycles pcore)" '2 1 ok'
}

test_core_keeps_the_command_on_that_type() {
	run 0 fake raptorlake csv --core=ecore -e instructions true
	same "$(value instructions ecore)" 2000000000
	lacks out pcore
	run 125 fake zen4 cpuperf stat --core=ecore true
	has err 'no ecore'
	run 0 fake zen4 csv --core=pcore -e cycles true
	same "$(value cycles)" 2000000000
}

test_each_core_runs_once_on_each() {
	run 0 fake raptorlake csv --core=each -e instructions,page-faults sh -c 'echo >>runs'
	same "$(value instructions pcore) $(value instructions ecore)" '4000000000 2000000000'
	same "$(value page-faults ecore)/$(value instructions)" 1000/
	same "$(wc -l <runs)" 2
}

test_topdown_measures_both_core_types_in_one_run() {
	run 0 fake raptorlake cpuperf topdown --format=csv -o - sh -c 'echo >>runs'
	near "$(value memory_bound pcore)" 30 0.5
	near "$(value backend_bound ecore)" 50 0.5
	same "$(wc -l <runs)" 1
}

test_perfs_topdown_flag_gives_level_one() {
	run 0 fake zen4 csv --topdown true
	near "$(value backend_bound)" 45 0.5
	lacks out backend_bound_memory
	run 0 fake zen4 csv --topdown --td-level 2 true
	near "$(value backend_bound_memory)" 36 0.5
}

test_run_too_short_to_rotate_withholds_and_passes_mend_it() {
	fake_machine zen4
	fake_set brief
	run 0 fake zen4 cpuperf topdown --format=csv -o - true
	has out ',node,[a-z_]+,,.*not_counted'
	lacks out ',node,backend_bound[a-z_]*,0,'
	has err no-multiplex
	run 0 fake zen4 cpuperf topdown --no-multiplex --format=csv -o - true
	lacks out 'not_counted|scaled'
	near "$(value backend_bound_memory)" 36 0.01
}

test_pass_that_ends_otherwise_is_left_out() {
	run 4 fake zen4 csv --no-multiplex -e r1,r2,r4,r5,r6,r7,r8 sh -c '! test -e ran || exit 4; : >ran'
	has err 'Passes from 2 of 2'
	has out ',r[0-9],2000000,'
	has out ',r[0-9],,.*not_counted'
}

SIX=r1,r2,r4,r5,r6,r7

test_watchdog_is_planned_around() {
	fake_machine zen4
	fake_set watchdog
	run 0 fake zen4 csv -e $SIX true
	same "$(grep -c ',count,r[0-9],2000000,' out)" 6
}

test_starved_group_is_regrouped_before_the_only_run() {
	fake_machine zen4
	fake_set hidden 2
	run 0 fake zen4 csv -e $SIX sh -c 'echo >>runs'
	same "$(grep -c ',count,r[0-9],2000000,' out) $(wc -l <runs)" '6 1'
	has err regrouped
}

test_refused_event_leaves_the_others_counted() {
	fake_machine zen4
	fake_refuse cpu 0x4 22
	run 0 fake zen4 csv -e r1,r4,cycles true
	same "$(value r1) $(value cycles) $(value r4)/$(status r4)" '2000000 2000000000 /not_supported'
	has err 'count r4'
	run 125 fake zen4 csv -e r4 true
	has err 'cannot count r4'
}

test_dead_pmu_gives_no_zeros() {
	fake_machine zen4
	fake_set dead
	fake zen4 csv -e cycles,instructions true >out 2>err || true
	has err dead
	lacks out ',cycles,0,.*,ok'
}

test_unprivileged_user_gets_user_mode_and_no_false_zero() {
	fake_machine zen4
	fake_set paranoid 2
	# The shell sleeps in each wait, which the kernel books as a context switch.
	run 0 fake zen4 csv sh -c 'sleep 0.05; sleep 0.05; true'
	has err 'user mode only.*perf_event_paranoid'
	same "$(value cycles)" 1800000000
	at_least "$(value context-switches)" 1
	same "$(value cpu-migrations)/$(status cpu-migrations)" /not_permitted
	run 0 fake zen4 csv -e cycles:k,cycles true
	same "$(status cycles:k)" not_permitted
}

test_context_switches_alone_are_a_result_without_privileges() {
	fake_machine zen4
	fake_set paranoid 2
	run 3 fake zen4 csv -e cs sh -c 'sleep 0.01; exit 3'
	at_least "$(value cs)" 1
	lacks err 'cannot count'
	run 125 fake zen4 csv -e migrations true
}

test_each_refusal_has_its_own_cause() {
	fake_machine zen4
	fake_set paranoid 3
	run 125 fake zen4 csv true
	has err 'paranoid is 3.*sysctl'
	has out ',elapsed,'
	fake_machine zen4
	fake_set filter
	run 125 fake zen4 csv true
	has err 'syscall filter'
}

test_without_a_pmu_stat_still_counts_and_topdown_says_why_first() {
	run 3 fake nopmu csv sh -c 'exit 3'
	same "$(value page-faults) $(status cycles)" '1000 not_supported'
	run 125 fake nopmu cpuperf topdown sh -c 'echo ran >&2'
	head -n 1 err >first
	has first 'no PMU'
	has err elapsed
	run 125 fake nopmu cpuperf stat -e cycles true
}

test_privilege_levels() {
	run 0 fake zen4 csv --all-user -e cycles,cycles:k true
	same "$(value cycles) $(value cycles:k)" '1800000000 200000000'
	run 0 fake zen4 csv --all-kernel -e cycles true
	same "$(value cycles)" 200000000
}

test_no_scale_gives_what_was_counted() {
	run 0 fake zen4 csv --no-scale -e '{r1,r2,r4,r5,r6,r7},{r8,r9,ra,rb,rc,rd}' true
	same "$(value r1) $(cell out running r1)" '1000000 50'
}

test_mistyped_event_runs_nothing() {
	run 125 fake zen4 cpuperf stat -e instrucions touch ran
	has err 'Did you mean instructions'
	[[ ! -e ran ]]
}

test_waiting_time_needs_every_tasks_times() {
	need_counters
	run 0 csv sh -c 'sleep 0.01; true'
	lacks out ',(waiting|blocked),[0-9]'
}

test_system_wide_without_a_command() {
	run 0 fake raptorlake cpuperf topdown --core=pcore --duration 0.01 --format=csv -o -
	has err 'counting system-wide'
	near "$(value backend_bound pcore)" 40 0.5
	lacks out ecore
	fake_set idle
	run 0 fake raptorlake cpuperf topdown --core=pcore --duration 0.01
	has err 'were idle'
	lacks err retiring
	fake_set paranoid 2
	run 125 fake raptorlake cpuperf topdown --core=pcore --duration 0.01
	has err 'perf_event_paranoid=0.*-- COMMAND'
}

run_tests "$@"
