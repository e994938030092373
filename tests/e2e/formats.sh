# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# The formats for programs: JSON, perf's layouts and OpenMetrics.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

# round_trip MACHINE ARGUMENT...
round_trip() {
	run 0 fake "$1" cpuperf "$2" --format=csv -o live.csv --save run.json "${@:3}"
	run 0 cpuperf report --format=csv run.json
	diff live.csv out
}

test_a_report_gives_the_same_results() {
	round_trip raptorlake topdown -l 3 true
	round_trip raptorlake stat --preset panel true
	round_trip raptorlake topdown --core=each true
	round_trip power9 topdown -l all true
	round_trip zen4 stat -r 3 --metric 'twice=2*cycles' true
	round_trip zen4 topdown -a -A -I 10 sleep 0.03
}

test_json_has_the_results_for_scripts() {
	need jq
	run 0 fake raptorlake cpuperf topdown --format=json -o run.json true
	near "$(jq '.results[] | select(.core == "ecore" and .name == "retiring").value' run.json)" 25 0.01
	same "$(jq -r '.verdicts[0] | "\(.core) \(.bottleneck) \(.time_share)"' run.json)" 'pcore memory_bound 0.75'
	cpuperf report --format=csv run.json >before
	jq -S . run.json >pretty.json
	cpuperf report --format=csv pretty.json | diff before -
}

test_intervals_are_an_object_a_line() {
	need jq
	run 0 fake zen4 cpuperf stat -a -I 10 --format=json -o run.json sleep 0.03
	same "$(jq -rR 'fromjson.type' run.json | uniq)" $'header\nmeasurement\nend'
	head -c $(($(head -n 2 run.json | wc -c) + 20)) run.json >cut.json
	run 0 cpuperf report cut.json
	has err 'cut.json is cut off at line 3; its 1 whole interval is shown'
	has out '^Whole run'
}

test_a_long_input_becomes_a_stream_that_reads_back() {
	awk 'BEGIN { print "Index,KernelName,BeginNs,EndNs,SQ_WAVES"
		for (i = 0; i < 9000; i++) print i ",k" i % 3 "," 1000 * i "," 1000 * i + 7 "," i }' >gpu.csv
	run 0 cpuperf report --format=csv -o first.csv --save gpu.json gpu.csv
	same "$(wc -l <gpu.json)" 9002
	cpuperf report --format=csv gpu.json | diff first.csv -
}

test_format_1_still_reads() {
	run 0 cpuperf report --format=csv "$SOURCE/tests/data/format-1.json"
	near "$(cell out value memory_bound pcore)" 30 0.5
	near "$(cell out value backend_bound ecore)" 50 0.01
	near "$(cell out value twice pcore)" 6000000000 1
	run 0 cpuperf report --format=csv "$SOURCE/tests/data/format-1.jsonl"
	has out '^0\.[0-9]+,cpu:1,,count,cycles,200000000,'
}

test_notes_come_once_and_before_the_output() {
	fake_machine zen4
	fake_set paranoid 2
	run 0 fake zen4 cpuperf stat -r 2 --format=csv true
	has err '^cpuperf: .*user mode'
	same "$(grep '^cpuperf:' err | sort | uniq -d)" ''
	same "$(sed -n '/^time,/,$p' err | grep -c '^cpuperf:')" 0
}

test_notes_leave_standard_error_parsable() {
	need jq
	run 0 fake nopmu cpuperf stat --format=json true
	jq -r '.messages[]' err | grep -q PMU
	run 0 fake nopmu cpuperf stat -j true
	jq -r '.note // empty' err | grep -q PMU
	run 0 fake nopmu cpuperf stat -x, true
	has err '^# cpuperf: .*PMU'
	same "$(awk -F, '!/^#/ { print NF }' err | sort -u)" 7
}

