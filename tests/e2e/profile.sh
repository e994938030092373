# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf profile. Sampling every page fault makes the expected counts exact.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

HOT=$BUILD/tests/workloads/hot
PLUGIN=$BUILD/tests/workloads/plugin.so
FAULTS=(cpuperf profile -e page-faults -o -)

profile_csv() { run 0 "${FAULTS[@]}" --format=csv "$@"; }

# faults SCOPE EXPECTED: a function's code and stack can take a few faults of their own.
faults() { near "$(cell out value page-faults '' "$1")" $(($2 + 2)) 2; }

test_functions_get_their_own_events() {
	profile_csv "$HOT"
	faults function:large 600
	faults function:small 300
	near "$(cell out value share '' function:large)" \
		"$(awk "BEGIN { print 60000 / $(cell out value page-faults) }")" 0.5
	same "$(cell out value lost_samples)" 0
	lacks out '^,(line|stack):'
}

test_a_period_weighs_each_sample() {
	profile_csv -c 10 "$HOT"
	near "$(cell out value page-faults '' function:large)" 600 $((20 * $(nproc --all)))
	same "$(cell out value page-faults)" "$(cell out value samples)0"
}

test_a_clocks_sample_weighs_no_less_than_the_kernels_shortest_period() {
	run 0 cpuperf profile -e cpu-clock -c 100 --format=csv -o - "$HOT"
	near "$(cell out value cpu-clock)" "$(awk "BEGIN { print $(cell out value samples) * 0.01 }")" 0.01
}

test_threads_and_children_are_included() {
	profile_csv sh -c "'$HOT' spread; true"
	near "$(cell out value page-faults '' function:large)" 2410 10
	profile_csv --no-inherit "$HOT" spread
	lacks out function:large
}

test_a_library_that_was_unloaded_keeps_its_names() {
	profile_csv "$HOT" plugin "$PLUGIN"
	faults function:plugin_touch 100
	faults 'function:namesake in plugin.so' 50
	faults 'function:namesake in hot' 70
}

test_cxx_and_rust_names_are_demangled() {
	profile_csv "$HOT" mangled
	has out '^,"function:solver::Grid::relax\(int, double\)",,count,page-faults,3[0-4],'
	faults function:demo::parse 20
	faults function:demo::render 10
}

test_generated_code_is_named_by_its_map_and_stays_text() {
	run 0 cpuperf profile -e page-faults -c 1 -g --save saved.json --format=csv "$HOT" jit
	rm "$(<out)"
	has err '^,"function:JS:\*<b>,""x"";y app.js:1",,count,page-faults,20[0-4],'
	run 0 cpuperf report --format=html saved.json
	has out 'JS:\*&#60;b&#62;'
	lacks out '\*<b>'
	run 0 cpuperf report --format=folded saved.json
	has out '"x":y app.js:1 20[0-4]$'
}

test_lines() {
	local line
	line=$(grep -n 'the hottest line' "$SOURCE/tests/workloads/hot.c")
	profile_csv --lines "$HOT"
	has out "^,line:.*workloads/hot.c:${line%%:*},,count,page-faults,60[0-4],"
}

test_stacks_fold() {
	run 0 "${FAULTS[@]}" -g --format=folded "$HOT"
	has out ';main;outer;large 60[0-4]$'
	has out ';main;outer;small 30[0-4]$'
}

test_text_ends_with_the_finding() {
	run 0 "${FAULTS[@]}" -g --lines "$HOT" spread
	has out '% .* large +hot$'
	has out '% .* hot.c:[0-9]+ +large$'
	has out '% +outer$'
	has out 'The hottest function is large'
	lacks out '.{81}'
}

test_a_recording_gives_the_same_report() {
	profile_csv -g --lines --save saved.json "$HOT"
	mv out live
	run 0 cpuperf report --format=csv saved.json
	cmp live out
}

