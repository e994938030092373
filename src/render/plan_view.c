/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/plan_view.h"

#include <inttypes.h>
#include <linux/perf_event.h>

#include "base/quote.h"
#include "render/escape.h"

#define NAME_COLUMN 12
#define CODE_COLUMN 60

/* The member that is opened in its place. */
static const struct plan_member *original_of(const struct plan_group *group,
					     const struct plan_member *member)
{
	return member->copy_of < 0 ? member : &group->members.at[member->copy_of];
}

static struct counter_name counter_name(const struct cpu *cpu, const struct plan_group *group,
					const struct plan_member *member)
{
	int slot = original_of(group, member)->slot;

	return slot < 0 ? (struct counter_name){ "" } : cpu_counter_name(cpu, slot);
}

/* The raw code where it is known: for a generic event, what the kernel makes of it. */
static uint64_t config_of(const struct event *event)
{
	return event->attr_type != PERF_TYPE_RAW && event->source == SOURCE_GENERIC &&
			       !(event->encoding.config & CODE_UNKNOWN) ?
		       event->encoding.config :
		       event->attr_config;
}

static const char *privilege_of(const struct event *event)
{
	unsigned exclude = event->encoding.exclude & (EXCLUDE_USER | EXCLUDE_KERNEL);

	return exclude == EXCLUDE_KERNEL ? "u" : exclude == EXCLUDE_USER ? "k" : "";
}

static const char *role_of(const struct plan_group *group)
{
	return group->is_clock		 ? "clock" :
	       group->pinned		 ? "pinned" :
	       group->kind == EVENT_CORE ? "turns" :
					   "always";
}

static void text_member(struct text *text, const struct cpu *cpu, const struct plan_group *group,
			const struct plan_member *member)
{
	const struct event *event = &member->event;

	text_pad(text, 2);
	text_inked(text, INK_DIM, counter_name(cpu, group, member).text);
	text_pad(text, NAME_COLUMN);
	text_fit(text, event->name, CODE_COLUMN - NAME_COLUMN - 1);
	text_pad(text, CODE_COLUMN);
	if (event->kind != EVENT_TOOL)
		text_printf(text, "%#" PRIx64, config_of(&original_of(group, member)->event));
	if (event->encoding.config1)
		text_printf(text, "/%#" PRIx64, event->encoding.config1);
	if (*privilege_of(event))
		text_printf(text, ":%s", privilege_of(event));
	text_newline(text);
}

/* Only the groups that share a core's counters are numbered. */
static void text_heading(struct text *text, const struct plan *plan, const struct plan_group *group,
			 unsigned nr_turns[NR_CORE_TYPES])
{
	text_ink(text, INK_BOLD);
	if (plan_group_takes_turns(group))
		text_printf(text, "Group %u", ++nr_turns[group->core]);
	else
		text_put(text, group->pinned ? "Pinned" : "Apart");
	text_ink(text, INK_PLAIN);
	text_dot(text);
	text_put(text, group->members.at[0].event.pmu);
	if (plan->nr_passes > 1) {
		text_dot(text);
		text_printf(text, "pass %u", group->pass + 1);
	}
	if (group->is_clock) {
		text_dot(text);
		text_put(text, "times the stay on this core type");
	}
	text_newline(text);
}

static void text_summary(struct text *text, const struct plan *plan, const struct core *core,
			 unsigned nr)
{
	if (!nr)
		return;
	text_inked(text, INK_BOLD, core->title);
	if (plan->nr_passes > 1)
		text_printf(text, ": %u passes, one group in each.", plan->nr_passes);
	else if (nr == 1)
		text_put(text, ": 1 group, which counts all the time.");
	else
		text_printf(text, ": %u groups take turns, each for %.0f%% of the time.", nr,
			    100.0 / nr);
	text_newline(text);
}

void plan_view_text(struct text *text, const struct plan *plan, const struct cpu *cpu)
{
	unsigned nr_turns[NR_CORE_TYPES] = { 0 };

	vec_each(group, &plan->groups) {
		text_heading(text, plan, group, nr_turns);
		vec_each(member, &group->members)
			text_member(text, cpu, group, member);
		text_newline(text);
	}
	vec_each(member, &plan->dropped) {
		text_printf(text, "Not supported: %s %s", member->event.name,
			    core_type_names[member->event.core]);
		text_newline(text);
	}
	for (unsigned i = 0; i < cpu->nr_cores; i++)
		text_summary(text, plan, &cpu->cores[i], nr_turns[cpu->cores[i].type]);
}

