# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# What the benchmark scripts share. Each sources this, which moves it to an empty directory that
# is removed afterwards, and then prints its rows with `versus` or `row`.
set -eu -o pipefail

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(cd "${BUILD:-$SOURCE/build}" && pwd)
export SOURCE BUILD PATH=$BUILD:$BUILD/bench:$BUILD/examples:$PATH LC_ALL=C

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# row TITLE OURS OTHER-NAME OTHER UNIT: one line of the table.
row() {
	awk -v title="$1" -v ours="$2" -v name="$3" -v other="$4" -v unit="$5" 'BEGIN {
		printf "| %-46s | %8.2f %-2s | %-28s | %8.2f %-2s | %6.2f |\n",
			title, ours, unit, name, other, unit, ours / other }'
}

# milliseconds COMMAND: its median elapsed time over about half a second, and at least three runs.
# No shell runs it, and its output is thrown away. It must succeed.
milliseconds() {
	local runs start=$EPOCHREALTIME

	hyperfine -N --style=none --runs=1 -- "$1" 2>timing.err || {
		echo "this failed: $1" | cat - timing.err >&2
		return 1
	}
	runs=$((500000 / (${EPOCHREALTIME/./} - ${start/./}) + 3))
	hyperfine -N --style=none --runs="$runs" --export-csv=timing.csv -- "$1" 2>timing.err
	awk -F, 'END { print $(NF - 4) * 1000 }' timing.csv
}

# megabytes COMMAND...: its peak resident memory.
megabytes() {
	command time -o memory.txt -f %M "$@" &>/dev/null
	awk '{ print $1 / 1024 }' memory.txt
}

# versus TITLE COMMAND [OTHER-NAME OTHER-COMMAND]...: times them, and prints a row for each other.
versus() {
	local title=$1 ours other

	ours=$(milliseconds "$2")
	shift 2
	while (($#)); do
		other=$(milliseconds "$2")
		row "$title" "$ours" "$1" "$other" ms
		shift 2
	done
}
