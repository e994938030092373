#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Completion in bash and zsh.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=completion/cpuperf
. "$SOURCE/completion/cpuperf"

# offers WORD...: what bash offers after those words, split as bash splits them.
offers() {
	COMP_WORDS=(cpuperf "$@")
	COMP_CWORD=$#
	_cpuperf || true
	printf '%s\n' "${COMPREPLY[@]}" | sort | paste -sd ' '
}

test_commands_and_options() {
	same "$(offers pl)" plan
	same "$(offers --v)" --version
	same "$(offers plan --lev)" --level
	same "$(offers plan -l 2 --he)" --help
}

test_values_follow_a_space_or_an_equals_sign() {
	same "$(offers plan --cpu raptor)" raptorlake
	same "$(offers plan --cpu = raptor)" raptorlake
	same "$(offers plan --core =)" "ecore pcore"
	same "$(offers stat --core e)" "each ecore"
	same "$(offers plan --format c)" csv
}

test_events_complete_within_a_list_in_the_case_typed() {
	same "$(offers plan -e cycles,page-f)" cycles,page-faults
	same "$(offers plan -e cycles : u,page-f)" u,page-faults
	same "$(offers plan --cpu zen4 -e ex_ret_ucode_o)" ex_ret_ucode_ops
	same "$(offers plan --cpu zen4 -e EX_RET_UCODE_O)" EX_RET_UCODE_OPS
	same "$(offers plan --cpu skylake -e ex_ret_ucode_o)" ""
}

test_nodes_and_metrics_are_those_of_the_cpu() {
	same "$(offers plan --cpu raptorlake --node dram)" dram_bound
	same "$(offers plan --cpu raptorlake --node reorder)" reorder_buffer
	same "$(offers plan --cpu zen4 --node dram)" ""
	same "$(offers plan --cpu zen4 -M PipelineL)" "PipelineL1 PipelineL2"
}

test_the_workloads_words_are_not_ours() {
	same "$(cpuperf --complete plan -e cycles sleep --lev)" "command 4"
	same "$(cpuperf --complete plan -l 2 -- '')" "command 5"
	same "$(cpuperf --complete plan -o '')" files
}

# Stands in for the builtins that exist only while zsh is completing.
test_zsh_offers_the_same() {
	need zsh
	cat >try.zsh <<-'END'
		compset() { IPREFIX=${(M)PREFIX##$~2}; }
		compadd() { print -r -- "${@[2,-1]}"; }
		words=(cpuperf "$@") CURRENT=$(($# + 1)) PREFIX=${@[-1]}
		fpath=($SOURCE/completion)
		autoload _cpuperf
		_cpuperf
	END
	same "$(zsh -f try.zsh pl)" plan
	same "$(zsh -f try.zsh plan --cpu=raptorlake --node=dram)" dram_bound
	same "$(zsh -f try.zsh plan -e cycles,page-f)" page-faults
}

run_tests "$@"
