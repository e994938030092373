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

run_tests "$@"
