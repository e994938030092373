/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/bottleneck.h"

#include "analyze/analysis.h"

static const char *find_node(const struct section *total)
{
	const struct core_result *busiest = NULL;

	for (const struct core_result *core = total->cores; core < total->cores + total->nr_cores;
	     core++)
		if ((core->verdict == VERDICT_BOTTLENECK || core->verdict == VERDICT_TIE) &&
		    (!busiest || core->time_share > busiest->time_share))
			busiest = core;
	return busiest ? busiest->bottleneck->name : NULL;
}

int bottleneck_select(struct recording *profile, const struct recording *tree,
		      const struct counts *counts, struct error *err)
{
	struct analysis *analysis = NULL;
	struct results *results;
	int rc = analysis_new(&analysis, tree, err);

	if (rc == 0)
		rc = analysis_run(analysis, counts, &results, err);
	if (rc == 0 && results->nr_sections)
		profile->selection.node =
			arena_strdup(&profile->arena, find_node(results->sections));
	if (rc == 0 && !profile->selection.node)
		recording_note(profile, "No bottleneck was found, so the profile is of CPU time.");
	analysis_free(analysis);
	return rc;
}
