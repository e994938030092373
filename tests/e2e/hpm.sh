#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# HPM counting, on a made-up sysfs: no emulator has hv_24x7 or the IMC PMUs.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

DEVICES=/sys/bus/event_source/devices
OFFSET=0xffffffff00000000
MEMORY_READS=(PM_MCS{01,23}_128B_RD_DISP_PORT{01,23})

core_event() { fake_file "$DEVICES/hv_24x7/events/$1" "domain=?,offset=$2,core=?,lpar=0x0"; }
chip_event() { fake_file "$DEVICES/hv_24x7/events/$1" "domain=1,offset=$2,chip=?,lpar=0x0"; }

# partition [CORES_PER_CHIP]: two chips. Each core counts 2e8 instructions, but core 1 twice that.
partition() {
	fake_machine power9
	fake_pmu hv_24x7 20 0 interface/{sockets=2,chipspersocket=1,coresperchip="${1-2}"} \
		format/{domain=config:0-3,{core,chip,vcpu}=config:16-31,offset=config:32-63,lpar=config1:0-15}
	core_event CPM_CS_INST 0x220
	core_event CPM_CS_PCYC 0x218
	core_event CPM_NON_IDLE_INST 0x28
	chip_event PM_PB_CYC 0x80
	chip_event PM_PB_INT_DATA_XFER 0x88
	chip_event PM_PB_CYC_LAST_SAMPLE 0xa0
	fake_rate hv_24x7 0x22000000000/$OFFSET 1 0x22000010002 2 0x21800000000/$OFFSET 3 \
		0x8000000000/$OFFSET 0.00390625
}

bare_metal() {
	local format=format/event=config:0-61
	fake_machine power9 4
	fake_pmu core_imc 21 0,2 $format events/CPM_CS_INST{=event=0x318,.scale=512}
	fake_pmu thread_imc 22 '' $format events/CPM_CS_INST{=event=0x318,.scale=512}
	fake_pmu nest_powerbus0_imc 23 0,2 $format events/PM_PB_CYC{=event=0x80,.scale=256}
	fake_rate nest_powerbus0_imc 0x80 0.00390625
}

count() { run "$1" fake power9 cpuperf stat --format=csv -o counts "${@:2}" true; }
opened() { fake_opens | awk -v pmu="$1" '$1 == pmu { print $2 }' | sort -u | xargs; }

test_sums_every_core_at_the_systems_offset() {
	partition
	count 0 -e HPM_CS_INST
	same "$(opened hv_24x7)" '0x22000000002 0x22000010002 0x22000020002 0x22000030002'
	same "$(fake_opens | grep -c '^hv_24x7 .* leader ')" 1
	near "$(cell counts value HPM_CS_INST)" 10e8 0
	has err 'HPM_CS_INST was resolved as CPM_CS_INST'
}

test_splits_by_core_and_chip() {
	partition
	count 0 -a --per-core -e CPM_CS_INST,PM_PB_CYC
	near "$(cell counts value CPM_CS_INST '' core:0)" 2e8 0
	near "$(cell counts value CPM_CS_INST '' core:1)" 4e8 0
	near "$(cell counts value PM_PB_CYC '' chip:1)" 781250 0
	lacks err 'resolved as'
}

test_takes_a_domain_and_an_index() {
	partition
	count 0 -e 'hv_24x7/HPM_CS_INST,core=1,name=one/,HPM_CS_PCYC/domain=3/,hv_24x7/domain=1,offset=0x80,chip=1/'
	same "$(opened hv_24x7)" '0x21800000003 0x21800010003 0x22000010002 0x8000010001'
	near "$(cell counts value one)" 4e8 0
}

test_counts_a_group() {
	partition
	count 0 -e HPM_CS_INST/group/,PowerBus_BW
	near "$(cell counts value HPM_CS_INST)" 10e8 0
	near "$(cell counts value HPM_CS_PCYC)" 24e8 0
	near "$(cell counts value PM_PB_CYC)" 1562500 0
	same "$(cell counts status PM_PB_EXT_DATA_XFER)" not_supported
	lacks counts LAST_SAMPLE
	count 0 -e HPM_CS_PCYC/group,core=1/
	near "$(cell counts value HPM_CS_INST/core=1/)" 4e8 0
}

# words NUMBER...: each as two big-endian bytes
words() {
	local word
	for word; do
		printf %b "$(printf '\\x%02x\\x%02x' $((word >> 8)) $((word & 255)))"
	done
}

page() { cat - /dev/zero | dd bs=4096 count=1 iflag=fullblock 2>/dev/null; }

