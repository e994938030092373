#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf compare. Verdicts are checked on made-up counts only: real times are too noisy.
# shellcheck disable=SC2016 # the commands under test are for another shell
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE/tests/fake/fake.sh"

# lasting SECONDS: a command that does that much work on the fake PMU.
lasting() { echo "echo $1 >.fake/fake/seconds"; }

# growing SECONDS...: a command that does the next of those amounts on each run.
growing() {
	printf '%s\n' "$@" >"amounts.$1"
	echo "head -n 1 amounts.$1 >.fake/fake/seconds && sed -i 1d amounts.$1"
}

test_finds_more_work_and_gives_it_in_cycles() {
	run 0 fake zen4 cpuperf compare -r 10 --format=csv -o out.csv "$(lasting 1)" "$(lasting 1.05)"
	same "$(head -n 1 out.csv)" time,scope,core,kind,name,value,unit,error,running,status
	near "$(cell out.csv value instructions '' side:A)" 3e9 100
	near "$(cell out.csv value instructions '' difference:B)" 1.5e8 100
	near "$(cell out.csv value instructions '' change:B)" 5 0.001
	near "$(cell out.csv value backend_bound '' difference:B)" 0 0.001
	near "$(cell out.csv value backend_bound_cycles '' difference:B)" 4.5e7 100

	run 0 fake zen4 cpuperf compare -r 10 "$(lasting 1)" "$(lasting 1.05)"
	has err '^  instructions .* \+5\.0% .* higher$'
	has err '^  backend_bound \+45\.0 M cycles, with backend_bound_memory \+36\.0 M cycles$'
	lacks err '.{81}'
	same "$(cat out)" ''
}

test_gates_trip_only_past_their_limit() {
	local gate status
	while read -r status gate; do
		run "$status" fake zen4 cpuperf compare -r 5 --fail-if "$gate" "$(lasting 1)" "$(lasting 1.05)"
	done <<-'EOF'
		1 instructions > +2%
		1 INSTRUCTIONS>=2 %
		1 page_faults > +40
		1 backend_bound_cycles > 2%
		0 instructions > +6%
		0 instructions < -2%
		0 tma_backend_bound > +1pp
	EOF
	run 1 fake zen4 cpuperf compare -r 5 --fail-if 'cycles < -2%' --fail-if 'ipc > +9%' \
		"$(lasting 1.1)" "$(lasting 1)"
	has err "^Gate 'cycles < -2%' FAILED: B has -9\.1%"
	has err "^Gate 'ipc > \+9%' passed"
}

test_a_gate_ignores_a_change_within_the_noise() {
	run 0 fake zen4 cpuperf compare -r 4 --warmup 0 -e instructions --fail-if 'instructions > +2%' \
		"$(lasting 1)" "$(growing 0.7 1.5 0.9 1.3)"
	has err '^  instructions .* \+10\.0% .* unclear$'
	has err 'passed, since the change is not significant'
}

test_a_gate_that_cannot_be_checked_is_an_error() {
	run 125 fake nopmu cpuperf compare -r 3 --fail-if 'instructions > +2%' true true
	has err 'instructions was not counted'
	run 125 fake nopmu cpuperf compare -r 3 --fail-if 'backend_bound > +2%' true true
	run 125 fake zen4 cpuperf compare -r 3 --fail-if 'instructons > +2%' true true
	has err 'Did you mean instructions'
	run 125 fake zen4 cpuperf compare -r 1 --fail-if 'instructions > +2%' true true
	has err 'a single run cannot show'
	fake_set dead
	run 125 fake zen4 cpuperf compare -r 3 --fail-if 'instructions > +2%' true true
	has err 'instructions was not counted'
}

test_refuses_bad_gates_before_running() {
	local gate
	for gate in '' instructions '> 2%' 'ipc > x' 'ipc > -2%' 'ipc < 2%' 'cycles > 1000' \
		'ipc > 2,5%' 'ipc > nan%' 'ipc > +2% or more'; do
		run 125 cpuperf compare --fail-if "$gate" 'touch ran' true
		has err "write it like 'instructions > \+2%'"
	done
	[[ ! -e ran ]]
}

test_runs_each_once_a_round() {
	run 0 fake nopmu cpuperf compare -r 30 --warmup 2 --pre 'printf - >>log' 'printf a >>log' 'printf b >>log'
	has log '^(-a-b|-b-a){32}$'
	has log '^(....)+-b-a'
	has log '^(....){2,}-a-b'
}

test_commands_see_nothing_of_ours() {
	local look='ls /proc/self/fd; grep "^Sig[BI]" /proc/self/status; ulimit -n'
	run 0 fake nopmu sh -c "$look"
	cat out out out out >expected
	run 0 fake nopmu cpuperf compare -r 1 --show-output "$look" "$look"
	cmp out expected
}

test_stops_at_the_budget_but_not_before_five_rounds() {
	run 0 fake nopmu cpuperf compare --duration 0.000001 true true
	has err '^B  true .*5 runs$'
}

test_passes_words_without_a_shell() {
	run 0 fake nopmu cpuperf compare -r 1 --warmup 0 --show-output "printf '[%s]' 'a b' c\\ d" true
	same "$(cat out)" '[a b][c d]'
	run 0 fake nopmu cpuperf compare -r 1 --warmup 0 --show-output 'X=1 sh -c "echo \$X"' 'echo 1 | cat'
	same "$(cat out)" $'1\n1'
}

