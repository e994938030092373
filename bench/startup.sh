#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# The fixed cost of each command: what is left when the workload or the input is tiny.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

events="cpu-clock,task-clock,page-faults,context-switches,cpu-migrations,minor-faults,major-faults"
events+=,alignment-faults
stat=(stat -e "$events" /bin/true)

versus 'stat true, eight software events' "cpuperf ${stat[*]}" 'perf stat' "perf ${stat[*]}" \
	'a bare fork, open and read' 'floor /bin/true'
row 'stat true: memory' "$(megabytes cpuperf "${stat[@]}")" 'perf stat' \
	"$(megabytes perf "${stat[@]}")" MB
versus 'stat true, the default events' 'cpuperf stat /bin/true' 'perf stat' 'perf stat /bin/true'
versus 'stat -r 100 true' "cpuperf stat -r 100 ${stat[*]:1}" 'perf stat' "perf stat -r 100 ${stat[*]:1}"
for format in csv json html openmetrics; do
	versus "stat true --format=$format" "cpuperf stat --format=$format ${stat[*]:1}" \
		'perf stat -j' "perf stat -j ${stat[*]:1}"
done

# Without a PMU perf cannot do these at all, so they stand beside the least that it ever takes.
least=('perf stat true' 'perf stat -e task-clock /bin/true')
versus 'plan -l all, Raptor Lake' 'cpuperf plan --cpu=raptorlake -l all' "${least[@]}"
versus 'report of a small table' "cpuperf report --cpu=zen4 '$SOURCE/examples/zen4.csv'" "${least[@]}"
versus 'doctor' 'sh -c "cpuperf doctor || :"' "${least[@]}"
fake_machine raptorlake
for level in 2 all; do
	row "topdown -l $level true, on a simulated PMU" \
		"$(fake raptorlake milliseconds "cpuperf topdown -l $level /bin/true")" \
		"${least[0]}" "$(milliseconds "${least[1]}")" ms
done

# PERF_CPUID makes perf list another model's tables.
export PERF_CPUID=GenuineIntel-6-55-4
versus 'list, all of Skylake-X' 'cpuperf list --cpu=skylakex' 'perf list' 'perf list'
versus 'list PATTERN' 'cpuperf list --cpu=skylakex l2_rqsts' 'perf list' 'perf list l2_rqsts'