void plan_view_csv(FILE *out, const struct plan *plan, const struct cpu *cpu)
{
	fputs("group,pass,role,core,pmu,counter,name,config,config1,privilege\n", out);
	vec_each(group, &plan->groups) {
		vec_each(member, &group->members) {
			const struct event *event = &member->event;

			fprintf(out, "%td,%u,%s,%s,%s,%s,", group - plan->groups.at + 1,
				group->pass + 1, role_of(group), core_type_names[group->core],
				event->pmu, counter_name(cpu, group, member).text);
			csv_field(out, event->name, ",");
			fprintf(out, ",0x%" PRIx64 ",0x%" PRIx64 ",%s\n",
				config_of(&original_of(group, member)->event),
				event->encoding.config1, privilege_of(event));
		}
	}
	vec_each(member, &plan->dropped) {
		fprintf(out, ",,not_supported,%s,,,", core_type_names[member->event.core]);
		csv_field(out, member->event.name, ",");
		fputs(",,,\n", out);
	}
}

static void json_group(FILE *out, const struct cpu *cpu, const struct plan_group *group)
{
	fprintf(out, "{\"pass\":%u,\"role\":\"%s\",\"core\":\"%s\",\"pmu\":", group->pass + 1,
		role_of(group), core_type_names[group->core]);
	json_quote(out, group->members.at[0].event.pmu);
	fputs(",\"events\":[", out);
	vec_each(member, &group->members) {
		const struct event *event = &member->event;

		fputs(member == group->members.at ? "\n  {\"name\":" : ",\n  {\"name\":", out);
		json_quote(out, event->name);
		fprintf(out,
			",\"counter\":\"%s\",\"config\":\"0x%" PRIx64 "\",\"config1\":\"0x%" PRIx64
			"\",\"privilege\":\"%s\"}",
			counter_name(cpu, group, member).text,
			config_of(&original_of(group, member)->event), event->encoding.config1,
			privilege_of(event));
	}
	fputs("]}", out);
}

void plan_view_json(FILE *out, const struct plan *plan, const struct cpu *cpu)
{
	fputs("{\"cpu\":", out);
	json_quote(out, cpu->name);
	fprintf(out, ",\"passes\":%u,\"groups\":[", plan->nr_passes);
	vec_each(group, &plan->groups) {
		fputs(group == plan->groups.at ? "\n " : ",\n ", out);
		json_group(out, cpu, group);
	}
	fputs("],\n\"not_supported\":[", out);
	vec_each(member, &plan->dropped) {
		fputs(member == plan->dropped.at ? "" : ",", out);
		json_quote(out, member->event.name);
	}
	fputs("]}\n", out);
}

/* Raw codes need no event table in that perf, and `report` matches them to names again. */
static void perf_event(FILE *list, const struct event *event)
{
	const char *privilege =
		event->has_privilege && event->kind != EVENT_CORE ? "" : privilege_of(event);

	if (event->kind != EVENT_CORE || event->encoding.config & CODE_UNKNOWN) {
		if (event->core == CORE_ANY)
			fprintf(list, "%s%s%s", event->name,
				*privilege && !event->has_privilege ? ":" : "",
				event->has_privilege ? "" : privilege);
		else
			fprintf(list, "%s/%s/%s", event->pmu, event->name,
				event->has_privilege ? "" : privilege);
		return;
	}
	fprintf(list, "%s/config=0x%" PRIx64, event->pmu, config_of(event));
	if (event->encoding.config1)
		fprintf(list, ",config1=0x%" PRIx64, event->encoding.config1);
	fprintf(list, "/%s", privilege);
}

/* perf has no use for a clock, and finds an uncore event's boxes and instances itself. */
static void perf_group(FILE *list, const struct plan_group *group, const struct demand *demand,
		       bool *named)
{
	bool braces = group->kind == EVENT_CORE;
	unsigned nr = 0;

	vec_each(member, &group->members) {
		const struct demand_item *item =
			member->item < 0 ? NULL : &demand->items.at[member->item];

		if (item && (item->need == NEED_CLOCK || (!braces && named[item->row])))
			continue;
		if (member->copy_of >= 0 && !group->is_clock)
			continue;
		if (item)
			named[item->row] = true;
		fputs(ftell(list) ? "," : "", list);
		fputs(braces && !nr++ ? "{" : "", list);
		perf_event(list, &member->event);
	}
	fputs(nr ? group->pinned ? "}:D" : "}" : "", list);
}

void plan_view_perf(FILE *out, const struct plan *plan, const struct demand *demand,
		    const char *workload)
{
	for (unsigned pass = 0; pass < plan->nr_passes; pass++) {
		struct arena arena = { 0 };
		bool *named = arena_alloc(&arena, demand->items.nr, sizeof(bool));
		char *events = NULL;
		size_t size;
		FILE *list = mem_checked(open_memstream(&events, &size));

		vec_each(group, &plan->groups)
			if (group->pass == pass)
				perf_group(list, group, demand, named);
		fclose(list);
		fprintf(out, "perf stat -e %s %s\n",
			quote_words(&arena, (const char *const *)&events, 1), workload);
		free(events);
		arena_free(&arena);
	}
}
