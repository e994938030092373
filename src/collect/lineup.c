/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/lineup.h"

#include <errno.h>
#include <stdio.h>

#include "collect/starvation.h"
#include "plan/fit.h"

static struct diagnosis diagnose(const struct lineup *lineup, const struct event *event, int error,
				 struct place place)
{
	bool attached = lineup->target->kind == TARGET_TASKS && place.cpu < 0;

	return diagnose_refusal(lineup->cpu, &(struct refusal){ .error = error,
								.event = event,
								.system_wide = place.cpu >= 0,
								.pid = attached ? place.task : 0 });
}

/* Beside events that the user named, others are only there in case they come free. */
static bool would_be_missed(const struct lineup *lineup, const struct demand_item *item)
{
	const struct selection *selection = &lineup->selection;

	if (item->need == NEED_OPTIONAL)
		return !selection->events && !selection->metrics && !selection->preset &&
		       !selection->definitions.nr;
	return item->need < NEED_YARDSTICK;
}

static void add_gap(struct lineup *lineup, const struct demand_item *item,
		    const struct diagnosis *diagnosis)
{
	if (!would_be_missed(lineup, item))
		return;
	vec_each(gap, &lineup->gaps) {
		if (strcmp(gap->diagnosis.why, diagnosis->why) != 0)
			continue;
		gap->nr_others += strcmp(gap->first, item->event.name) != 0;
		return;
	}
	vec_add(&lineup->gaps, (struct lineup_gap){ item->event.name, 0, *diagnosis });
}

/* The kernel accepts these without kernel mode, and then counts 0. */
static bool happens_in_kernel(const struct event *event)
{
	if (event->kind != EVENT_SOFTWARE)
		return false;
	return event->attr_type == PERF_TYPE_TRACEPOINT ||
	       (event->attr_type == PERF_TYPE_SOFTWARE &&
		(event->attr_config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		 event->attr_config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		 event->attr_config == PERF_COUNT_SW_CGROUP_SWITCHES));
}

static int replan(struct lineup *lineup, struct error *err)
{
	struct plan *plan;
	int rc = plan_new(&plan, lineup->demand, &lineup->limits, err);

	if (rc < 0)
		return rc;
	plan_free(lineup->plan);
	lineup->plan = plan;
	return 0;
}

static int make_demand(struct lineup *lineup, struct error *err)
{
	const struct cpu *cpu = lineup->cpu;
	struct demand *demand;
	int rc = demand_new(&demand, cpu, machine_platform(cpu->machine), &lineup->selection,
			    lineup->target->kind == TARGET_CPUS, err);

	if (rc < 0)
		return rc;
	demand_free(lineup->demand);
	lineup->demand = demand;
	lineup->gaps.nr = 0;
	vec_each(item, &demand->items) {
		struct event *event = &item->event;

		if (event->status != STATUS_OK && event->kind == EVENT_CORE &&
		    cpu->cores[0].absent) {
			struct diagnosis diagnosis = diagnose_no_pmu(cpu);

			add_gap(lineup, item, &diagnosis);
		}
		if (lineup->user_only && event->status == STATUS_OK && !event->has_privilege &&
		    happens_in_kernel(event))
			event->status = STATUS_NOT_PERMITTED;
	}
	return replan(lineup, err);
}

int lineup_init(struct lineup *lineup, const struct cpu *cpu, const struct selection *selection,
		const struct target *target, struct error *err)
{
	*lineup = (struct lineup){ .cpu = cpu, .target = target, .selection = *selection };
	lineup->limits.watchdog = machine_platform(cpu->machine)->watchdog;
	lineup->limits.per_task = target->kind == TARGET_COMMAND || target->kind == TARGET_TASKS;
	return make_demand(lineup, err);
}

void lineup_free(struct lineup *lineup)
{
	plan_free(lineup->plan);
	demand_free(lineup->demand);
	vec_free(&lineup->gaps);
}

int lineup_explain(const struct lineup *lineup, const struct group_failure *failure,
		   struct error *err)
{
	const struct event *event = &failure->member->event;
	struct diagnosis diagnosis = diagnose(lineup, event, failure->error, failure->place);
	char what[256];

	snprintf(what, sizeof(what), "count %s", event->name);
	return diagnosis_error(&diagnosis, failure->error, what, err);
}

static bool is_shortage(int error)
{
	return error == -EMFILE || error == -ENFILE || error == -ENOMEM || error == -ESRCH;
}

