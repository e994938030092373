# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# The end-to-end harness. A test file sources this, defines test_* functions and calls run_tests.
# Each function runs with `set -e` in a new empty directory. Output is TAP.
# `BUILD=build bash tests/e2e/NAME.sh [test_name...]` runs one file by hand.

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$(cd "${BUILD:-$SOURCE/build}" && pwd)
CPUPERF=$BUILD/cpuperf
export SOURCE BUILD CPUPERF
export PATH=$BUILD:$PATH LC_ALL=C
SKIPPED=77

fail() {
	echo "$*" >&2
	for file in out err; do
		[[ ! -s $file ]] || head -n 40 "$file" | sed "s/^/$file: /" >&2
	done
	exit 1
}

skip() {
	echo "$*"
	exit $SKIPPED
}

# need PROGRAM...: skips the test unless all are installed.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

# run STATUS COMMAND...: runs it into the files `out` and `err`, and checks its exit status.
run() {
	local status=0
	"${@:2}" >out 2>err || status=$?
	[[ $status == "$1" ]] || fail "exit status $status, not $1: ${*:2}"
}

# has FILE REGEX, lacks FILE REGEX
has() { grep -Eq -- "$2" "$1" || fail "$1 lacks /$2/"; }
lacks() { ! grep -Eq -- "$2" "$1" || fail "$1 has /$2/"; }

same() { [[ $1 == "$2" ]] || fail "got '$1', not '$2'"; }

# near VALUE EXPECTED TOLERANCE
near() {
	awk -v a="$1" -v b="$2" -v t="$3" 'BEGIN { exit !(a ~ /^-?[0-9][0-9.e+-]*$/ && a - b <= t && b - a <= t) }' ||
		fail "got '$1', not $2 within $3"
}

# cell FILE COLUMN NAME [CORE [SCOPE]]: that column of the whole-run CSV rows so named.
cell() {
	awk -F, -v column="$2" -v name="$3" -v core="${4-}" -v scope="${5-}" '
		$1 == "time" { for (i = 1; i <= NF; i++) place[$i] = i }
		$1 == "" && $2 == scope && $3 == core && $5 == name { print $place[column] }' "$1"
}

run_tests() {
	local names=("$@") name number=0 folder output status failed=0
	((${#names[@]})) || mapfile -t names < <(compgen -A function test_)
	echo "1..${#names[@]}"
	for name in "${names[@]}"; do
		number=$((number + 1))
		folder=$(mktemp -d)
		(
			set -e
			cd "$folder"
			"$name"
		) >"$folder.log" 2>&1 </dev/null
		status=$?
		output=$(<"$folder.log")
		rm -rf "$folder" "$folder.log"
		if ((status == 0)); then
			echo "ok $number - $name"
		elif ((status == SKIPPED)); then
			echo "ok $number - $name # SKIP ${output##*$'\n'}"
		else
			echo "not ok $number - $name"
			echo "# ${output//$'\n'/$'\n'# }"
			failed=1
		fi
	done
	return $failed
}
