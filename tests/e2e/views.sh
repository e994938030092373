# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# The formats for people: text and HTML.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

# recording COUNTERS SCOPE...: a made-up one, in run.json.
recording() {
	local IFS=,
	printf '{"format":"cpuperf-recording","version":1,"platform":{},"selection":{"mode":"stat"},
		"command":["%s"],"notes":["%s"],"counters":[%s],"measurements":[{"scopes":[%s]}]}\n' \
		"${NAME-x}" "${NAME-x}" "$1" "${*:2}" >run.json
}

test_the_tree_is_sorted_folded_and_ends_with_the_next_step() {
	run 0 fake raptorlake cpuperf topdown -o - --core=pcore true
	has out '^Raptor Cove \(P-core\) \| 100% of CPU time \| 2.00 G cycles \| IPC 2.00$'
	same "$(awk '/^  [a-z_]+ +[0-9.]+% +#/ { print $1, $2 }' out)" \
		$'backend_bound 40.0%\nretiring 30.0%\nfrontend_bound 20.0%\nbad_speculation 10.0%'
	has out '^    memory_bound +30.0% +#{12} < bottleneck$'
	lacks out 'machine_clears|slots'
	tail -n 2 out | grep -q '^Next: cpuperf topdown -l 3'
	run 0 fake raptorlake cpuperf topdown -o - --core=pcore --all-nodes true
	has out '^    machine_clears +2.0%'
}

test_power_shows_cpi_and_share() {
	run 0 fake power9 cpuperf topdown -o - true
	has out '^  run_cpi +2.000 +100.0%$'
	has out '^      lsu_stall_cpi +0.700 +35.0% '
}

test_text_is_ascii_within_80_columns() {
	local machine options
	for machine in raptorlake zen4 power9; do
		for options in 'topdown -l all --all-nodes' 'topdown -a -A -I 1000' 'stat -d -r 2' 'stat -a -A'; do
			# shellcheck disable=SC2086
			fake $machine cpuperf $options -o all --append true 2>/dev/null
		done
	done
	has all bottleneck
	lacks all '^.{81}|[^ -~]| $'
}

test_utf8_follows_the_locale_and_colour_the_terminal() {
	need script
	cp "$SOURCE/examples/zen4.csv" .
	LC_ALL=C.UTF-8 run 0 cpuperf report --cpu zen4 zen4.csv
	has out '█.*◄ bottleneck'
	has out '^Recorded elsewhere'
	lacks out $'\e'
	NO_COLOR='' TERM=xterm run 0 script -qec 'cpuperf report --cpu zen4 zen4.csv' /dev/null
	has out $'\e\\[0;31m < bottleneck'
	NO_COLOR=1 TERM=xterm run 0 script -qec 'cpuperf report --cpu zen4 zen4.csv' /dev/null
	lacks out $'\e'
}

test_an_interval_is_one_stacked_bar() {
	run 0 fake raptorlake cpuperf topdown -a -A -I 1000 -o - true
	has out '^ +[0-9.]+  cpu 0 P #+=+\++x+ +30 +40 +20 +10 +2.00  memory_bound$'
	has out '^ +[0-9.]+  cpu 1 E #+=+\++x+ +25 +50 +20 +5 +1.00  '
}

test_a_files_intervals_end_with_their_sum() {
	printf '%s\n' '1.0,100,,faults,1000,100.00,,' '2.0,1111,,faults,1000,100.00,,' >perf.csv
	run 0 cpuperf report perf.csv
	has out '^ +2.000 +1,111$'
	has out '^ +1,211 +faults$'
	run 0 cpuperf report --format=html perf.csv
	has out '>1,211 <'
	has out '100 to 1,111 a second'
}

test_a_long_timeline_keeps_its_phases() {
	awk 'BEGIN { for (i = 1; i <= 1024; i++) print i ".0," (i > 512 ? 30 : 10) ",,faults,1000,100.00,," }' >perf.csv
	run 0 cpuperf report --format=html perf.csv
	has out '10 to 30 a second'
	has out 'V667H500.0V1000zM500.0 1000V0H'
	same "$(grep -o 'zM' out | wc -l)" 255
}