test_names_a_failed_run_and_keeps_the_others() {
	run 3 fake zen4 cpuperf compare -r 9 --warmup 0 true 'echo >>n; test "$(wc -l <n)" -lt 4 || exit 3'
	has err "run 4 of 'echo >>n.*' failed: it exited with status 3.*of the 3 finished rounds"
	has err '^A  true .*3 runs$'
	run 0 fake zen4 cpuperf compare -r 2 --ignore-failure true false

	echo old >kept
	run 127 fake zen4 cpuperf compare -o kept true ./missing
	has err "'./missing'"
	same "$(cat kept)" old
	run 5 fake zen4 cpuperf compare --pre 'exit 5' true true
	has err "--pre 'exit 5' failed"
}

test_an_interrupt_keeps_the_finished_rounds() {
	run 130 fake zen4 cpuperf compare -r 9 --warmup 0 --format=json -o out.json true \
		'echo >>n; test "$(wc -l <n)" -lt 3 || kill -INT $PPID'
	has err 'interrupted by SIGINT; the results are of the 2 finished rounds'
	has out.json '"label":"true",.*"runs":2'
}

test_core_types_side_by_side() {
	run 0 fake raptorlake cpuperf compare -r 3 --core=each --format=csv -o out.csv true
	near "$(cell out.csv value ipc pcore side:A)" 2 0.001
	near "$(cell out.csv value ipc ecore side:B)" 1 0.001
	near "$(cell out.csv value backend_bound ecore difference:B)" 10 0.001

	run 0 fake raptorlake cpuperf topdown --core=each --save each.json true
	run 0 cpuperf compare --core=each each.json
	has out '^  backend_bound +40\.0% +50\.0% +\+10\.0pp$'
	run 125 fake zen4 cpuperf compare --core=each true
	has err 'no ecore'
}

test_rounding_is_no_change_in_a_node() {
	run 0 fake raptorlake cpuperf compare -r 6 "$(lasting 1)" "$(lasting 1.2)"
	same "$(grep -cE '^  bad_speculation .* same$' err)" 2
}

test_an_unpinned_hybrid_keeps_its_core_types_apart() {
	run 1 fake raptorlake cpuperf compare -r 5 --format=csv -o out.csv \
		--fail-if 'ecore:cycles > +50%' "$(lasting 1)" "$(lasting 2)"
	near "$(cell out.csv value instructions '' difference:B)" 3.5e9 100
	near "$(cell out.csv value instructions ecore difference:B)" 5e8 100
	near "$(cell out.csv value ipc pcore change:B)" 0 0.001
}

# In billions: means of 6 and 15, variances of 9 each, so a mean is good to 4.303 sqrt(3).
test_recordings_of_several_runs() {
	run 0 fake zen4 cpuperf stat -e instructions -r 3 --save a.json sh -c "$(growing 1 2 3)"
	run 0 fake zen4 cpuperf stat -e instructions -r 3 --save b.json sh -c "$(growing 4 5 6)"
	run 0 cpuperf report --format=csv a.json
	near "$(cell out value instructions)" 6e9 1
	near "$(cell out error instructions)" 7.452e9 1e6
	run 0 cpuperf compare --format=csv a.json b.json
	near "$(cell out value instructions '' difference:B)" 9e9 1
	near "$(cell out error instructions '' side:A)" 7.452e9 1e6
	run 0 cpuperf compare a.json b.json
	has out 'not interleaved'
	run 125 cpuperf compare -o a.json a.json b.json
	has err 'a.json is being compared'
}

test_single_runs_have_no_interval() {
	local examples=$SOURCE/examples
	run 0 cpuperf compare --cpu raptorlake,raptorlake,zen4 --core pcore,ecore,pcore \
		"$examples"/{raptor-cove,gracemont,zen4}.csv
	has out 'A single run gives no interval'
	has out '^  ipc +3\.30 +1\.78 +-46\.1% +2\.09 +-36\.7%$'
	lacks out 'higher|lower|.{81}'
}

test_refuses_what_it_cannot_compare() {
	echo cycles,5 >a.csv
	run 125 cpuperf compare true
	has err 'second command'
	run 125 cpuperf compare a.csv true
	has err 'give only one kind'
	run 125 cpuperf compare a.csv b.csv
	has err 'b.csv.*No such file'
	run 125 cpuperf compare -r 3 a.csv a.csv
	run 125 cpuperf compare --core pcore,ecore true true true
	run 125 cpuperf compare --format=openmetrics true true
	run 125 fake nopmu cpuperf compare -e cycles true true
	has err 'no PMU'
	run 125 cpuperf compare -o /dev/full a.csv a.csv
}

test_names_stay_text() {
	local name=': "<img src=x> | *b* [c](d) @e"'
	run 0 fake zen4 cpuperf compare -r 3 --format=markdown -o out.md "$name" true
	grep -qF '\<img src=x\> \| \*b\* \[c\](d) @&#8203;e' out.md
	has out.md '^\| elapsed( \| [^|]+){5} \|$'
	run 0 fake zen4 cpuperf compare -r 3 --format=html -o out.html "$name" true
	lacks out.html '<img'
	has out.html '<i style="left:'
}

test_json_has_every_run() {
	need jq
	run 1 fake zen4 cpuperf compare -r 5 --save out.json --fail-if 'instructions > +2%' \
		"$(lasting 1)" "$(lasting 2)"
	same "$(jq -c '.rows[] | select(.name == "page-faults") | .sides[1] |
		[.runs, .percent.value, .verdict, .significant]' out.json)" \
		'[[2000,2000,2000,2000,2000],100,"higher",true]'
	same "$(jq -r '.gates[0].result' out.json)" failed
}

run_tests "$@"
