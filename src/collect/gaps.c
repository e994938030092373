/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/gaps.h"

#include <errno.h>
#include <stdio.h>

static bool serves_user(const struct lineup *lineup, const struct demand_item *item)
{
	const struct selection *selection = &lineup->selection;
	const struct event *event = &item->event;

	if (event->status != STATUS_OK || item->need >= NEED_YARDSTICK)
		return false;
	if (selection->mode == MODE_TOPDOWN)
		return event->kind == EVENT_CORE;
	if (item->need == NEED_ASKED || selection->definitions.nr)
		return true;
	/* Otherwise times are there for level 0, which comes with any request. */
	return event->kind != EVENT_TOOL && !(event->attr_type == PERF_TYPE_SOFTWARE &&
					      event->attr_config <= PERF_COUNT_SW_TASK_CLOCK);
}

bool gaps_leave_any(const struct lineup *lineup)
{
	vec_each(item, &lineup->demand->items)
		if (serves_user(lineup, item))
			return true;
	return false;
}

static void explain(const struct lineup_gap *gap, struct error *err)
{
	char what[256];

	if (gap->nr_others)
		snprintf(what, sizeof(what), "count %.200s and other events", gap->first);
	else
		snprintf(what, sizeof(what), "count %.200s", gap->first);
	diagnosis_error(&gap->diagnosis, 0, what, err);
}

static struct diagnosis diagnose_kernel_mode(const struct lineup *lineup)
{
	const struct event in_kernel = { .name = "", .pmu = "software", .kind = EVENT_SOFTWARE };

	return diagnose_refusal(lineup->cpu,
				&(struct refusal){ .error = EACCES, .event = &in_kernel });
}

void gaps_note(const struct lineup *lineup, struct recording *recording)
{
	if (lineup->user_only) {
		struct diagnosis diagnosis = diagnose_kernel_mode(lineup);

		recording_note(recording, "Counted in user mode only: %s. %s", diagnosis.why,
			       diagnosis.fix);
	}
	vec_each(gap, &lineup->gaps) {
		struct error sentence;

		explain(gap, &sentence);
		recording_note(recording, "C%s", sentence.text + 1);
	}
	if (lineup->regrouped)
		recording_note(
			recording,
			"The events were regrouped, since the kernel has fewer counters free than this CPU has. Another program or the hypervisor holds the rest.");
}

static const struct lineup_gap *main_gap(const struct lineup *lineup)
{
	vec_each(gap, &lineup->gaps)
		if (gap->diagnosis.status == STATUS_NOT_PERMITTED)
			return gap;
	return lineup->gaps.nr ? lineup->gaps.at : NULL;
}

static const struct event *first_dropped(const struct lineup *lineup, enum status status)
{
	vec_each(item, &lineup->demand->items)
		if (item->need == NEED_ASKED && item->event.status == status)
			return &item->event;
	return NULL;
}

int gaps_explain_all(const struct lineup *lineup, struct error *err)
{
	const struct lineup_gap *gap = main_gap(lineup);
	const struct event *event = first_dropped(lineup, STATUS_NOT_PERMITTED);
	bool is_tree = lineup->selection.mode == MODE_TOPDOWN;
	struct lineup_gap found = { .first = "the events of those metrics" };

	if (gap) {
		found = *gap;
	} else if (event) {
		found = (struct lineup_gap){ event->name, 0, diagnose_kernel_mode(lineup) };
	} else if (lineup->cpu->cores[0].absent) {
		found.diagnosis = diagnose_no_pmu(lineup->cpu);
	} else {
		event = first_dropped(lineup, STATUS_NOT_SUPPORTED);
		return error_set(err, -ENOTSUP,
				 "cannot count %s on this CPU; cpuperf list shows what it has",
				 event	 ? event->name :
				 is_tree ? "a top-down tree" :
					   found.first);
	}
	if (is_tree)
		diagnosis_error(&found.diagnosis, 0, "measure a top-down tree", err);
	else
		explain(&found, err);
	return found.diagnosis.status == STATUS_NOT_PERMITTED ? -EACCES : -ENOTSUP;
}