test_separate_debug_information() {
	need objcopy readelf
	local id
	objcopy --only-keep-debug "$HOT" hot.debug
	objcopy --strip-all "$HOT" stripped
	profile_csv ./stripped
	lacks out function:large
	has out '^,function:\[unknown\] in stripped,'
	has err 'no function name in .*/stripped.*debug symbols'

	objcopy --add-gnu-debuglink=hot.debug stripped linked
	profile_csv --lines ./linked
	faults function:large 600
	has out '^,line:.*hot.c:'

	objcopy --remove-section=.note.gnu.build-id linked by-checksum
	profile_csv ./by-checksum
	faults function:large 600

	id=$(readelf -n stripped | sed -n 's/.*Build ID: //p')
	mkdir -p "debug/.build-id/${id:0:2}"
	mv hot.debug "debug/.build-id/${id:0:2}/${id:2}.debug"
	profile_csv --debug-dir debug ./stripped
	faults function:large 600
}

test_another_builds_debug_information_is_refused() {
	need objcopy
	objcopy --only-keep-debug "$HOT" hot.debug
	objcopy --strip-all --add-gnu-debuglink=hot.debug "$HOT" linked
	objcopy --remove-section=.note.gnu.build-id linked by-checksum
	objcopy --only-keep-debug "$BUILD/examples/bench" hot.debug
	profile_csv ./linked
	has out '^,function:\[unknown\] in linked,,count,page-faults,9'
	profile_csv ./by-checksum
	has out '^,function:\[unknown\] in by-checksum,,count,page-faults,9'
}

# The command given with -p runs once the counters are open, and lets the process go on.
test_a_running_process_whose_file_is_gone() {
	local pid
	cp "$HOT" gone
	mkfifo input output
	./gone later <input >output &
	pid=$!
	exec 3>input 4<output
	read -r _ <&4
	rm gone
	run 0 "${FAULTS[@]}" --format=csv -p $pid -- sh -c 'echo >&3; cat <&4'
	wait $pid
	faults function:large 600
}

test_lost_samples_are_reported() {
	local kept lost
	# shellcheck disable=SC2016
	profile_csv sh -c 'kill -STOP $PPID; "$0" many; kill -CONT $PPID' "$HOT"
	kept=$(cell out value samples) lost=$(cell out value lost_samples)
	((lost > 0)) || skip "the tool was not stopped in time"
	((kept + lost >= 25000)) || fail "$kept kept and $lost lost"
	has err "$lost samples were lost"
}

test_a_program_that_started_on_another_cpu_has_its_names() {
	need taskset
	{ taskset -c 0 true && taskset -c 1 true; } || skip "CPUs 0 and 1 are not both ours"
	cpuperf profile -C 1 true || skip "whole CPUs may not be sampled"
	profile_csv -C 1 taskset -c 0 "$HOT" move
	[[ $(cell out value lost_samples) == 0 ]] || skip "other programs filled the buffer"
	has out '^,function:after_moving,'
}

# The program ends after an eighth of a second of CPU time, long before its first sample is due.
test_time_that_no_sample_saw_is_reported() {
	run 0 cpuperf profile -e cpu-clock -F 1 --format=csv -o - "$HOT" spin
	! grep -q 'user mode only' err || skip "the kernel may not be sampled"
	[[ $(cell out value samples) == 0 ]] || skip "the machine stalled for a second"
	has err 'account for only 0% of the CPU time'
}

test_older_intel_cores_are_precise_only_where_that_gives_samples() {
	local event
	fake_machine raptorlake
	fake_file /sys/bus/event_source/devices/cpu_core/caps/pmu_name skylake
	for event in cycles=3 r20d1=3 r02a6=0 r02a6:pp=2; do
		run 0 fake raptorlake cpuperf profile --core=pcore -e "${event%=*}" true
		same "$(fake_opens | grep -o 'precise=.' | sort -u)" "precise=${event#*=}"
	done
}