test_regions_are_nested() {
	recording '{"name":"faults"},{"name":"calls","pmu":"tool","row":1},
		{"name":"duration_time","pmu":"tool","unit":"ns","row":2,"hidden":true}' \
		'{"scope":"","readings":[[0,9000,0,0]]}' \
		'{"scope":"region:a","readings":[[0,4000,0,0],[1,2,0,0],[2,5000000,0,0]]}' \
		'{"scope":"region:a-b","readings":[[0,7,0,0],[1,1,0,0],[2,1000,0,0]]}' \
		'{"scope":"region:a/in","readings":[[0,3000,0,0],[1,20,0,0],[2,2000000,0,0]]}'
	run 0 cpuperf report run.json
	same "$(tail -n 3 out | sed -E 's/([^ ]) +/\1 /g')" \
		$'  a 2 5.00 ms 4,000\n    in 20 2.00 ms 3,000\n  a-b 1 1.00 us 7'
}

test_of_many_ranks_only_the_outliers_are_listed() {
	local scopes=('{"scope":"","readings":[[0,9,0,0]]}') rank
	for rank in {0..39}; do
		scopes+=("{\"scope\":\"rank:$rank\",\"readings\":[[0,5,0,0],[1,$((rank == 17)),0,0]]}")
	done
	recording '{"name":"faults"},{"name":"outlier","pmu":"tool","row":1}' "${scopes[@]}"
	run 0 cpuperf report run.json
	same "$(grep -E 'rank [0-9]' out | tr -s ' ')" '! rank 17 5'
	has out '39 ranks'
	run 0 cpuperf report --all-nodes run.json
	same "$(grep -cE 'rank [0-9]' out)" 40
}

# Twenty calls of 1 to 20 us: the sum is 210, the median 10.5, and the 19th of 20 is 19.
test_dispatches_are_gathered_by_kernel() {
	awk 'BEGIN { print "Index,KernelName,BeginNs,EndNs,HIT[0],HIT[1]"; print "0,small,1000,31000,5,5"
		for (i = 1; i <= 20; i++) print i ",large,1000," 1000 + 1000 * i ",10,30" }' >gpu.csv
	run 0 cpuperf report gpu.csv
	has out '^  large +20 +210 us +87.5% +10.5 us +19.0 us$'
	has out '^ +40 +HIT +1.50x at \[1\] of 2$'
	run 0 cpuperf report --format=html gpu.csv
	has out '>large<.*>20<.*>210 us<.*>10.5 us<.*>19.0 us<'
}

hostile() {
	NAME='\"><img src=x onerror=alert(1)>\u001b[2J'
	recording "{\"name\":\"=$NAME\",\"unit\":\"$NAME\"}" '{"scope":"","readings":[[0,1,0,0]]}' \
		"{\"scope\":\"thread:1\",\"label\":\"$NAME\",\"readings\":[[0,1,0,0]]}" \
		"{\"scope\":\"region:$NAME\",\"readings\":[[0,1,0,0]]}"
}

test_hostile_names_stay_text() {
	hostile
	for format in text csv json html openmetrics; do
		run 0 cpuperf report --format=$format run.json
		has out 'img src'
		lacks out $'\e'
		lacks err $'\e'
	done
	run 0 cpuperf report --format=csv run.json
	has out "^,,,count,\"'=\"\"><img"
	run 0 cpuperf report --format=html run.json
	lacks out '<img|<script|https?:'
}

test_a_browser_sees_only_text() {
	need chromium timeout
	hostile
	cpuperf report --format=html -o page.html run.json
	HOME=$PWD timeout 60 chromium --headless --no-sandbox --disable-gpu --no-first-run \
		--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
		--dump-dom "file://$PWD/page.html" >out 2>err || skip "chromium does not run here"
	has out '<h1>.*&gt;&lt;img src=x'
	lacks out '<img'
}

test_the_page_has_an_icicle_for_each_core_type() {
	run 0 fake raptorlake cpuperf topdown --format=html -o page.html true
	same "$(grep -c 'class="icicle"' page.html)" 2
	has page.html 'marked" style="left:0.00%;width:30.00%;top:2.9em" title="memory_bound 30.0%'
	has page.html '<code>cpuperf profile --node memory_bound'
}

run_tests "$@"
