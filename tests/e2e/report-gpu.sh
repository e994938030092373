# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# cpuperf report on rocprof's tables and metric files.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

write_files() {
	mkdir defs
	cat >defs/counters.xml <<-END
		<gfx2>
		  # Counters
		  <metric name="HIT" block=L2 event=1></metric>
		  <metric name="MISS" block=L2 event=2></metric>
		  <metric name="WAVES" block=SQ event=3></metric>
		</gfx2>
	END
	cat >defs/metrics.xml <<-END
		#include "counters.xml"
		<family>
		  <metric name="HIT_sum" expr=sum(HIT,1)></metric>
		  <metric name="HitRate" expr=100*HIT_sum/(HIT_sum+sum(MISS,2))></metric>
		  <metric name="PerUnit" expr=HIT_sum/CU_NUM></metric>
		  <metric name="Waves2" expr=WAVES*2></metric>
		</family>
		<gfx2 base="family">
		  <metric name="HIT_sum" expr=sum(HIT,2)></metric>
		  <metric name="HIT_max" expr=max(HIT,2)></metric>
		</gfx2>
	END
	printf '%s\n' 'Index,KernelName,HIT[0],HIT[1],BeginNs,EndNs' '0,"f(a, b)",10,20,1000,1100' \
		'1,g,1,1,2000,2300' '2,"f(a, b)",30,60,3000,3500' >a.csv
	printf '%s\n' 'Dispatch_ID;Kernel_Name;MISS[0];MISS[1]' '2;f(a, b) [clone .kd];5;5' \
		'0;f(a, b) [clone .kd];45;45' >b.csv
}

gpu() { run "$1" cpuperf report --metrics=defs/metrics.xml --section=gfx2 "${@:2}"; }

test_passes_join_by_dispatch() {
	write_files
	gpu 0 --format=csv a.csv b.csv
	same "$(cell out value HitRate '' dispatch:0)" 25
	same "$(cell out value HitRate '' dispatch:2)" 90
	same "$(cell out value HIT_max '' dispatch:2)" 60
	same "$(cell out value duration_ns '' dispatch:1)" 300
	same "$(cell out value HitRate '' dispatch:1)" ''
	has err 'some of the passes lack: 1'
	lacks out 'Waves2|PerUnit'
}

test_the_user_gives_the_gpus_constants() {
	write_files
	gpu 0 --format=csv --metric CU_NUM=10 a.csv
	same "$(cell out value PerUnit '' dispatch:0)" 3
}

test_text_sums_up_each_kernel() {
	write_files
	gpu 0 a.csv
	has out 'f\(a, b\) +2 +600 ns .* 300 ns +500 ns'
	has out 'HIT +1\.33x at \[1\]'
}

test_passes_of_different_workloads_are_refused() {
	write_files
	sed 's/^2;f/2;h/' b.csv >other.csv
	gpu 125 a.csv other.csv
	has err 'dispatch 2 is .* only passes of one workload'
	gpu 125 a.csv "$SOURCE/examples/zen4.csv"
	has err 'report them one at a time'
}

# fault METRIC REGEX: a file with that metric on line 3 is refused.
fault() {
	printf '#include "counters.xml"\n<gfx2>\n%s\n</gfx2>\n' "$1" >defs/metrics.xml
	gpu 125 a.csv
	has err "metrics.xml:3: .*$2"
}

test_faulty_definitions_are_located() {
	write_files
	fault '<metric name=a expr=sum(HIT,3)></metric>' 'instances'
	fault '<metric name=a expr=sum(HTI,2)></metric>' 'HTI'
	fault '<metric name=a expr=a+1></metric>' 'cycle|itself'
	fault '<metric name=a expr=(HIT></metric>' ''
	fault '#include "./metrics.xml"' 'cycle'
}

test_a_dispatch_whose_rows_are_apart_is_refused() {
	printf '%s\n' Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value \
		1,a,SQ_WAVES,4 2,b,SQ_WAVES,8 1,a,GRBM_COUNT,5 2,b,GRBM_COUNT,6 >rows.csv
	run 125 cpuperf report rows.csv
	has err 'rows.csv:4: the dispatches start again with GRBM_COUNT'
}

test_a_table_of_nothing_but_counters() {
	printf 'SQ_WAVES,TCC_HIT[0],TCC_HIT[1]\n16,1,2\n17,3,4' >bare.csv
	run 0 cpuperf report --format=csv bare.csv
	same "$(cell out value SQ_WAVES '' dispatch:0)" 16
	same "$(cell out value TCC_HIT '' dispatch:1)" 7
	has err 'bare.csv:3: the line has no end'
	printf 'SQ_WAVES,16\nTCC_HIT[0],1\n' >names.csv
	run 0 cpuperf report --format=csv names.csv
	same "$(cell out value SQ_WAVES)" 16
}

run_tests "$@"
