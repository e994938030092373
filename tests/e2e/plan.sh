#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf plan, and the trees that its plans give on the fake PMU.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE/tests/fake/fake.sh"

nr_turns() { awk -F, '$3 == "turns" { seen[$1] } END { for (group in seen) n++; print n }' out; }

test_shows_counters_and_encodings() {
	run 0 cpuperf plan --cpu raptorlake --core=pcore -l 1 --format=csv
	has out ',turns,pcore,cpu_core,fixed3,(TOPDOWN.SLOTS|slots),0x400,'
	has out ',gp0,INT_MISC.UOP_DROPPING,0x10ad,0x0,$'
	has out ',clock,pcore,cpu_core,fixed2,'
	lacks out cpu_atom
	run 0 cpuperf plan --cpu zen4 -l 1
	has out '^Zen 4: 1 group'
}

test_watchdog_takes_one_of_six_counters() {
	run 0 cpuperf plan --cpu zen4 -e r1,r2,r4,r5,r6,r7 --format=csv
	same "$(nr_turns)" 1
	run 0 cpuperf plan --cpu zen4 -e r1,r2,r4,r5,r6,r7 --format=csv --watchdog
	same "$(nr_turns)" 2
}

test_json_is_valid() {
	need jq
	run 0 cpuperf plan --cpu power9 -l 1 --format=json
	same "$(jq '[.groups[] | select(.role == "turns")] | length' out)" 4
}

test_perf_command_is_quoted_for_a_shell() {
	run 0 cpuperf plan --cpu zen4 -e cycles:u,page-faults --perf -- ./a 'b c'
	same "$(<out)" "perf stat -e 'page-faults,{cpu/config=0x76/u}' -- ./a 'b c'"
	run 0 cpuperf plan --cpu zen4 --no-multiplex --perf
	same "$(grep -c '^perf stat' out)" 3
}

test_unknown_names_get_the_nearest() {
	run 125 cpuperf plan --cpu raptorlake --node dram_bonud
	has err 'Did you mean dram_bound'
	run 125 cpuperf plan --cpu zen4 -M PipelineL3
	has err 'Did you mean PipelineL[12]'
	run 125 cpuperf plan --cpu zen4 --core=ecore
	has err 'has no ecore'
}

test_node_measures_its_subtree_alone() {
	run 0 fake raptorlake cpuperf topdown --core=pcore --node memory_bound --format=csv -o out true
	near "$(cell out value memory_bound pcore)" 30 0.3
	has out ',node,mem_latency,'
	lacks out ',node,(fetch_latency|divider),'
	lacks out ICACHE
}

test_panel_has_a_figure_for_each_name() {
	run 0 fake zen4 cpuperf stat --preset panel --format=csv -o out true
	same "$(grep -c ',count,.*,\(ok\|scaled\)$' out)" 19
	run 0 fake raptorlake cpuperf stat --preset panel --format=csv -o out true
	same "$(grep -c ',pcore,count,.*,\(ok\|scaled\)$' out)" 31
	same "$(grep -c ',ecore,count,.*,\(ok\|scaled\)$' out)" 26
}

test_vendor_metric_by_name() {
	run 0 fake raptorlake cpuperf stat -M tma_info_thread_cpi --format=csv -o out true
	near "$(cell out value tma_info_thread_cpi pcore)" 0.5 0.0001
}

test_a_users_tree_replaces_the_built_in_one() {
	printf '%s\n' 'node work = instructions / (6 * cycles)' 'node lost = 1 - work' \
		'    about Nothing retired.' >tree.model
	run 0 fake zen4 cpuperf topdown --metrics tree.model -o out true
	has out 'lost +75.0%.*bottleneck'
	has out '^Nothing retired'
	lacks out backend_bound
}

test_a_copy_shows_the_code_that_is_opened() {
	run 0 cpuperf plan --cpu power9 -e PM_RUN_CYC,cycles --format=csv
	has out ',pmc6,cycles,0x600f4,'
}

test_a_hybrids_ratio_takes_its_part_of_the_tasks_counts() {
	run 0 fake raptorlake cpuperf stat --metric 'ghz = cycles / task-clock / 1e6' \
		--metric 'gap = cycles / page-faults' --format=csv -o out true
	near "$(cell out value ghz pcore)" 2 0.0001
	near "$(cell out value ghz ecore)" 2 0.0001
	same "$(cell out status ghz ecore)" ok
	near "$(cell out value gap ecore)" 2000000 1
	same "$(cell out status gap ecore)" approximate
}

test_functions_over_cpus_need_each_cpu() {
	run 0 fake zen4 cpuperf stat -a -A --metric 'all = sum(ipc)' --format=csv -o out true
	near "$(cell out value all)" 3 0.0001
	run 0 fake zen4 cpuperf stat -a --per-core --metric 'all = sum(ipc)' --format=csv -o out true
	near "$(cell out value all)" 3 0.0001
	run 0 fake zen4 cpuperf stat -a --metric 'mean = avr(cycles)' --format=csv -o out true
	same "$(cell out value mean)" ''
	has err 'count with -A'
}

test_a_formula_with_no_count_left_is_not_reported() {
	printf '100,,cycles,9000,100.00\n' >perf.csv
	echo 'aborted = branches / cycles if has_event(branches) else 0' >my.model
	run 0 cpuperf report --cpu zen4 --metrics my.model --format=csv perf.csv
	lacks out aborted
}

test_skylake_with_smt_needs_no_event_of_both_threads() {
	fake_machine zen4
	fake_x86 GenuineIntel 6 94 Skylake arch_perfmon
	fake_file /sys/bus/event_source/devices/cpu/format/any config:21
	fake_file /sys/devices/system/cpu/smt/active 1
	for cpu in 0 1; do
		fake_file /sys/devices/system/cpu/cpu$cpu/topology/thread_siblings_list 0-1
	done
	run 0 fake zen4 cpuperf plan -l 1 -a
	has out ONE_THREAD_ACTIVE
	has out RECOVERY_CYCLES_ANY
	lacks out THREAD_ANY
	run 0 fake zen4 cpuperf topdown -l 1 --all-user --format=csv -o out true
	has out ',count,INT_MISC.RECOVERY_CYCLES,'
	lacks out '_ANY'
}

run_tests "$@"
