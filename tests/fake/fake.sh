# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# A made-up PMU for the end-to-end tests. Source this after tests/e2e/lib.sh.
#
#   fake MACHINE COMMAND...      runs it there: raptorlake, zen4, power9 or nopmu
#   fake_machine MACHINE [CPUS]  makes it afresh (2 CPUs), so that these can change it first:
#     fake_set KNOB [VALUE]                    see below; the value is 1 unless given
#     fake_rate PMU CONFIG[/MASK] RATE         counts per cycle; the last match wins
#     fake_refuse PMU CONFIG[/MASK] ERRNO      opening it fails with that number
#     fake_pmu NAME TYPE CPUMASK [FILE=TEXT...]   an uncore PMU; with CPUMASK '', one like msr
#     fake_file PATH TEXT                      any file of its /proc or /sys
#   fake_enter                   puts this shell on it, as for a command in the background
#   fake_opens                   a line for each perf_event_open: "cpu 0x76 leader ok ..."
#
# Knobs: paranoid LEVEL (-1; it binds root too), watchdog, hidden N (counters that another user
# holds unseen), filter (a container's), idle (whole CPUs count nothing), dead (no core event
# counts), brief (too short a run to rotate the groups), pshare (0.75 of a task's time is on
# P-cores, the first half of the CPUs, unless it is pinned), seconds, real_software,
# real_core.
#
# Time is made up, so counts are exact. Every CPU runs at 2 GHz. A command runs for `seconds` (1),
# which it may itself write to $CPUPERF_SYSROOT/fake/seconds; until it exits, each round of reads
# sees another hundredth of that. CPUs and running tasks gain 0.1 s with each round.
# A tenth of every core count is in the kernel. Groups share the counters as in a full rotation.
# Affinities are made up too. Sampling goes to the real kernel, with cpu-clock for any core event,
# and so do all software events and tracepoints under real_software. Under real_core, every core
# event counts real page faults: that serves descriptors which pass between processes.
#
# A second has 1,000 page faults and 100 context switches. Events not listed in machines.sh count
# 0.001 a cycle. The trees are, in percent:
#
#            IPC  retiring     bad_speculation  frontend_bound  backend_bound
#   P-core   2    30 (heavy 5)  10 (mispr. 8)   20 (latency 15)  40 (memory 30)
#   E-core   1    25            5 (mispr. 4)    20 (latency 12)  50 (core 10)
#   Zen 4    1.5  30 (ucode 3)  10 (mispr. 8)   15 (latency 10)  45 (memory 36)
#   POWER9   CPI 2: completion 0.5, nothing_dispatched 0.3, stall 1 (lsu 0.7, exec_unit 0.2),
#            thread_block_stall 0.1, other 0.1

# shellcheck source=tests/fake/machines.sh
. "$SOURCE/tests/fake/machines.sh"

# The machine lives in $FAKE_ROOT, by default .fake in the current directory.
fake_locate() { fake_root=${FAKE_ROOT:-$PWD/.fake}; }

fake_file() {
	local path=$fake_root/${1#/}
	[[ -d ${path%/*} ]] || mkdir -p "${path%/*}"
	printf '%s\n' "$2" >"$path"
}

fake_set() {
	local value=${2-1}
	echo "$value" >"$fake_root/fake/$1"
	case $1 in
	paranoid) fake_file /proc/sys/kernel/perf_event_paranoid "$value" ;;
	watchdog) fake_file /proc/sys/kernel/nmi_watchdog "$value" ;;
	filter) fake_file /proc/self/status $'Name:\tfake\nCapEff:\t0000000000000000\nSeccomp:\t'$((value * 2)) ;;
	esac
}

# fake_rule KIND PMU [CONFIG[/MASK] VALUE]...
fake_rule() {
	local kind=$1 pmu=$2 mask
	shift 2
	while (($#)); do
		mask=-1
		[[ $1 != */* ]] || mask=${1#*/}
		echo "$kind $pmu ${1%/*} $mask $2"
		shift 2
	done >>"$fake_root/fake/rules"
}

fake_rate() { fake_rule rate "$@"; }
fake_refuse() { fake_rule refuse "$@"; }

# fake_device NAME KIND TYPE FIRST_CPU LAST_CPU [FILE=TEXT...]
fake_device() {
	local folder=/sys/bus/event_source/devices/$1 file
	echo "pmu ${*:1:5}" >>"$fake_root/fake/rules"
	for file in "type=$3" "${@:6}"; do
		fake_file "$folder/${file%%=*}" "${file#*=}"
	done
}

fake_pmu() {
	if [[ $3 ]]; then
		fake_device "$1" uncore "$2" 0 0 "cpumask=$3" "${@:4}"
	else
		fake_device "$1" task "$2" 0 0 "${@:4}"
	fi
}

fake_topology() {
	local top=/sys/devices/system/cpu cpu file folders=()
	for ((cpu = 0; cpu < $1; cpu++)); do
		folders+=("$fake_root$top/cpu$cpu/topology")
	done
	mkdir -p "${folders[@]}"
	for ((cpu = 0; cpu < $1; cpu++)); do
		for file in physical_package_id=0 die_id=0 {core_id,thread_siblings_list,core_cpus_list}=$cpu \
			{core_siblings,package_cpus,die_cpus}_list=0-$(($1 - 1)); do
			echo "${file#*=}" >"${folders[cpu]}/${file%=*}"
		done
	done
	for file in online possible present; do
		fake_file $top/$file "0-$(($1 - 1))"
	done
	fake_file $top/smt/active 0
}

fake_machine() {
	local nr_cpus=${2-2}
	fake_locate
	rm -rf "$fake_root"
	mkdir -p "$fake_root"/{fake,proc/sys/kernel,proc/self,sys}
	ln -s /proc/stat "$fake_root/proc"
	ln -s /sys/fs /sys/kernel "$fake_root/sys"
	fake_topology "$nr_cpus"
	fake_set cpus "$nr_cpus"
	fake_set paranoid -1
	fake_set watchdog 0
	fake_set filter 0
	fake_device software software 1 0 0
	fake_device tracepoint software 2 0 0
	fake_rate software 0/0 0 0 0.5 1 0.5 2 5e-7 5 5e-7 3 5e-8
	"fake_describe_$1" "$nr_cpus"
	fake_set name "$1"
}

fake_enter() {
	fake_locate
	export CPUPERF_SYSROOT=$fake_root LD_PRELOAD=$BUILD/tests/fake/fake.so
	export ASAN_OPTIONS=verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}
}

fake() {
	fake_locate
	[[ -f $fake_root/fake/name && $(<"$fake_root/fake/name") == "$1" ]] || fake_machine "$1"
	: >"$fake_root/fake/opens"
	(
		fake_enter
		"${@:2}"
	)
}

fake_opens() {
	fake_locate
	cat "$fake_root/fake/opens"
}
