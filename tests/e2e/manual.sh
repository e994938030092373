#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# The manual says what the program does: the same commands and options, and examples that run.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake/fake.sh
. "$SOURCE/tests/fake/fake.sh"

commands() { cpuperf --help | awk '/^  [a-z]/ { print $1 }'; }

# plain PAGE: with the escapes that stand for ASCII characters replaced, and fonts removed.
plain() {
	sed -E "s/\\\\f[BIRP]|\\\\[&%:c]//g; s/\\\\-/-/g; s/\\\\\\(aq/'/g; s/\\\\\\(dq/\"/g
		s/\\\\\\(ha/^/g; s/\\\\\\(ti/~/g; s/\\\\\\(ga/\`/g; s/\\\\e|\\\\\\(rs/\\\\/g" "$1"
}

# The options in the text on standard input, one a line.
options_in() {
	tr -cs 'a-zA-Z0-9_-' '\n' | grep -E '^(-[a-zA-Z]|--[a-z][a-z-]+)$' | grep -vxE -- '-h|--help' |
		sort -u
}

help_options() {
	cpuperf "$1" --help | grep -oE '^(  -[a-zA-Z](, --[a-z-]+)?|      --[a-z-]+)' | options_in
}

# The options that head a paragraph of the section OPTIONS.
page_entries() {
	plain "$1" | sed -n '/^\.SH OPTIONS/,/^\.SH/p' |
		awk 'tag && /^(\.[BR]+ +"?)?-/ { print } { tag = /^\.T[PQ]/ }' | options_in
}

test_every_option_of_the_help_is_in_its_page() {
	local command
	for command in $(commands); do
		plain "$SOURCE/man/cpuperf-$command.1" | options_in >mentioned
		help_options "$command" | grep -vxFf mentioned | sed "s/^/$command /" >>out
	done
	[[ ! -s out ]] || fail "the manual lacks these options"
}

test_every_option_of_a_page_is_in_the_help() {
	local command
	for command in $(commands); do
		help_options "$command" >offered
		page_entries "$SOURCE/man/cpuperf-$command.1" | grep -vxFf offered |
			sed "s/^/$command /" >>out
	done
	[[ ! -s out ]] || fail "--help lacks these options"
}

test_the_main_page_has_every_command_and_leads_to_every_page() {
	local page
	plain "$SOURCE/man/cpuperf.1" >main
	same "$(sed -n '/^.SH COMMANDS/,/^.SH OPTIONS/s/^\.B \([a-z]*\)$/\1/p' main | sort | xargs)" \
		"$(commands | sort | xargs)"
	for page in "$SOURCE"/man/*.[1-8]; do
		page=${page##*/}
		[[ $page == cpuperf.1 ]] || has main "^\.BR ${page%.*} \(${page##*.}\)"
	done
}

test_references_lead_to_pages_that_exist() {
	local page
	for page in "$SOURCE"/man/*.[1-8]; do
		plain "$page"
	done | sed -nE 's/^\.BR (cpuperf[a-z-]*) "?\(([1-8])\).*/\1.\2/p' | sort -u >pages
	has pages cpuperf-stat.1
	while read -r page; do
		[[ -f $SOURCE/man/$page ]] || fail "there is no page $page"
	done <pages
}

# The lines of a page that start with "$ ", with their continuations and here-documents.
examples() {
	plain "$1" | awk '
		/^\.E[XE]/ { inside = /^\.EX/; next }
		ending != "" { print; if ($0 == ending) ending = ""; next }
		inside && (continued || sub(/^\$ /, "")) {
			print
			continued = /(\\|\|)$/
			if (match($0, /<<.?[A-Z]+/)) {
				ending = substr($0, RSTART, RLENGTH)
				gsub(/[^A-Z]/, "", ending)
			}
		}'
}

# Runs a page's examples in turn, in one directory, as a reader would.
try_examples() {
	local tool
	cp "$BUILD/examples/bench" "$SOURCE"/examples/*.csv .
	examples "$SOURCE/man/$1" >examples.sh
	for tool in jq perf cc pkg-config; do
		! grep -qE "(^|\| |\()$tool " examples.sh || need "$tool"
	done
	fake raptorlake bash -ex -o pipefail examples.sh &>shown || fail "$(tail -n 20 shown)"
}

for page in "$SOURCE"/man/*.[1-8]; do
	name=${page##*/}
	! grep -q '^\$ ' "$page" || eval "test_examples_of_${name//[.-]/_}() { try_examples $name; }"
done

run_tests "$@"
