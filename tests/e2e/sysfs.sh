#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Names that only the running system can resolve, on made-up /proc and /sys trees.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

DEVICES=/sys/bus/event_source/devices

# found MACHINE NAME: "core source status pmu encoding" of each event with that name.
found() {
	run 0 fake "$1" cpuperf list --kind=event --format=csv "$2"
	tr -d '"' <out | grep -iF ",$2," | sed 's/^event,\([a-z]*\),/\1 /' |
		sed 's/ .*,\(generic\|alias\|catalog\|sysfs\|raw\),\([a-z_]*\),\([^,]*\),\([^,]*\),.*/ \1 \2 \3 \4/' |
		xargs
}

set_model() {
	fake_file /proc/cpuinfo "$(printf 'vendor_id\t: %s\ncpu family\t: %s\nmodel\t\t: %s\nstepping\t: 1' "$@")"
}

test_an_unknown_model_has_generic_and_sysfs_events() {
	fake_machine zen4
	set_model CentaurHauls 7 27
	fake_file $DEVICES/cpu/events/odd-thing event=0x1a0,umask=0x2
	same "$(found zen4 ODD-thing)" 'sysfs ok cpu config=0x1000002a0'
	run 0 fake zen4 cpuperf stat --format=csv -o counts -e instructions,odd-thing true
	near "$(cell counts value instructions)" 3000000000 1
	run 125 fake zen4 cpuperf stat -e ex_ret_ops true
	has err 'has it, but this CPU does not'
}

test_an_unknown_hybrid_has_both_core_types() {
	fake_machine raptorlake
	set_model GenuineIntel 6 254
	same "$(found raptorlake cycles)" \
		'pcore generic ok cpu_core config=0x3c ecore generic ok cpu_atom config=0x3c'
	same "$(found raptorlake topdown-retiring)" \
		'pcore sysfs ok cpu_core config=0x8000 ecore sysfs ok cpu_atom config=0xc2'
}

test_a_hybrid_model_with_its_e_cores_off_is_plain() {
	fake_machine raptorlake
	fake_file $DEVICES/cpu_atom/cpus ''
	same "$(found raptorlake cycles)" 'generic ok cpu_core config=0x3c'
}

test_slots_that_the_kernel_hides_are_not_supported() {
	fake_machine raptorlake
	rm ".fake$DEVICES/cpu_core/events/slots"
	same "$(found raptorlake tma_slots)" 'pcore alias not_supported cpu_core config=0x400'
}

test_hardware_names_of_any_cpu_are_no_error_without_a_pmu() {
	run 0 fake nopmu cpuperf stat --format=csv -o counts \
		-e cs,cycles,tma_slots,PM_RUN_CYC,cpu_atom/instructions/,power/energy-pkg/ true
	same "$(grep -c ',count,.*not_supported$' counts)" 5
	run 125 fake nopmu cpuperf stat -e cycels true
}

test_an_uncore_name_opens_on_each_box_of_its_kind() {
	local box
	fake_machine raptorlake
	for box in 0 1; do
		fake_pmu uncore_imc_$box 2$box 0 format/event=config:0-7 format/umask=config:8-15 \
			events/reads=event=0x4,umask=0x3 events/reads.scale=0.5 events/reads.unit=MiB
	done
	fake_pmu uncore_imc_free_running_0 30 0 format/event=config:0-7 events/reads=event=0xff
	run 0 fake raptorlake cpuperf stat -a --format=csv -o counts \
		-e imc/reads/,UNC_M_CAS_COUNT_RD,uncore_imc_1/event=0x7/ true
	same "$(fake_opens | awk '/^uncore/ { print $1, $2 }' | sort -u | xargs)" \
		'uncore_imc_0 0x22 uncore_imc_0 0x304 uncore_imc_1 0x22 uncore_imc_1 0x304 uncore_imc_1 0x7'
	same "$(cell counts unit imc/reads/)" MiB
	run 125 fake raptorlake cpuperf stat -a -e uncore_imc/raeds/ true
	has err 'Did you mean uncore_imc/reads/'
}

test_a_term_that_the_kernel_leaves_open_must_be_given() {
	fake_machine zen4
	fake_pmu fabric 20 0 format/event=config:0-7 format/port=config:8-11 'events/bytes=event=0x1,port=?'
	same "$(found zen4 fabric/bytes,port=3/)" 'sysfs ok fabric config=0x301'
	run 125 fake zen4 cpuperf stat -a -e fabric/bytes/ true
	has err 'such as port=0'
}

test_tracepoints_match_globs() {
	fake_machine zen4
	rm .fake/sys/kernel # a link to the real one
	fake_file /sys/kernel/tracing/events/sched/enable 0
	fake_file /sys/kernel/tracing/events/sched/sched_switch/id 17
	fake_file /sys/kernel/tracing/events/sched/sched_wakeup/id 18
	fake_file /sys/kernel/tracing/events/irq/softirq_entry/id 19
	run 0 fake zen4 cpuperf list --names '*:s*'
	has out '^irq:softirq_entry$'
	run 0 fake zen4 cpuperf plan --format=csv -e 'sched:*:k'
	has out 'sched:sched_switch:k,.*0x11'
	has out 'sched:sched_wakeup:k,.*0x12'
	lacks out 'irq|enable'
	run 125 fake zen4 cpuperf plan -e sched:sched_swtich
	has err 'Did you mean sched:sched_switch'
}

test_the_recording_has_the_topology() {
	local cpu
	need jq
	fake_machine zen4 8
	for cpu in 0 1 2 3 4 5 6 7; do
		fake_file /sys/devices/system/cpu/cpu$cpu/topology/thread_siblings_list $((cpu & 6))-$((cpu | 1))
		fake_file /sys/devices/system/cpu/cpu$cpu/topology/core_siblings_list $((cpu & 4))-$((cpu | 3))
		fake_file /sys/devices/system/cpu/cpu$cpu/topology/die_cpus_list $((cpu & 4))-$((cpu | 3))
	done
	run 0 fake zen4 cpuperf stat --format=json -o recording -e cs true
	same "$(jq -c '.platform | [.cpu, .cpus, .cores, .packages, .threads_per_core]' recording)" '["zen4",8,4,2,2]'
}

run_tests "$@"
