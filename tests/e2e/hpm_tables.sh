#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# list --hpm-catalog, on small tables with the columns of IBM's.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

GROUP_HEADER='domain,name,schema index,event group length,flag,event count,event group offset,event indexes,description'

tables() {
	cat >groups.csv <<-END
		$GROUP_HEADER
		2,CORE_A,0,64,0,2,64,"(65535, 0, 0, 0)",
		1,Bus,1,128,0,2,128,"(0, 1, 0, 0)","Traffic, both ways"
	END
	cat >events.csv <<-END
		domain,counter offset,name,record byte offset,record length,description
		2,32,CORE_A,64,64,Of a core
		3,0,THREAD_A,0,0,Of a thread
		1,24,BUS_CYC,128,128,Bus cycles
		1,32,BUS_DATA,128,128,Bus data
		1,40,BUS_LOOSE,128,128,In no group
	END
	cat >formulae.csv <<-END
		Formula Name,Group,Formula Description,Formula,Unit
		BUSY,0,Share of cycles,BUS_DATA / BUS_CYC,%
	END
}

list() { run "$1" cpuperf list --format=csv --hpm-catalog "${@:2}"; }

test_joins_within_each_domain() {
	tables
	list 0 .
	has out '^event,core,CORE_A,CORE_A,1,0,0x60,'
	has out '^event,chip,Bus,BUS_DATA,1,1,0xa0,'
	has out '^event,chip,,BUS_LOOSE,'
	has out '^formula,chip,Bus,BUSY,.*BUS_DATA / BUS_CYC,%'
	lacks out THREAD_A
	same "$(<err)" ''
	mv out whole
	list 0 groups.csv
	cmp out whole
}

test_text_json_and_pattern() {
	tables
	run 0 cpuperf list --hpm-catalog . bus_data
	has out '^Bus .*chip'
	has out 'BUS_CYC'
	lacks out CORE_A
	need jq
	run 0 cpuperf list --hpm-catalog . --format=json
	same "$(jq -r '.[] | select(.group == "Bus").name' out | xargs)" 'BUS_CYC BUS_DATA BUSY'
}

test_reads_a_pasted_or_resaved_table() {
	tables
	list 0 .
	mv out clean
	{ printf '\357\273\2771\n2\n3\n|\n' && cat groups.csv && echo '|'; } | sed 's/$/\r/' >pasted.txt
	sed -i 's/,/;/g; 1s/counter offset/Counter_Offset/' events.csv
	list 0 pasted.txt
	cmp out clean
}

test_groups_alone() {
	tables
	rm events.csv formulae.csv
	list 0 groups.csv
	has out '^event,chip,Bus,,1,1,0xa0,'
	has err 'no names'
	printf '%s\n' "$GROUP_HEADER" '1,MCS_Read_BW,1,128,0,8,256,"(16, 17, 18, 19, 20, 21, 22, 23)",' >groups.csv
	list 0 groups.csv
	has out '^event,chip,MCS_Read_BW,PM_MCS_UP_128B_DATA_XFER_MC1,1,17,0x120,'
	echo '1,,1,128,0,3,"1,024","(0, 2, 2)",' >>groups.csv
	list 0 groups.csv
	has out '^group,chip,,,,,0x400,'
	has err 'groups.csv:3: slots 1 and 2 .* same index'
}

test_warns_of_a_slot_that_names_another_event() {
	tables
	sed -i 's/(0, 1,/(0, 2,/' groups.csv
	list 0 .
	has err 'groups.csv:3: .*slot 1 names BUS_LOOSE, but BUS_DATA lies there'
}

# damaged FILE SED_SCRIPT MESSAGE
damaged() {
	tables
	sed -i "$2" "$1"
	list 125 .
	has err "$3"
	same "$(<out)" ''
}

test_errors_name_the_row() {
	damaged events.csv 5,6d 'groups.csv:3: .*event index 1, but there are only 1 chip events'
	damaged groups.csv 3d 'formulae.csv:2: .*group index 0'
	damaged groups.csv 2,3d 'groups.csv:1: .*ends after its header'
	damaged groups.csv '3s/, 1, 0.*//' 'groups.csv:3: '
	damaged groups.csv '3s/,2,128,.*//' 'groups.csv:3: .*cut short'
	damaged groups.csv '3s/,2,128,/,5,128,/' 'groups.csv:3: .*fewer indexes'
	damaged groups.csv '2s/65535/x/' 'groups.csv:2: .*not a list'
	damaged groups.csv '2s/^2/9/' 'groups.csv:2: .*domain'
	damaged groups.csv '1s/event count/size/' "groups.csv:1: .*no column 'event count'"
	damaged events.csv '4s/24/2x/' "events.csv:4: 'counter offset' is '2x'"
	damaged events.csv '4s/^1/#REF!/' "events.csv:4: 'domain' is '#REF!'"
	damaged events.csv '4s/24/128/' 'events.csv:4: .*beyond its record'
	damaged events.csv '1s/$/,formula index/;4s/$/,0/;5s/$/,1/' 'events.csv:5: .*formula index 1, but there are only 1'
	damaged groups.csv 1d 'not an HPM table'
}

test_a_short_binary_catalog() {
	printf '24x7\0\0\0\100' >catalog
	list 125 catalog
	has err 'cut short at offset 0x8'
}

test_defaults_to_the_running_system() {
	local folder=root/sys/bus/event_source/devices/hv_24x7/interface
	mkdir -p $folder
	CPUPERF_SYSROOT=root list 125
	has err 'no 24x7 catalog'
	printf '24x7\0\0\0\100' >$folder/catalog
	CPUPERF_SYSROOT=root list 125
	has err 'interface/catalog: .*cut short'
}

test_our_table_is_listed_on_any_host() {
	run 0 cpuperf list --cpu power9 HPM_CS_INST
	has out HPM_CS_INST_USER
	run 0 cpuperf list --cpu power9 MCS_Read
	has out MCS_Read_BW
}

run_tests "$@"
