#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Input past each limit that the manual states is refused, with the limit named, in bounded memory
# and processor time.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

TABLE=$SOURCE/examples/zen4.csv
RECORDING='{"format": "cpuperf-recording", "version": 1, "platform": {}, "selection": {"mode": "stat"}'

# The sanitizers reserve terabytes of address space, so they get no cap on memory.
kilobytes=1000000
(ulimit -v $kilobytes && cpuperf --version || exit) &>/dev/null || kilobytes=$(ulimit -v)

capped() (
	ulimit -v "$kilobytes" -t 120
	cpuperf "$@"
)

# refused REGEX ARGUMENT...
refused() {
	! grep -q 'emulated by qemu' /proc/cpuinfo || skip "an emulated CPU is too slow for the cap"
	run 125 capped "${@:2}"
	has err "$1"
}

# series N FORMAT: printf's format, with i and i + 1, for each i below N.
series() {
	awk -v n="$1" -v format="$2" 'BEGIN { for (i = 0; i < n; i++) printf format, i, i + 1 }'
}

test_endless_input() {
	refused '64 MiB' report /dev/zero
	refused '16 MiB' report --metrics /dev/zero "$TABLE"
	refused '64 MiB' list --hpm-catalog /dev/zero
	yes "$(series 500 'chatter ')" | refused '256 MiB|no counts' report -
}

test_perf_output_and_tables() {
	series 20001 '1,,event%d,1,100.00\n' | refused '20,?000' report -
	series 1001 '1,,cycles,1,100.00\n' | refused '1,?000' report -
	echo "1,,$(series 1025 e),1,100.00" | refused '1,?024' report -
	printf 'name,value\ncycles,18446744073709551616\n' | refused '64 bits' report -
	{ series 2001 'CPU0,1,,event%d,1,100.00\n' && series 2001 'CPU%d,1,,event0,1,100.00\n'; } |
		refused '4,?000,?000|4 million' report -
}

test_rocprof() {
	{ echo "Dispatch_ID,Kernel_Name$(series 65537 ,C%d)" && echo "0,k$(series 65537 ,1)"; } |
		refused '65,?536' report -
	{ echo '<s40></s40>' && series 40 '<s%d base="s%d"></s>\n' | sed -E 's|<(s[0-9]+)(.*)</s>|<\1\2</\1>|'; } >deep.xml
	refused '\b32\b' report --metrics deep.xml --section s0 "$TABLE"
}

test_formulas() {
	refused '65,?536' report --metric "m=1$(series 33000 +1)" "$TABLE"
	refused '\b200\b' report --metric "m=$(series 30000 '(')1$(series 30000 ')')" "$TABLE"
	refused '\b253\b' report --metric "m=$(series 254 e)" "$TABLE"
	{ series 50000 'metric m%d = m%d + 1\n' && echo 'metric m50000 = 1'; } >chain
	refused '\b200\b' report --metrics chain "$TABLE"
	{ series 33 'node n%d = 1\n  parent n%d\n' && echo 'node n33 = 1'; } >tree
	refused '\b32\b' report --metrics tree "$TABLE"
}

test_includes() {
	local i
	for i in {0..17}; do
		echo "include $((i + 1))" >"$i"
	done
	refused '16 deep' report --metrics 0 "$TABLE"
	: >empty
	series 257 'include empty\n' >many
	refused '\b256\b' report --metrics many "$TABLE"
}

test_recordings() {
	echo "$RECORDING, \"notes\": $(series 100000 '[')" | refused 'dep|nest' report -
	echo "$RECORDING, \"counters\": [$(series 65536 '{"name": "e%d"},') {\"name\": \"e\"}]}" |
		refused '65,?536' report -
	echo "$RECORDING, \"counters\": [], \"measurements\": [], \"notes\": [$(series 1000 '"%d",') \"\"]}" |
		refused '1,?000' report -
}

test_event_names_and_hpm_tables() {
	refused '4,?096' plan --cpu=zen4 -e "$(series 5000 e)"
	{ echo 'domain,counter offset,name,record byte offset,record length' &&
		series 65536 '2,32,E%d,192,64\n'; } >events.csv
	refused '65,?535' list --hpm-catalog events.csv
}

run_tests "$@"
