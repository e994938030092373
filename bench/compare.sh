#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# What a run costs under `cpuperf compare`. compare-verdicts measures how often it is right.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

runs=500
ours=$(milliseconds "cpuperf compare -r $((runs - 1)) /bin/true /bin/true")
bare=$(milliseconds "hyperfine -N --style=none --runs=$runs /bin/true /bin/true")
opening=$(milliseconds "opens $((2 * runs))")
per_run() { awk -v runs=$runs "BEGIN { print ($1) * 1000 / (2 * runs) }"; }

row 'compare, a run of /bin/true' "$(per_run "$ours")" 'hyperfine -N' "$(per_run "$bare")" us
row 'compare, a run of /bin/true' "$(per_run "$ours")" 'hyperfine -N and the opens' \
	"$(per_run "$bare + $opening")" us
