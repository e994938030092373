# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Reading saved counts, beside awk adding up one column of the same files.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

# intervals N: perf stat -I -x, with the events that a P-core's levels 1 to 3 need, in six groups.
intervals() {
	awk -v intervals="$1" 'BEGIN {
		n = split("slots topdown-retiring topdown-bad-spec topdown-fe-bound topdown-be-bound " \
			"topdown-br-mispredict topdown-mem-bound topdown-heavy-ops topdown-fetch-lat", name)
		split("1000 400 100 200 300 80 200 50 150", slots)
		m = split("3c:00 ad:10 80:04 83:04 87:01 c5:00 61:02 ad:80 c2:02 ae:01 c3:02 a2:02 a6:02 " \
			"a6:0c a6:80 a5:01 b1:10 b1:01 c7:03 c7:fc e7:03 e7:10 e7:0c e7:80 e7:20 e5:03 c0:10 " \
			"c4:00 ec:20 47:03,cmask=3 47:05,cmask=5 47:09,cmask=9 a3:04,cmask=4 a6:21,cmask=5 " \
			"a6:40,cmask=2 b0:09,cmask=1 79:04,cmask=1 79:04,cmask=6 79:08,cmask=1 79:08,cmask=6", raw)
		for (i = 1; i <= intervals; i++) {
			for (k = 1; k <= n; k++)
				printf "%.9f;%d;;cpu_core/%s/;20000000;20.00;;\n", i / 10, slots[k] * 1e6 + i, name[k]
			for (k = 0; k < 76 - n; k++) {
				event = raw[k % 11 ? k % (m - 1) + 2 : 1]
				sub(":", ",umask=0x", event)
				printf "%.9f;%d;;cpu_core/event=0x%s/;%d;12.00;;\n", i / 10,
					(k % 11 ? 1e6 * (k + 1) : 1.7e8) + i, event, 12e6 + int(k / 11)
			}
		}
	}'
}

intervals 3000 >3000.csv
intervals 30000 >30000.csv
report=(cpuperf report --cpu=raptorlake -l 3 --format=csv)
versus "report, 3,000 intervals of 76 counts" "${report[*]} 3000.csv" \
	"awk, one sum" "awk -F; '{ sum += \$2 }' 3000.csv"
versus "report, 30,000 intervals" "${report[*]} 30000.csv" "3,000 intervals" "${report[*]} 3000.csv"
row "report, 30,000 intervals: memory" "$(megabytes "${report[@]}" 30000.csv)" \
	"3,000 intervals" "$(megabytes "${report[@]}" 3000.csv)" MB

awk 'BEGIN {
	for (i = 0; i < 996; i++) {
		titles = titles sprintf(",C%d[%d]", i / 32, i % 32)
		counts = counts "," i * 7919 % 100000
	}
	print "Index,KernelName" titles ",BeginNs,EndNs"
	for (i = 0; i < 5000; i++)
		printf "%d,\"kernel%d(int, int)\"%s,%d,%d\n", i, i % 7, counts, 1000 + i, 2000 + 2 * i
}' >gpu.csv
versus "report, 5,000 dispatches of 1,000 columns" "cpuperf report gpu.csv" \
	"awk, one sum" "awk -F, '{ sum += \$900 }' gpu.csv"

OMPI_COMM_WORLD_RANK=0 cpuperf stat --save one.json true 2>/dev/null
mkdir ranks
awk '{ text = text $0 "\n" } END {
	for (i = 0; i < 1000; i++) {
		copy = text
		sub(/"rank":0/, "\"rank\":" i, copy)
		printf "%s", copy >("ranks/" i)
		close("ranks/" i)
	}
}' one.json
versus "report, 1,000 ranks" "cpuperf report --format=csv $(echo ranks/*)" "cat" "cat $(echo ranks/*)"