test_the_default_is_cycles_or_else_the_clock() {
	run 0 fake nopmu cpuperf profile --format=csv -o - true
	has out '^,,,count,cpu-clock,'
	run 0 fake zen4 cpuperf profile --format=csv -o - true
	has out '^,,,count,cycles,'
}

test_a_node_picks_each_core_types_event_at_the_best_precision() {
	fake_machine raptorlake
	run 0 fake raptorlake cpuperf profile --node dram_bound --format=csv -o - true
	has out '^,,pcore,count,MEM_LOAD_RETIRED.L3_MISS,'
	has out '^,,ecore,count,MEM_LOAD_UOPS_RETIRED.DRAM_HIT,'
	fake_opens >opens
	has opens '^cpu_core 0x20d1 leader ok .* cpu=0 precise=[1-3]'
	has opens '^cpu_atom 0x80d1 leader ok .* cpu=1 precise=[1-3]'
}

test_a_deep_node_has_its_own_event() {
	run 0 fake raptorlake cpuperf profile --core=pcore --node store_fwd_blk true
	fake_opens >opens
	has opens '^cpu_core 0x8203 leader ok'
	lacks err 'this profiles'
}

test_nodes_of_other_cpus() {
	run 0 fake zen4 cpuperf profile --node backend_bound_memory --format=csv -o - true
	has out '^,,,count,ex_no_retire.load_not_complete,'
	run 0 fake power9 cpuperf profile --node lsu_stall_cpi --format=csv -o - true
	has out '^,,,count,PM_CMPLU_STALL_LSU,'
	run 0 fake power9 cpuperf profile --node scalar_stall_cpi true
	has err 'this profiles exec_unit_stall_cpi'
}

test_topdown_then_profiles_the_bottleneck() {
	run 0 fake zen4 cpuperf topdown --profile --format=csv -o result --save both.json sh -c 'echo ran'
	same "$(<out)" $'ran\nran'
	has result ',node,backend_bound_memory,'
	has result ',count,ex_no_retire.load_not_complete,'
	run 0 cpuperf report --format=csv both.json
	cmp result out
}

test_an_unprivileged_user_gets_user_mode() {
	fake_machine zen4
	fake_set paranoid 2
	run 0 fake zen4 cpuperf profile true
	has err 'user mode only'
	fake_set paranoid 3
	run 125 fake zen4 cpuperf profile touch ran
	has err 'cannot sample.*perf_event_paranoid'
	[[ ! -e ran ]] || fail "the command ran"
}

test_a_set_user_id_command_is_refused_with_the_cause() {
	cp "$HOT" theirs
	chown 1234 theirs || skip 'the file cannot be given away'
	chmod u+s theirs
	! grep -q '^NoNewPrivs:.1' /proc/self/status || skip 'privileges cannot be gained here'
	[[ $(findmnt -no OPTIONS -T . || echo nosuid) != *nosuid* ]] || skip 'the mount ignores that bit'
	run 125 cpuperf profile ./theirs
	has err 'gains privileges'
}

test_exit_statuses() {
	run 3 cpuperf profile sh -c 'exit 3'
	run 143 cpuperf profile sh -c 'kill $$'
	run 124 cpuperf profile --timeout 10 sleep 60
	run 0 cpuperf profile --duration 0.01 sleep 60
	echo kept >result
	run 127 cpuperf profile -o result ./missing
	same "$(<result)" kept
}

test_bad_requests() {
	run 125 cpuperf profile
	has err 'a command'
	run 125 cpuperf profile -e page-faults,cpu-clock true
	has err 'one event'
	run 125 cpuperf profile -e duration_time true
	has err 'cannot be sampled'
	run 125 cpuperf profile -e cycles --node retiring true
	run 125 cpuperf profile -F 100 -c 100 true
	run 125 fake zen4 cpuperf profile --node retirng true
	has err 'Did you mean retiring'
	run 125 fake nopmu cpuperf profile --node retiring true
	has err 'cannot sample.*no PMU'
}

run_tests "$@"
