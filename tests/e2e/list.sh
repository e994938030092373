#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf list, for CPUs that are not the running one.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_pattern_finds_events_metrics_and_nodes() {
	run 0 cpuperf list --cpu raptorlake dtlb
	has out '^Events of Raptor Cove \(pcore\)$'
	has out '^Events of Gracemont \(ecore\)$'
	has out '^  DTLB_LOAD_MISSES.WALK_COMPLETED +catalog$'
	has out '^  dTLB-load-misses +generic$'
	has out '^Top-down nodes of Raptor Cove'
	has out '^ +dtlb_load +catalog$'
	has out '^Metrics of Raptor Cove'
	lacks out INST_RETIRED
}

test_text_stays_within_80_columns() {
	run 0 cpuperf list --cpu zen4 -v
	has out 'ex_ret_ops'
	lacks out '^.{81}'
}

test_a_node_comes_with_advice_formula_and_events() {
	run 0 cpuperf list --cpu raptorlake --core=pcore TMA_DRAM_BOUND
	has out '^    Causes +[A-Z]'
	has out '^    Try +[A-Z]'
	has out '^    Parent +memory_bound$'
	has out '^    Formula .*MEMORY_ACTIVITY.STALLS_L3_MISS'
	has out '^    Events .*MEMORY_ACTIVITY.STALLS_L3_MISS'
	has out '^    Locate by +MEM_LOAD_RETIRED.L3_MISS$'
	lacks out Gracemont
}

test_any_spelling_of_an_event_is_shown() {
	run 0 cpuperf list --cpu raptorlake --format=csv INST_RETIRED:ANY_P:u
	has out '^kind,core,name,source,status,pmu,encoding,counters,'
	has out '^event,pcore,INST_RETIRED:ANY_P:u,catalog,ok,cpu_core,config=0xc0,gp0;.*gp7;fixed0,'
	has out '^event,ecore,INST_RETIRED:ANY_P:u,catalog,ok,cpu_atom,config=0xc0,gp0;.*gp5;fixed0,'
	run 0 cpuperf list --cpu power9 r1e054
	has out '^  r1e054 +raw$'
	has out 'Counters +pmc1$'
}

test_libpfm4_is_named_as_the_source() {
	[[ $(uname -m) == x86_64 ]] || skip "libpfm4 has Zen's tables only on x86"
	run 0 cpuperf list --cpu zen4 RETIRED_OPS
	has out '^  RETIRED_OPS +libpfm4$'
	has out 'config=0xc1$'
}

test_json_has_the_tree() {
	need jq
	run 0 cpuperf list --cpu zen4 --kind=node --format=json
	same "$(jq -r '.[] | select(.name == "backend_bound_memory") | .parent' out)" backend_bound
	same "$(jq '[.[] | select(.level == "1")] | length' out)" 5
}

test_names_alone() {
	run 0 cpuperf list --cpu raptorlake --kind event --names 'inst_retired.any*' 'cycles'
	same "$(grep -c '^INST_RETIRED.ANY_P$' out)" 1
	has out '^cycles$'
	lacks out ' '
	run 0 cpuperf list --cpus --names 'zen[45]'
	same "$(sort out | xargs)" 'zen4 zen5'
}

test_descriptions_are_the_second_choice() {
	run 0 cpuperf list --cpu zen4 'peak resident'
	has out 'No name matches'
	has out max_rss
}

test_mistakes_get_a_way_out() {
	run 125 cpuperf list --cpu zen4 retirnig
	has err 'Did you mean retiring'
	run 125 cpuperf list --cpu zen44
	has err 'Did you mean zen4'
	run 125 cpuperf list --kind events,nodes,frob
	has err "'frob' is not event, node, metric or group"
	run 125 cpuperf list --format=html
	has err 'text, csv or json'
	run 125 cpuperf list --hpm-catalog ./missing
	has err 'missing'
}

run_tests "$@"
