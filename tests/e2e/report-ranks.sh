# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf report on the recordings of a parallel job.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

# rank N MACHINE ARGUMENT...: records run.N.json on the machine as it now is.
rank() {
	OMPI_COMM_WORLD_RANK=$1 run 0 fake "$2" cpuperf "${@:3}" --save 'run.%r.json' true
}

test_ratios_are_weighted_by_cycles() {
	rank 0 zen4 stat -e cycles,instructions
	fake_set seconds 3
	fake_rate cpu 0xc0 0.5
	rank 1 zen4 stat -e instructions,cycles,branches
	run 0 cpuperf report --format=csv run.*.json
	same "$(cell out value cycles)" 8000000000
	same "$(cell out value ipc)" 0.75 # (2 * 1.5 + 6 * 0.5) / 8
	same "$(cell out value ipc '' rank:1)" 0.5
	same "$(cell out status branches)" not_counted
	has err 'only some ranks counted branches'
}

test_core_types_stay_apart() {
	rank 0 raptorlake topdown
	rank 1 raptorlake topdown --core=ecore
	rank 2 raptorlake topdown -l 3
	run 0 cpuperf report --format=csv run.*.json
	near "$(cell out value memory_bound pcore)" 30 0.5
	near "$(cell out value backend_bound ecore)" 50 0.5
	near "$(cell out value cycles pcore)" 3e9 1e6
	near "$(cell out value cycles ecore)" 3e9 1e6
	near "$(cell out value cycles)" 6e9 2e6
}

test_models_stay_apart() {
	rank 0 zen4 topdown
	rank 1 raptorlake topdown
	run 0 cpuperf report --format=csv run.*.json
	near "$(cell out value backend_bound '' model:zen4)" 45 0.5
	near "$(cell out value backend_bound pcore model:raptorlake)" 40 0.5
	lacks out '^,,'
}

test_an_outlier_is_named() {
	local i
	rank 0 zen4 stat -e cycles,instructions
	for i in 1 2 3 10; do
		sed "s/\"rank\":0/\"rank\":$i/" run.0.json >"run.$i.json"
	done
	fake_rate cpu 0xc0 0.5
	rank 7 zen4 stat -e cycles,instructions
	run 0 cpuperf report --format=csv run.*.json
	has err 'rank:7 .*is an outlier'
	same "$(awk -F, '$5 == "outlier" { print $2 }' out)" rank:7
	same "$(awk -F, '$5 == "ipc" { printf "%s ", $2 }' out)" ' rank:0 rank:1 rank:2 rank:3 rank:7 rank:10 '
	run 0 cpuperf report run.*.json
	has out 'rank 7'
}

test_other_files_merge_under_their_names() {
	printf 'name,value\ncycles,100\ninstructions,100\n' >a.csv
	printf 'name,value\ninstructions,900\ncycles,300\n' >b.csv
	run 0 cpuperf report --format=csv a.csv b.csv
	same "$(cell out value ipc)" 2.5
	same "$(cell out value ipc '' file:b.csv)" 3
	run 125 cpuperf report a.csv a.csv
	has err 'a.csv is given twice'
	rank 0 zen4 stat
	run 125 cpuperf report --cpu=zen4 a.csv run.0.json
	has err 'cpuperf compare'
}

test_ranks_that_list_the_same_counters_keep_their_own_counts() {
	rank 0 zen4 stat -e cycles,instructions
	fake_rate cpu 0xc0 0.5
	rank 1 zen4 stat -e cycles,instructions
	rank 2 zen4 stat -e instructions,cycles
	run 0 cpuperf report --format=csv run.*.json
	same "$(awk -F, '$5 == "ipc" && $2 { printf "%s ", $6 }' out)" '1.5 0.5 0.5 '
	sed -i '/"name":"instructions","pmu"/q' run.1.json
	run 125 cpuperf report run.*.json
	has err 'run.1.json:[0-9]+: the recording is cut off'
}

test_of_many_ranks_text_keeps_the_total_and_the_outlier() {
	local i
	rank 0 zen4 stat -e cycles,instructions
	for i in {1..38}; do
		sed "s/\"rank\":0/\"rank\":$i/" run.0.json >"run.$i.json"
	done
	fake_rate cpu 0xc0 0.5
	rank 39 zen4 stat -e cycles,instructions
	run 0 cpuperf report run.*.json
	has out '118,000,000,000 +instructions' # 39 * 3 + 1
	has out '! rank 39 .* 1.00 G +0.500'
	has out '39 ranks that do not stand apart'
}

run_tests "$@"
