/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/compare_runs.h"

#include "cli/command.h"
#include "cli/progress.h"

static int try_gates(const struct side *sides, size_t nr_sides, const gate_list *gates,
		     struct error *err)
{
	struct comparison comparison;
	int rc = 0;

	if (!gates->nr)
		return 0;
	comparison_init(&comparison, sides, nr_sides, true);
	for (size_t i = 0; rc == 0 && i < gates->nr; i++)
		rc = gate_mark(&gates->at[i], &comparison, err);
	comparison_free(&comparison);
	return rc;
}

static int run_rounds(struct trial *trial, struct side *sides, size_t nr_sides,
		      const struct run_options *options, const gate_list *gates, struct error *err)
{
	struct stopping stopping = options->stopping;
	double progress = 0;
	int64_t start_ns;
	int rc = 0;

	for (unsigned i = 0; rc == 0 && i < options->nr_warm_ups; i++) {
		progress_show(0, "warming up");
		rc = trial_round(trial, true, err);
	}
	start_ns = monotonic_ns();
	while (rc == 0 && progress < 1) {
		progress_show(progress, "round %zu", sides->runs.nr + 1);
		rc = trial_round(trial, false, err);
		if (rc == 0 && sides->runs.nr == 1)
			rc = try_gates(sides, nr_sides, gates, err);
		progress = stopping_progress(&stopping, sides, nr_sides,
					     (double)(monotonic_ns() - start_ns) / NS_PER_S);
	}
	progress_clear();
	return rc;
}

int compare_runs(struct side *sides, size_t nr_sides, const struct run_options *options,
		 const gate_list *gates, struct error *err)
{
	struct machine *machine = NULL;
	struct runner *runner = NULL;
	struct trial *trial = NULL;
	struct cpu cpu;
	int rc = machine_new(&machine, err) ?: runner_new(&runner, err);

	if (rc == 0) {
		cpu_detect(&cpu, machine);
		rc = trial_new(&trial, &cpu, runner, sides, nr_sides, &options->trial, err);
	}
	if (rc == 0)
		rc = run_rounds(trial, sides, nr_sides, options, gates, err);
	trial_free(trial);
	runner_free(runner);
	machine_free(machine);
	return rc;
}
