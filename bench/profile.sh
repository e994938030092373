# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf profile against perf record and perf report, and region markers against bare reads.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

cc -O2 -fPIC -shared -DLIBRARY "$SOURCE/bench/shares.c" -o libten.so
cc -O2 "$SOURCE/bench/shares.c" ./libten.so -o shares
rounds=$(awk -v ms="$(milliseconds './shares 100')" 'BEGIN { printf "%d", 7000 / ms }')

cpuperf profile --format=csv -o shares.csv ./shares 1000
for expected in sixty:60 thirty:30 ten:10; do
	found=$(awk -F, -v scope="function:${expected%:*}" \
		'$2 == scope && $3 == "" && $5 == "share" { print $6 }' shares.csv)
	row "profile: share of ${expected%:*}()" "$found" 'by construction' "${expected#*:}" %
done

versus 'profile a 70 ms program, to the report' "cpuperf profile ./shares $rounds" \
	'perf record, perf report' "sh -c 'perf record -q ./shares $rounds; perf report --stdio'" \
	'the program alone' "./shares $rounds"

# inside PROFILER...: the elapsed milliseconds of a long run, without the profiler's start and end.
inside() {
	"$@" bash -c 'TIMEFORMAT=%3R; { time ./shares 1500; } 2>seconds' &>/dev/null
	awk '{ print $1 * 1000 }' seconds
}
ours=$(inside cpuperf profile)
row 'a long run, profiled' "$ours" 'under perf record' "$(inside perf record -q)" ms
row 'a long run, profiled' "$ours" 'alone' "$(inside env)" ms

read -r pair reads < <(cpuperf stat --regions -o /dev/null \
	-e task-clock,page-faults,context-switches,cpu-migrations markers)
row 'a pair of markers' "$pair" 'two bare group reads' "$reads" ns
read -r pair reads < <(markers)
row 'a pair of markers, without the tool' "$pair" 'the limit set for it' 5 ns
