# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf report on recordings, tables, perf's files and the user's metrics.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

report() { run 0 cpuperf report --format=csv "$@"; }

# refused REGEX ARGUMENT...
refused() {
	run 125 cpuperf report "${@:2}"
	has err "$1"
}

# Two groups of Zen 4, whose cycles differ: 6 slots a cycle give 25% retiring and 10% frontend.
zen4_groups() {
	cat <<-END
		 Performance counter stats for './a':

		   1,500,000      ex_ret_ops:u                                    # 25.0 %  retiring  (50.00%)
		   1,000,000      ls_not_halted_cyc:u                                                 (50.00%)
		   1,200,000      de_no_dispatch_per_slot.no_ops_from_frontend:u  # 99.9 %  frontend_bound  (50.00%)
		   2,000,000      ls_not_halted_cyc:u                                                 (50.00%)

		   1.000000000 seconds time elapsed
	END
}

test_a_recording_gives_the_results_of_its_run() {
	run 0 fake raptorlake cpuperf topdown --format=csv -o live.csv --save run.json true
	report run.json
	same "$(<out)" "$(<live.csv)"
	report -l 1 --core=ecore - <run.json
	near "$(cell out value retiring ecore)" 25 0.1
	lacks out 'pcore|core_bound'
	report --core=pcore --node memory_bound run.json
	near "$(cell out value memory_bound pcore)" 30 0.5
	lacks out ',node,(fetch_latency|dram_bound),'
}

test_a_table_of_real_counts() {
	report --cpu=raptorlake "$SOURCE/examples/raptor-cove.csv"
	near "$(cell out value retiring pcore)" 56.46 0.05 # 54242342 of 96068316 slots
	near "$(cell out value ipc pcore)" 3.302 0.001
	lacks out 'frequency,[0-9]'
	report "$SOURCE/examples/zen4.csv"
	has err 'give --cpu: the events fit zen5, zen4'
	near "$(cell out value ipc)" 2.090 0.001
	lacks out ',node,'
}

test_a_table_on_a_hybrid_needs_its_core_type() {
	printf 'name,value\ncycles,200\ninstructions,100\n' >t.csv
	report --cpu=alderlake t.csv
	has err 'give --core=pcore or --core=ecore'
	report --cpu=alderlake --core=ecore t.csv
	same "$(cell out value ipc ecore)" 0.5
}

test_each_formula_uses_its_own_group() {
	zen4_groups >perf.txt
	report --cpu=zen4 perf.txt
	near "$(cell out value retiring)" 25 0.001
	near "$(cell out value frontend_bound)" 10 0.001
	same "$(cell out value ls_not_halted_cyc:u)" 1500000
}

test_other_line_ends_and_a_title_change_nothing() {
	zen4_groups >perf.txt
	report --cpu=zen4 perf.txt
	mv out clean
	{
		printf '\357\273\277Last night, 3 runs\r\n'
		awk '{ printf "%s\r\n\r\n", $0 }' perf.txt
	} | report --cpu=zen4
	same "$(<out)" "$(<clean)"
}

test_a_tasks_hybrid_counts_are_not_added_as_they_stand() {
	cat >perf.txt <<-END
		 Performance counter stats for './a':
		   1,000,000      cpu_core/cycles/         (75.00%)
		     800,000      cpu_atom/cycles/         (25.00%)
		   2,000,000      cpu_core/instructions/   (75.00%)
		     400,000      cpu_atom/instructions/   # 0.40  insn per cycle  (25.00%)
	END
	report perf.txt
	same "$(cell out value ipc ecore)" 0.5
	lacks out ',cycles,1800000,'
	refused 'zen4 has one core type' --cpu=zen4 perf.txt
}

test_raw_encodings_are_matched_to_names() {
	printf '%s\n' 'Timestamp;Value;Unit;Event;Run-Time;Enabled;;' \
		'1.000000000;1000;;cpu_atom/event=0x3c,umask=0x0/;9000;100.00;;' \
		'1.000000000;1500;;cpu_atom/event=0xc2,umask=0x0/;9000;100.00;;' >toplev.csv
	report --cpu=alderlake toplev.csv
	has out '^1,,ecore,node,retiring,30,' # of 5 slots a cycle
	awk '{ print toupper($0) }' toplev.csv | report --cpu=alderlake
	has out '^1,,ecore,node,retiring,30,'
}

test_what_perf_itself_prints() {
	need perf
	perf stat -e page-faults true 2>/dev/null || skip "perf cannot count here"
	perf stat -x, -e page-faults -o perf.csv true
	report perf.csv
	has out ",count,page-faults(:u)?,$(awk -F, '/page-faults/ { print $1 }' perf.csv),"
	perf stat -e page-faults -o perf.txt true
	report perf.txt
	has out ",count,page-faults(:u)?,$(awk '/page-faults/ { print $1 }' perf.txt),"
}

