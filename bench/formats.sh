#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What each output format costs on a long stream, beside CSV; and reading a recording, beside jq.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

awk -F, 'NR > 1 { names[NR] = $1; counts[NR] = $2 } END {
	srand(1)
	for (time = 1; time <= 2000; time++)
		for (i = 2; i <= NR; i++)
			printf "%d.0,%.0f,,%s,1000000000,100.00,,\n", time, counts[i] * (1 + rand() / 50), names[i]
}' "$SOURCE/examples/raptor-cove.csv" >intervals.csv
report='cpuperf report --cpu raptorlake --core pcore intervals.csv'

csv=$(milliseconds "$report --format=csv")
for format in text json html openmetrics; do
	row "report --format=$format, 2,000 intervals" "$(milliseconds "$report --format=$format")" \
		'--format=csv' "$csv" ms
done

$report --format=json -o intervals.json
versus 'report of a recording, 2,000 intervals' 'cpuperf report --format=csv intervals.json' \
	'jq empty' 'jq empty intervals.json'