test_perf_fields() {
	run 0 fake zen4 cpuperf stat -x, -e cycles,instructions,cpu/event=0xc0,umask=0/ true
	same "$(<err)" '2000000000,,cycles,1000000000,100.00,2.000,GHz
3000000000,,instructions,1000000000,100.00,1.500,insn per cycle
3000000000,,"cpu/event=0xc0,umask=0/",1000000000,100.00,,'
	run 0 fake raptorlake cpuperf stat -x ';' -e cycles true
	same "$(cut -d ';' -f 1,3 err)" $'1500000000;cpu_core/cycles/\n500000000;cpu_atom/cycles/'
	run 0 fake nopmu cpuperf stat -x '\t' -e cycles,faults true
	has err $'^<not supported>\t\tcycles\t0\t100.00\t\t$'
}

# Runs of digits become N, and the last two fields go: perf's rates vary in their units.
shape() { sed -E '/^(#|$|cpuperf:)/d; s/, "metric-value.*//; /^\{/!s/(,[^,]*){2}$//; s/[0-9]+/N/g; s/^ +//' "$1" | sort -u; }

test_layouts_match_perfs() {
	need perf
	perf stat -a -e cs true 2>/dev/null || skip "perf cannot count whole CPUs here"
	perf --version | grep -q ' 6\.1\.' || skip "the layouts were taken from perf 6.1"
	for layout in '-x,' -j; do
		for options in '' '-r 2' '-I 1000' '-a -A' '-a --per-core' '-a --per-socket -I 1000'; do
			# shellcheck disable=SC2086
			for tool in perf cpuperf; do
				run 0 $tool stat $layout $options -e task-clock,faults -o $tool.out sleep 0.01
			done
			same "$(shape cpuperf.out)" "$(shape perf.out)"
		done
	done
}

intervals() {
	printf '%s\n' '1.0,CPU0,100,,faults,1000,100.00,,' '1.0,CPU0,<not counted>,,cs,0,0.00,,' \
		'2.0,CPU0,11,,faults,1000,100.00,,' '2.0,CPU0,<not counted>,,cs,0,0.00,,' >perf.csv
}

test_openmetrics_counters_accumulate() {
	intervals
	run 0 cpuperf report --format=openmetrics -o c.prom perf.csv
	has c.prom '^cpuperf_events_total\{name="faults",scope="cpu:0"\} 111$'
	lacks c.prom '^cpuperf_events_total\{name="cs"'
	same "$(grep -c '^# EOF' c.prom)" 1
}

# The workload holds one snapshot open until another has replaced it.
test_openmetrics_is_replaced_each_interval() {
	run 0 fake zen4 cpuperf topdown -a -I 10 --format=openmetrics -o c.prom bash -c '
		until [[ -e c.prom ]]; do sleep 0.01; done
		exec 5<c.prom
		while [[ /proc/self/fd/5 -ef c.prom ]]; do sleep 0.01; done
		cat <&5'
	near "$(sed -n 's/^cpuperf_topdown_ratio{name="backend_bound",level="1"} //p' out)" 0.45 0.001
	same "$(tail -n 1 out)" '# EOF'
}

test_prometheus_accepts_it() {
	need promtool prometheus-node-exporter curl
	mkdir textfile
	run 0 fake raptorlake cpuperf stat -a -A -I 10 -e 'cycles,cycles,cpu_core/event=0xc0,name=a\b/' \
		-M TopdownL1,ipc --format=openmetrics -o textfile/c.prom sleep 0.03
	promtool check metrics <textfile/c.prom
	prometheus-node-exporter --web.listen-address=127.0.0.1:0 --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory=textfile 2>log &
	exporter=$!
	trap 'kill $exporter' EXIT
	until address=$(sed -n 's/.*Listening on.* address=\(127[0-9.:]*[1-9][0-9]*\)$/\1/p' log) && [[ $address ]]; do
		kill -0 $exporter
		sleep 0.05
	done
	run 0 curl -sS --noproxy '*' "http://$address/metrics"
	has out '^node_textfile_scrape_error 0'
	same "$(grep -c '^cpuperf_' out)" "$(grep -c '^cpuperf_' textfile/c.prom)"
}

run_tests "$@"
