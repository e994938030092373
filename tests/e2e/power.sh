#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# POWER9's core events and CPI stack.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

MODEL=$SOURCE/topdown/power9.model

# What perf stat -x, would give for 1e9 instructions. Each event is well under its parent's.
consistent_counts() {
	echo '1000000000,,PM_RUN_INST_CMPL,1000000000,100.00,,'
	awk '$1 == "node" { node = $2; event = $4 ~ /^PM_/ ? $4 : ""; if (!NR_nodes++) size[node] = 2e9 }
		$1 == "parent" { size[node] = int(size[$2] / (event ? 25 + NR_nodes % 7 : 1.5)) }
		$1 == "unit" && event { printf "%.0f,,%s,1000000000,100.00,,\n", size[node], event }' "$MODEL"
}

test_children_add_up_to_their_parents() {
	consistent_counts >counts.csv
	run 0 cpuperf report --cpu power9 --format=csv counts.csv
	same "$(grep -c ',node,.*,CPI,.*,ok$' out)" 84
	near "$(cell out value run_cpi)" 2 0
	same "$(awk -F '[, ]+' 'NR == FNR { if ($1 == "node") node = $2; if ($2 == "parent") parent[node] = $3; next }
		$2 == "node" { value[$3] = $4; sum[parent[$3]] += $4 }
		END { for (p in sum) if (p != "") good += sum[p] > value[p] * (1 - 1e-8) && sum[p] < value[p] * (1 + 1e-8); print good }' "$MODEL" out)" 22
}

test_the_load_store_remainder_leaves_out_cache_misses() {
	consistent_counts | sed -E '/_STALL_/s/^[0-9]+/0/; /_STALL_LSU,/s/^0/50000000/;
		/_DCACHE_MISS,/s/^0/30000000/; /_ERAT_MISS,/s/^0/5000000/' >counts.csv
	run 0 cpuperf report --cpu power9 --format=csv counts.csv
	near "$(cell out value lsu_other_stall_cpi)" 0.015 1e-9
	near "$(cell out value dmiss_other_stall_cpi)" 0.03 1e-9
}

test_levels_take_the_fewest_groups() {
	local level
	for level in 1:4 2:4 3:15 all:18; do
		run 0 cpuperf plan --cpu power9 -l "${level%:*}"
		same "$(grep -c '^Group.* cpu' out),$(grep -c 'pmc5.*0x500fa' out)" "${level#*:},${level#*:}"
	done
}

test_names_the_bottleneck() {
	run 0 fake power9 cpuperf topdown --save saved.json true
	has err 'lsu_stall_cpi .*0\.700 .*35\.0%.*bottleneck'
	run 0 cpuperf report --format=csv saved.json
	near "$(cell out value stall_cpi)" 1 1e-6
	near "$(cell out value other_cpi)" 0.1 1e-6
}

test_stalls_that_all_read_zero_are_suspect() {
	fake_machine power9
	fake_rate cpu 0/0 0 0x600f4 1 0x500fa 0.5
	run 0 fake power9 cpuperf topdown --save saved.json true
	lacks err '< bottleneck'
	run 0 cpuperf report --format=csv saved.json
	near "$(cell out value other_cpi)" 2 1e-6
	same "$(cell out status other_cpi),$(cell out value stall_cpi),$(cell out status stall_cpi)" suspect,0,suspect
}

test_pm_cyc_and_pm_inst_cmpl_ride_free_in_every_group() {
	local events=PM_CYC,PM_INST_CMPL,r100f8,r200f8,r300f8,r400f8,r100f6,r200f6,r300f6,r400f6
	run 0 fake power9 cpuperf stat --format=csv -o - -e $events true
	near "$(cell out running r100f8)" 50 0.1
	near "$(cell out value PM_CYC)" 2e9 0
	near "$(cell out value PM_INST_CMPL)" 1e9 0
	near "$(cell out value ipc)" 0.5 0
}

test_an_l2_event_gets_a_hidden_partner() {
	run 0 fake power9 cpuperf stat --format=csv -e PM_L2_ST true
	same "$(fake_opens | awk '$1 == "cpu" && $2 ~ /6880$/ { print $2, $3 }' | tail -n 2 | xargs)" '0x46880 leader 0x16880 member'
	lacks err partner
}

test_a_blacklisted_event_is_explained() {
	fake_machine power9
	sed -i 's/2.0 (pvr 004e 1200)/2.2 (pvr 004e 1202)/' .fake/proc/cpuinfo
	run 0 fake power9 cpuperf stat --format=csv -e r2c056,cycles true
	same "$(cell err status r2c056)" not_supported
	has err 'DD2\.2'
}

run_tests "$@"
