# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# The machines of fake.sh. Codes and counter rules are those of Linux's drivers. In a mask of
# counters, fixed ones start at bit 32 and top-down metrics at bit 48.

# fake_x86 VENDOR FAMILY MODEL BRAND FLAGS
fake_x86() {
	fake_file /proc/cpuinfo "$(printf '%s\t: %s\n' processor 0 vendor_id "$1" 'cpu family' "$2" \
		model "$3" 'model name' "$4" stepping 1 'cpu MHz' 2000.000 \
		flags "fpu tsc constant_tsc $5" bogomips 4000.00)"
}

fake_x86_formats=(format/{umask=config:8-15,edge=config:18,inv=config:23,cmask=config:24-31})

# fake_intel_core NAME TYPE FIRST_CPU LAST_CPU [FILE=TEXT...]
fake_intel_core() {
	fake_device "$1" core "${@:2}" "cpus=$3-$4" caps/max_precise=3 "${fake_x86_formats[@]}" \
		format/{event=config:0-7,offcore_rsp=config1:0-63,ldlat=config1:0-15} \
		events/{cpu-cycles=event=0x3c,instructions=event=0xc0,ref-cycles=event=0x00\,umask=0x03}
	fake_rule generic "$1" 0 0x3c 1 0xc0 2 0x4f2e 3 0x412e 4 0xc4 5 0xc5 6 0x13c 9 0x300
	fake_rule precise "$1" 0/0 3
	fake_rate "$1" 0x3c 1 0x300 1 0x13c 1 0xc4 0.2 0xc5 0.004 0x4f2e 0.01 0x412e 0.002
}

fake_describe_raptorlake() {
	local name number=0 metrics=() slots=()
	fake_x86 GenuineIntel 6 183 '13th Gen Intel(R) Core(TM) i9-13900K' 'arch_perfmon hybrid_cpu'

	for name in retiring bad-spec fe-bound be-bound heavy-ops br-mispredict fetch-lat mem-bound; do
		metrics+=("events/topdown-$name=event=0x00,umask=0x8$number")
		slots+=("0x8${number}00" $((1 << (48 + number))))
		number=$((number + 1))
	done
	fake_intel_core cpu_core 4 0 $(($1 / 2 - 1)) format/frontend=config1:0-23 \
		events/slots=event=0x00,umask=0x4 "${metrics[@]}"
	fake_rule counters cpu_core 0/0 0xff 0/0x80000000000000c0 0xf 0x40/0xc0 0xf 0x80/0xf0 0xf 0xd0/0xf0 0xf \
		0x2e/0xff 0xff 0x3c/0xff 0xff 0xc0 0x1000000ff 0x100 0x100000000 0x3c 0x2000000ff \
		0x300 0x400000000 0x13c 0x4000000ff 0x400 0x800000000 0x4a4/0xffff 1 0x8a4/0xffff 1 \
		"${slots[@]}"
	fake_rate cpu_core 0xc0 2 0x100 2 0x400 6 0x1a4 6 0x10ad 0 0x8000 1.8 0x8100 0.6 0x8200 1.2 \
		0x8300 2.4 0x8400 0.3 0x8500 0.48 0x8600 0.9 0x8700 1.8

	fake_intel_core cpu_atom 10 $(($1 / 2)) $(($1 - 1)) \
		events/topdown-{retiring=event=0xc2,bad-spec=event=0x73,fe-bound=event=0x71,be-bound=event=0x74}
	fake_rule counters cpu_atom 0/0 0x3f 0xc0 0x10000003f 0x3c 0x20000003f 0x300 0x400000000 \
		0x13c 0x40000003f
	fake_rate cpu_atom 0xc0 1 0xc2 1.25 0x73 0.25 0x473 0.2 0x373 0.05 0x71 1 0x7271 0.6 \
		0x8d71 0.4 0x74 2.5 0x174 0.5
}

fake_describe_zen4() {
	fake_x86 AuthenticAMD 25 97 'AMD Ryzen 9 7950X 16-Core Processor' 'perfctr_core perfmon_v2'
	fake_device cpu core 4 0 $(($1 - 1)) caps/max_precise=0 "${fake_x86_formats[@]}" \
		format/event=config:0-7,32-35 events/{cpu-cycles=event=0x76,instructions=event=0xc0}
	fake_rule generic cpu 0 0x76 1 0xc0 2 0xff60 3 0x964 4 0xc2 5 0xc3 7 0xa9 9 0x100000120
	fake_rule counters cpu 0/0 0x3f
	fake_rate cpu 0x76 1 0x100000120 1 0xc0 1.5 0xc2 0.2 0xc3 0.004 0x96 0.001 0xff60 0.01 \
		0x964 0.002 0xc1 1.8 0x1000000c2 0.18 0x7aa 2.4 0x1000001a0 0.9 0x1060001a0 0.1 \
		0x100001ea0 2.7 0x1000060a0 0 0x2d6 0.5 0xa2d6 0.4
}

fake_describe_power9() {
	fake_file /proc/cpuinfo "$(printf '%s\t: %s\n' processor 0 \
		cpu 'POWER9 (architected), altivec supported' clock 2000.000000MHz \
		revision '2.0 (pvr 004e 1200)' && printf '\nplatform\t: pSeries')"
	fake_device cpu core 4 0 $(($1 - 1)) caps/pmu_name=POWER9 \
		format/{event=config:0-51,pmcxsel=config:0-7,unit=config:12-15,pmc=config:16-19} \
		events/{cpu-cycles=event=0x1e,instructions=event=0x02}
	fake_rule generic cpu 0 0x1e 1 2 2 0x100fc 3 0x2c04e 4 0x4d05e 5 0x400f6 7 0x100f8 8 0x1e054
	fake_rule counters cpu 0/0 0xf 0x10000/0x80000000000f0000 1 0x20000/0xf0000 2 0x30000/0xf0000 4 \
		0x40000/0xf0000 8 0x500fa 0x18 0x600f4 0x22 0x400fa 0x18 0x200f4 0x22 0x1e 0x2f 2 0x1f
	fake_rate cpu 0x1e 1 0x600f4 1 0x200f4 1 2 0.5 0x500fa 0.5 0x400fa 0.5 0x4d05e 0.1 \
		0x400f6 0.002 0x100fc 0.2 0x2c04e 0.01 0x100f2 0.25 0x100f8 0.15 0x1e054 0.5 \
		0x2c010 0.35 0x2d018 0.1 0x1001c 0.05
}

fake_describe_nopmu() {
	fake_x86 GenuineIntel 6 143 'Intel(R) Xeon(R) Processor' hypervisor
}
