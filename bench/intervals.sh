#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What watching the whole system costs: for each interval, for each CPU, and when it ends.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

events='cpu-clock,task-clock,faults,cs,migrations,minor-faults,major-faults,alignment-faults'
watch=(stat -a -I 10 --interval-count 300 -e "$events" -o out)

# cpu_milliseconds COMMAND...
cpu_milliseconds() {
	cpuperf stat -x, -e task-clock -o cost "$@" >printed
	cut -d, -f1 cost
}

middle() { sort -n "$1" | sed -n 3p; }

# One run varies by half with the state of the caches, so the three take turns five times.
if cpuperf stat -a true 2>/dev/null; then
	for _ in 1 2 3 4 5; do
		cpu_milliseconds cpuperf "${watch[@]}" -x, >>ours
		cpu_milliseconds perf "${watch[@]}" -x, >>theirs
		cpu_milliseconds tick_floor 300 >>least
	done
	row 'stat -a -I 10 -x, 300 intervals, CPU time' "$(middle ours)" 'perf stat' "$(middle theirs)" ms
	row 'stat -a -I 10 -x, 300 intervals, CPU time' "$(middle ours)" 'a bare read loop' \
		"$(middle least)" ms
fi

# The cost for one CPU should not grow with their number.
for nr in 64 512; do
	fake_machine zen4 $nr
	cost[nr]=$(cpu_milliseconds env CPUPERF_SYSROOT="$fake_root" LD_PRELOAD="$BUILD/tests/fake/fake.so" \
		cpuperf stat -a -A -I 1 --interval-count 50 --format=csv -o out)
done
row 'stat -a -A -I, 512 made-up CPUs, CPU time' "${cost[512]}" '8 times that of 64 CPUs' \
	"$(awk -v ms="${cost[64]}" 'BEGIN { print 8 * ms }')" ms

tracepoints=$(printf 'syscalls:sys_enter_%s,' read write close mmap munmap brk openat ioctl)
if cpuperf stat -e "${tracepoints%,}" true 2>/dev/null; then
	# The kernel is still closing those of one run when the next starts, unless there is a pause.
	for tool in cpuperf perf; do
		hyperfine -N --style=none --runs=3 --prepare='sleep 0.7' --export-csv=$tool.csv \
			"$tool stat -e ${tracepoints%,} true" 2>/dev/null
	done
	row 'stat true, eight tracepoints' "$(awk -F, 'END { print $(NF - 4) * 1000 }' cpuperf.csv)" \
		'perf stat' "$(awk -F, 'END { print $(NF - 4) * 1000 }' perf.csv)" ms
fi
