/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/tools.h"

enum tool {
	TOOL_USER = TICKS_USER,
	TOOL_SYSTEM = TICKS_SYSTEM,
	TOOL_IDLE = TICKS_IDLE,
	TOOL_DURATION,
	TOOL_WAIT,
	TOOL_BLOCKED,
	TOOL_MAX_RSS,
	TOOL_CALLS,
	NR_NAMED_TOOLS,
	TOOL_SWITCHES, /* stands in for context-switches where we may not count them */
	TOOL_NONE,
};

static const char *const tool_names[NR_NAMED_TOOLS] = {
	"user_time", "system_time",  "idle_time", "duration_time",
	"wait_time", "blocked_time", "max_rss",	  "calls",
};

static bool applies(enum tool tool, const struct target *target)
{
	if (tool == TOOL_CALLS)
		return target->regions;
	if (tool == TOOL_IDLE)
		return target->kind == TARGET_CPUS;
	return tool <= TOOL_DURATION || target->kind == TARGET_COMMAND;
}

static bool is_listed(const tool_list *tools, enum tool tool, unsigned pass)
{
	vec_each(listed, tools)
		if (listed->tool == (int)tool && listed->pass == pass)
			return true;
	return false;
}

/* Every pass and core type has a copy of its own, all on one row. */
static void add_hidden(tool_list *tools, enum tool tool, unsigned pass, struct recording *recording)
{
	size_t nr_before = recording->counters.nr;
	size_t counter = recording_tool_counter(recording, tool_names[tool],
						tool == TOOL_MAX_RSS ? "bytes" :
						tool == TOOL_CALLS   ? NULL :
								       "ns");

	if (tool == TOOL_CALLS)
		recording->counters.at[counter].hidden = false;
	if (counter < nr_before) {
		struct counter copy = recording->counters.at[counter];

		copy.pass = (int)pass;
		counter = recording_add_counter(recording, &copy);
	}
	vec_add(tools, (struct tool_counter){ counter, pass, tool, STATUS_OK });
}

static void add_dropped(tool_list *tools, const struct plan_member *member)
{
	const struct event *event = &member->event;
	bool switches = event->status == STATUS_NOT_PERMITTED && event->kind == EVENT_SOFTWARE &&
			event->attr_type == PERF_TYPE_SOFTWARE &&
			event->attr_config == PERF_COUNT_SW_CONTEXT_SWITCHES &&
			!(event->has_privilege && (event->encoding.exclude & EXCLUDE_KERNEL));

	vec_add(tools,
		(struct tool_counter){ member->counter, 0, switches ? TOOL_SWITCHES : TOOL_NONE,
				       event->status });
}

void tools_describe(tool_list *tools, const struct plan *plan, const struct target *target,
		    struct recording *recording)
{
	vec_each(member, &plan->dropped)
		add_dropped(tools, member);
	vec_each(group, &plan->groups) {
		if (group->kind != EVENT_TOOL)
			continue;
		vec_each(member, &group->members) {
			int tool = kind_by_name(tool_names, NR_NAMED_TOOLS, member->event.name);
			bool hidden = recording->counters.at[member->counter].hidden;

			vec_add(tools,
				(struct tool_counter){ member->counter, group->pass,
						       tool < 0 ? TOOL_NONE : tool,
						       hidden ? STATUS_OK : STATUS_NOT_COUNTED });
		}
	}
	for (unsigned pass = 0; pass < plan->nr_passes; pass++)
		for (enum tool tool = 0; tool < NR_NAMED_TOOLS; tool++)
			if (applies(tool, target) && !is_listed(tools, tool, pass))
				add_hidden(tools, tool, pass, recording);
}

bool tools_give_switches(const tool_list *tools)
{
	vec_each(tool, tools)
		if (tool->tool == TOOL_SWITCHES)
			return true;
	return false;
}

void tools_report_region(const tool_list *tools, unsigned pass, uint64_t calls, uint64_t ns,
			 struct scope *scope)
{
	vec_each(tool, tools) {
		bool known = tool->tool == TOOL_CALLS || tool->tool == TOOL_DURATION;
		struct reading *reading;

		if (tool->pass != pass || (!known && tool->missing == STATUS_OK))
			continue;
		reading = scope_reading(scope, tool->counter);
		reading->present = true;
		if (known)
			reading->count += tool->tool == TOOL_CALLS ? calls : ns;
		else
			reading->status = tool->missing;
	}
}

static int64_t at_least_zero(int64_t ns)
{
	return ns > 0 ? ns : 0;
}

/* Negative if unknown. */
static int64_t from_outcome(enum tool tool, const struct stretch *stretch, bool inherit)
{
	const struct outcome *outcome = stretch->outcome;
	/* rusage covers the command's whole life and family, whatever the counters cover. */
	bool same_work = stretch->is_whole_life && (inherit || outcome->one_task);

	if (tool == TOOL_MAX_RSS)
		return outcome->max_rss_bytes && (inherit || outcome->one_task) ?
			       outcome->max_rss_bytes :
			       -1;
	if (!same_work)
		return -1;
	switch (tool) {
	case TOOL_USER:
		return at_least_zero(outcome->user_ns);
	case TOOL_SYSTEM:
		return at_least_zero(outcome->system_ns);
	case TOOL_SWITCHES:
		return outcome->context_switches;
	case TOOL_WAIT:
		return outcome->one_task ? outcome->wait_ns : -1;
	case TOOL_BLOCKED:
		return outcome->one_task ? at_least_zero(stretch->counted_ns - outcome->user_ns -
							 outcome->system_ns - outcome->wait_ns) :
					   -1;
	default:
		return -1;
	}
}

static bool report_ticks(const struct tool_counter *tool, const struct stretch *stretch,
			 const struct layout *layout, struct counts *counts)
{
	const ticks_list *before = stretch->before, *after = stretch->after;

	if (tool->tool >= NR_TICK_KINDS || !applies(tool->tool, layout->target) || !before ||
	    !before->nr || stretch->counted_ns < TICKS_SHORTEST_NS)
		return false;
	for (size_t i = 0; i < before->nr; i++)
		if (!before->at[i].known || !after->at[i].known)
			return false;
	for (size_t i = 0; i < before->nr; i++) {
		int64_t gain = after->at[i].ns[tool->tool] - before->at[i].ns[tool->tool];

		layout_add(layout, counts, &before->at[i].site, tool->counter,
			   &(struct reading){ .count = at_least_zero(gain) });
	}
	return true;
}

void tools_report(const tool_list *tools, unsigned pass, const struct stretch *stretch,
		  const struct layout *layout, struct counts *counts)
{
	vec_each(tool, tools) {
		int64_t value = -1;

		if (tool->pass != pass || report_ticks(tool, stretch, layout, counts))
			continue;
		if (tool->tool == TOOL_DURATION)
			value = stretch->counted_ns;
		else if (stretch->outcome)
			value = from_outcome(tool->tool, stretch, layout->target->inherit);
		if (value >= 0)
			layout_set_all(layout, counts, tool->counter,
				       &(struct reading){ .count = value });
		else if (tool->missing != STATUS_OK)
			layout_set_all(layout, counts, tool->counter,
				       &(struct reading){ .status = tool->missing });
	}
}