/* For an event that was refused with that error, at the place of the failure. */
static bool user_mode_would_do(const struct lineup *lineup, struct event event, int error,
			       const struct group_failure *failure)
{
	int rc;

	if ((error != -EACCES && error != -EPERM) || lineup->selection.exclude ||
	    (event.kind != EVENT_CORE && event.kind != EVENT_SOFTWARE))
		return false;
	event.encoding.exclude |= EXCLUDE_KERNEL | EXCLUDE_HV;
	rc = group_try_event(&event, NULL, failure->place, failure->flags);
	return rc != -EACCES && rc != -EPERM;
}

/* The event without which the kernel refuses this member whatever our rights; or NULL. */
static const struct event *needed_leader(const struct plan_group *group,
					 const struct plan_member *member)
{
	bool is_fraction = member > group->members.at && member->event.kind == EVENT_CORE &&
			   event_is_fraction(&member->event);

	return is_fraction ? &group->members.at[0].event : NULL;
}

/* Tries each event of the PMU that refused one. Returns how many it took out of the demand. */
static unsigned drop_refused(struct lineup *lineup, const struct group_failure *failure)
{
	bool *tried = mem_alloc(lineup->demand->items.nr + 1, sizeof(*tried));
	unsigned nr_dropped = 0;

	vec_each(group, &lineup->plan->groups) {
		vec_each(member, &group->members) {
			const struct event *leader = needed_leader(group, member);
			struct diagnosis diagnosis;
			struct demand_item *item;
			int rc;

			if (member->item < 0 || tried[member->item] ||
			    strcmp(member->event.pmu, failure->member->event.pmu) != 0)
				continue;
			tried[member->item] = true;
			rc = group_try_event(&member->event, leader, failure->place,
					     failure->flags);
			if (rc == 0 || is_shortage(rc) ||
			    user_mode_would_do(lineup, leader ? *leader : member->event, rc,
					       failure))
				continue;
			item = &lineup->demand->items.at[member->item];
			diagnosis = diagnose(lineup, &member->event, rc, failure->place);
			/* A leader comes back with its members; counting it again would never end.
			 */
			nr_dropped += item->event.status == STATUS_OK;
			item->event.status = diagnosis.status;
			add_gap(lineup, item, &diagnosis);
		}
	}
	free(tried);
	return nr_dropped;
}

static bool leave_a_counter(struct lineup *lineup, const struct core *core)
{
	unsigned *spare = &lineup->limits.spare[core->type];

	if (*spare + 1 >= starvation_nr_counters(core))
		return false;
	++*spare;
	lineup->regrouped = true;
	return true;
}

static int give_way(struct lineup *lineup, const struct group_failure *failure, struct error *err)
{
	const struct plan_group *group = failure->plan;

	if (is_shortage(failure->error))
		return lineup_explain(lineup, failure, err);
	if (user_mode_would_do(lineup, failure->member->event, failure->error, failure)) {
		lineup->user_only = true;
		lineup->selection.exclude = EXCLUDE_KERNEL | EXCLUDE_HV;
		return make_demand(lineup, err);
	}
	if (drop_refused(lineup, failure) ||
	    (group->kind == EVENT_CORE &&
	     leave_a_counter(lineup, cpu_core(lineup->cpu, group->core))))
		return replan(lineup, err);
	return error_set(err, failure->error,
			 "cannot count %s together with %s (%s). Count them in separate runs.",
			 failure->member->event.name, group->members.at[0].event.name,
			 strerror(-failure->error));
}

static bool give_way_to_starvation(struct lineup *lineup)
{
	bool changed = false;

	for (unsigned i = 0; i < lineup->cpu->nr_cores; i++) {
		const struct core *core = &lineup->cpu->cores[i];

		changed |= starvation_found(lineup->plan, &lineup->limits, lineup->cpu, core) &&
			   leave_a_counter(lineup, core);
	}
	return changed;
}

/* Last to first, so that no refusal comes after the command has run. */
static int open_passes(const struct plan *plan, struct bank *bank,
		       const struct bank_request *request, struct group_failure *failure)
{
	int rc = 0;

	for (unsigned pass = plan->nr_passes; rc == 0 && pass-- > 0;) {
		bank_close(bank);
		rc = bank_open(bank, plan, pass, request, failure);
	}
	return rc;
}

int lineup_settle(struct lineup *lineup, struct bank *bank, const struct bank_request *request,
		  struct error *err)
{
	for (;;) {
		struct group_failure failure;
		int rc;

		if (give_way_to_starvation(lineup))
			rc = replan(lineup, err);
		else if (open_passes(lineup->plan, bank, request, &failure) < 0)
			rc = give_way(lineup, &failure, err);
		else
			return 0;
		if (rc < 0)
			return rc;
	}
}
