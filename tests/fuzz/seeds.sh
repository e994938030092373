# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Valid inputs for the fuzzer to start from: a function for each target. The counts are made up.

# seed [TEXT...]: a file in the corpus for each text, or one from standard input.
seed() {
	local text
	for text; do
		seed < <(printf %s "$text")
	done
	(($# == 0)) || return 0
	nr_seeds=$((nr_seeds + 1))
	cat >"corpus/seed-$nr_seeds"
}

dispatches() {
	printf '%s\n' 'Dispatch_ID,Kernel_Name,GPU_ID,HIT[0],HIT[1],MISS,BeginNs,EndNs' \
		'0,"copy(int, int)",2,10,20,5,1000,1500' '1,scale,2,0,7,0,2000,2100'
}

seed_events() {
	seed 'cycles:u,instructions:k,{branches,branch-misses}:W,r1a2b:p,L1-dcache-load-misses' \
		'cpu_core/event=0xd1,umask=1,cmask=2,inv,name="x"/u,cpu_atom/cycles/,msr/tsc/,slots' \
		'INST_RETIRED:ANY_P:c=1:u,amd64_fam19h_zen4::RETIRED_OPS,sched:sched_*,mem:0x10/4:rw' \
		'PM_RUN_CYC,HPM_0THRD_NON_IDLE_CCYC,hv_24x7/domain=2,offset=0xe0,core=?/,duration_time'
}

seed_formula() {
	seed 'm = max(cycles, 1e3) / (instructions - -2) if #SMT_on else d_ratio(cycles, 0) % 3' \
		'm = cpu_core@INST_RETIRED.ANY\,cmask\=1@k + source_count(cycles) * has_event(x)' \
		'm = sum(HIT, 2) + avr(HIT, 2) ^ HIT[1] | tma_retiring > 0.1 & branch-misses < ipc'
}

seed_metrics() {
	seed <"$SOURCE/topdown/zen4.model"
	seed <<-'END'
		# A comment
		let width = 6
		metric cpi = cycles / instructions
		  unit cycles
		  about Cycles for each
		    instruction.
		node mine = cpi / width
		  parent retiring
		  threshold mine > 0.1
		include table.csv
	END
	seed '[{"MetricName": "tma_a", "MetricExpr": "cycles / b", "ScaleUnit": "100%",
		"MetricGroup": "TopdownL2;tma_retiring_group", "MetricThreshold": "tma_a > 0.2"},
		{"MetricName": "b", "MetricExpr": "instructions", "Unit": "cpu_core"}]'
}

seed_rocprof-xml() {
	seed <<-'END'
		# A comment
		<common>
		<metric name="HIT" block=TCC event=17 descr="Hits &amp; more."></metric>
		<metric name="hits" expr=sum(HIT,2) descr="All hits."></metric>
		</common>
		<!-- A section that inherits -->
		<gfx9 base="common">
		<metric name=rate expr="100 * hits / (hits + MISS)"/>
		</gfx9>
	END
	seed '#include "dispatches.csv"'
}

seed_perf() {
	seed <<-'END'
		# started on Sat Jan  2 10:00:00 2027
		 Performance counter stats for './a' (3 runs):
		          1.002,50 msec task-clock      #    0,99 CPUs utilized    ( +-  1,20% )
		     2.000.000.000      cpu_core/cycles/                   (50,00%)
		     <not counted>      cpu_atom/instructions/:u           (0,00%)
		     6.000.000.000      cpu_core/slots/
		     3.000.000.000      cpu_core/topdown-retiring/   #  50,0 %  tma_retiring
		       1,003 +- 0,002 seconds time elapsed  ( +-  0,20% )
		       0,900000000 seconds user
	END
	seed <<-'END'
		#           time core         cpus             counts unit events
		     1.001 S0-D0-C0           2          1,000,000      ls_not_halted_cyc
		     1.001 S0-D0-C0           2          2,000,000      ex_ret_ops   (75.00%)
		     2.002 S0-D0-C1           2    <not supported>      ex_ret_ops
	END
	seed <<-'END'
		1.5,CPU0,1000,,cpu/event=0x3c,umask=0x0/,500,50.00,1.0,GHz
		1.5,CPU1,2000,,instructions,1000,100.00,,
		2.5,CPU0,0.28,msec,task-clock,281,100.00,0.4,CPUs utilized
	END
	seed '{"interval" : 1.0, "thread" : "a-12", "counter-value" : "3.0", "unit" : "", "event" : "cycles", "variance" : 0.1, "event-runtime" : 9, "pcnt-running" : 54.00}
'
}

seed_table() {
	local table
	for table in "$SOURCE"/examples/*.csv; do
		seed <"$table"
	done
	seed $'\xef\xbb\xbfA title\r\n\r\nName;Value\r\n"PM_RUN_CYC";1.234.567\r\nPM_RUN_INST_CMPL;1,5e3\r\n'
}

seed_rocprof() {
	seed "$(dispatches)" "$(dispatches | tr , '\t' | cat -n)" \
		$'Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n1,k,HIT,3.0\n1,k,MISS,4\n2,k,HIT,1\n'
}

seed_recording() {
	seed "$("$CPUPERF" report --format=json --cpu=zen4 --metric 'm=cycles*2' "$SOURCE/examples/zen4.csv")" \
		"$(dispatches | "$CPUPERF" report --format=json -)" \
		"$(printf '%s,CPU0,9,,cpu_core/cycles/,5,50.00\n' 1.0 2.0 | "$CPUPERF" report --format=json -)"
	seed <"$SOURCE/tests/data/format-1.json"
	seed <"$SOURCE/tests/data/format-1.jsonl"
}

seed_hpm-table() {
	seed 'domain,name,schema index,event group length,flag,event count,event group offset,event indexes,description
2,HPM_A,0,64,0,4,192,"(65535, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)",A group' \
		'domain,counter offset,name,record byte offset,record length,description
2,32,HPM_A,192,64,An event' \
		'Formula Name,Group,Grouped,flag,Formula Description,Formula,Unit
RATE,65535,y,4,A rate,(PM_A / PM_B) * 8,bytes/sec'
}

# page HEX...: those bytes, padded with zeros to a page of the binary catalog.
page() {
	printf %b "$(tr -d ' ' <<<"$*" | sed 's/../\\x&/g')" | dd bs=4096 conv=sync status=none
}

seed_hpm-catalog() {
	seed < <(
		page 32347837 00000004 "$(printf %0128d 0)" 0001000100010000 0002000100010000 0003000100010000
		page 0020 0000 02 00 00c0 0040 0020 00000000 0000 0001 0004 4556 0004 6162 0002
		page 0040 0000 00000000 02 00 00c0 0040 00 02 ffff "$(printf %060d 0)" 0004 4752 0002
		page 0020 0000 00000000 ffff 000000000000 0004 464f 0002 0004 4556 0002
	)
}