test_metrics_inline_and_from_perfs_json() {
	printf 'name,value\ncycles,200\ninstructions,50\n' >t.csv
	cat >m.json <<-END
		[{"MetricName": "share", "MetricExpr": "instructions / cycles", "ScaleUnit": "100%"},
		 {"MetricName": "absent", "MetricExpr": "branches / cycles", "MetricGroup": "g"}]
	END
	report --metrics m.json --metric 'twice = 2 * share' t.csv
	same "$(cell out value share)$(cell out unit share)" 25%
	same "$(cell out value twice)" 0.5
	lacks out absent
	report --metrics m.json -M absent t.csv
	has err 'absent.*branches'
	refused 'NAME=FORMULA' --metric m.json t.csv
	refused 'defines no metric' --metrics /dev/null t.csv
	refused 'no_such' --metric 'a=no_such+1' t.csv
	printf 'metric a = b\nmetric b = a\n' >cycle.model
	refused 'cycle.model:[12]: .*cycle' --metrics cycle.model t.csv
}

test_functions_over_cpus() {
	printf 'CPU%d,%d,,cycles,9000,100.00\n' 0 10 1 30 >perf.csv
	report --metric 'skew=max(cycles,2)/avr(cycles,2)' perf.csv
	same "$(cell out value skew)" 1.5
	same "$(cell out value cycles)" 40
	same "$(cell out value cycles '' cpu:1)" 30
}

test_a_cut_off_stream_gives_its_whole_intervals() {
	printf '%d.000000000,%d,,%s,9000,100.00\n' 1 10 cycles 1 20 instructions 2 10 cycles >perf.csv
	report perf.csv
	has out '^1,,,metric,ipc,2,'
	lacks out '^2,'
	has err 'perf.csv:3: the file is cut off'
}

test_bad_input_keeps_the_old_output() {
	echo old >kept
	printf 'name,value\ncycles,1e99\n' >t.csv
	refused 't.csv:2: .*overflows' -o kept t.csv
	same "$(<kept)" old
	refused 'cannot open missing' missing
	refused 'standard input is empty'
	refused 'zen4' --cpu=zenn4 t.csv
	printf '\377\376n\0a\0' >wide.csv
	refused 'UTF-16' wide.csv
}

test_a_colon_can_be_the_separator() {
	printf '%s\n' 'at 12:00:01' '1000::cycles:u:50000:100.00::' \
		'3000::instructions:u:50000:100.00:3.00:insn per cycle' \
		'7::sched:sched_switch:50000:100.00::' >counts
	report counts
	same "$(cell out value cycles:u)" 1000
	same "$(cell out value sched:sched_switch)" 7
	same "$(cell out value ipc)" 3
}

test_a_saved_comparison_is_explained() {
	run 0 cpuperf compare --save both.json "$SOURCE/examples/zen4.csv" "$SOURCE/examples/zen4.csv"
	refused 'both.json is a comparison' both.json
}

test_a_peak_that_some_runs_lack_has_no_mean() {
	cat >runs.json <<-END
		{"format":"cpuperf-recording","version":1,"runs":2,"platform":{},"selection":{},
		"counters":[{"name":"max_rss","pmu":"tool","unit":"bytes","hidden":true},
		{"name":"duration_time","pmu":"tool","unit":"ns","hidden":true,"row":1}],
		"measurements":[{"run":1,"scopes":[{"scope":"","readings":[[0,4096,0,0],[1,1e9,0,0]]}]},
		{"run":2,"scopes":[{"scope":"","readings":[[1,3e9,0,0]]}]}]}
	END
	report runs.json
	same "$(cell out value elapsed)" 2
	same "$(cell out value peak_memory)" ''
}

test_a_damaged_row_is_never_passed_over() {
	printf '%s\n' '0.28;msec;task-clock:u;281620;n/a' '63;;page-faults:u;281620;100.00;;' >counts
	refused 'counts:1: the row is damaged' counts
	printf '%s\n' '9,,cycles,281620,100.00,,' '7,,ex_ret_ops,2816' '6,,faults,281620,100.00,,' >counts
	refused 'counts:2: the row is damaged' counts
}

test_tabs_change_nothing() {
	printf '%s\t1000\t\tcycles\t25000\t25.00\t\t\n' 0.100000000 0.200000000 >counts
	report counts
	has out '^0.1,,,count,cycles,1000,,[0-9.]*,25,scaled'
	zen4_groups | sed -E 's/  +/\t/g' >counts
	report --cpu=zen4 counts
	same "$(cell out value frontend_bound)" 10
}

test_a_first_interval_that_may_be_cut_off_says_so() {
	printf '1.000000000,CPU0,5,,cycles,5000,100.00,,\n1.000000000,CPU1,7,,cycles,5000,100.00,,' >counts
	report counts
	has err 'counts:2: .*may be cut off'
}

test_metrics_of_an_unknown_cpu_warn_briefly() {
	local i
	for i in {1..9}; do echo "metric m$i = EVENT.N$i / cycles"; done >vendor.model
	printf 'name,value\ncycles,100\n' >counts.csv
	report --metrics vendor.model counts.csv
	same "$(wc -l <err)" 4
	has err 'more metrics .* give --cpu'
}

run_tests "$@"