test_takes_groups_and_offsets_from_the_systems_catalog() {
	partition
	{
		{ printf 24x7 && words 0 3 && head -c 64 /dev/zero && words 1 1 1 0 2 1 1; } | page
		{ words 48 0 0x100 0x300 128 24 0 0 0 1 8 && printf 'PM_NEW' && words 2 2; } | page
		{ words 64 0 0 0 0x100 0x300 128 1 && head -c 32 /dev/zero && words 6 && printf Bus1 && words 2; } | page
	} >".fake/$DEVICES/hv_24x7/interface/catalog"
	count 0 -e bus1
	same "$(opened hv_24x7)" '0x31800000001 0x31800010001'
	near "$(cell counts value PM_NEW)" 4e5 0
	run 0 fake power9 cpuperf list Bus1
	has out 'HPM chip group: PM_NEW'
}

test_reads_at_most_127_in_a_group() {
	partition 64
	count 0 -e CPM_CS_INST
	same "$(fake_opens | grep -c '^hv_24x7 .* leader ')" 2
	near "$(cell counts value CPM_CS_INST)" 258e8 0
}

test_refuses_what_would_count_something_else() {
	partition
	count 125 -e HPM_7THRD_NON_IDLE_INST
	has err 'no HPM counter HPM_7THRD_NON_IDLE_INST'
	count 125 -e MCS_Read_BW
	count 125 -e PM_PB_CYC_LAST_SAMPLE
	has err increment
	count 125 -e PM_PB_CYC/domain=2/
	count 125 -e HPM_CS_INST:u
	count 125 -e HPM_CS_INST/chip=0/
	count 125 -e hv_24x7/HPM_CS_INST,offset=8/
	count 125 -e HPM_CS_INST/domain=7/
	has err "bad term 'domain=7'"
	same "$(opened hv_24x7)" ''
}

test_explains_a_machine_without_them() {
	count 125 -e HPM_CS_INST
	has err 'PowerVM partition'
}

test_explains_a_partition_that_may_not_collect() {
	partition
	fake_file $DEVICES/hv_gpci/interface/collect_privileged 0
	fake_refuse hv_24x7 2/0xf 13
	count 125 -e HPM_CS_INST
	has err 'may not collect performance data'
	count 0 -e HPM_CS_INST/domain=3/
}

test_a_rejected_core_leaves_the_sum_unknown() {
	partition
	fake_refuse hv_24x7 0x22000030002 5
	count 0 -e HPM_CS_INST,HPM_CS_PCYC
	same "$(cell counts value HPM_CS_INST)" ''
	near "$(cell counts value HPM_CS_PCYC)" 24e8 0
	has err 'hypervisor.* rejected'
}

test_imc_applies_its_scale() {
	bare_metal
	count 0 -e HPM_CS_INST
	near "$(cell counts value HPM_CS_INST)" $((2 * 200000 * 512)) 0
	same "$(opened core_imc),$(opened thread_imc)" 0x318,
	has err 'resolved as CPM_CS_INST'
	count 0 -e thread_imc/HPM_CS_INST/
	near "$(cell counts value thread_imc/HPM_CS_INST/)" $((2000000 * 512)) 0
}

# check_memory_bandwidth FREQUENCY_METRIC GIGACYCLES
# Four ports on each of two chips count 2e5 steps of 256 reads of 64 bytes.
check_memory_bandwidth() {
	count 0 -M memory_read_bandwidth,"$1",elapsed --save saved.json
	near "$(awk "BEGIN { print $(cell counts value memory_read_bandwidth) * $(cell counts value elapsed) }")" 26214.4 0.5
	near "$(awk "BEGIN { print $(cell counts value "$1") * $(cell counts value elapsed) }")" "$2" 0.0001
	run 0 cpuperf report --format=csv saved.json
	same "$(cell out value memory_read_bandwidth)" "$(cell counts value memory_read_bandwidth)"
}

test_nest_metrics_in_a_partition() {
	local i
	partition
	for i in 0 1 2 3; do
		chip_event "${MEMORY_READS[i]}" $((0x100 + 8 * i))
	done
	check_memory_bandwidth PowerBUS_Frequency 0.2
}

test_nest_metrics_on_bare_metal() {
	local mcs
	bare_metal
	for mcs in 01 23; do
		fake_pmu nest_mcs${mcs}_imc 1$mcs 0,2 format/event=config:0-61 \
			events/PM_MCS${mcs}_128B_RD_DISP_PORT{01=event=0x8,23=event=0x28,{01,23}.scale=256}
	done
	check_memory_bandwidth powerbus_freq 0.4
}

run_tests "$@"
