/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/hotspots.h"

static bool is_tally(const char *name)
{
	return !strcmp(name, "samples") || !strcmp(name, "lost_samples") ||
	       !strcmp(name, "throttles") || !strcmp(name, "duration_time");
}

const struct row *hotspots_event(const struct results *results, size_t index)
{
	const struct section *total = results->sections;

	for (size_t i = 0; results->nr_sections && i < total->nr_rows; i++) {
		const struct row *row = &total->rows[i];

		if (row->kind == ROW_COUNT && !row->is_total && !is_tally(row->name) &&
		    row->value > 0 && index-- == 0)
			return row;
	}
	return NULL;
}

static double value_of(const struct section *section, const char *name, enum core_type core)
{
	for (const struct row *row = section->rows; row < section->rows + section->nr_rows; row++)
		if (row->kind == ROW_COUNT && row->core == core && strcmp(row->name, name) == 0)
			return row->value > 0 ? (double)row->value : 0;
	return 0;
}

double hotspots_total(const struct results *results, const char *name)
{
	return results->nr_sections ? value_of(results->sections, name, CORE_ANY) : 0;
}

static int hotter_first(const void *left, const void *right)
{
	const struct hotspot *a = left, *b = right;

	return a->share == b->share ? strcmp(a->name, b->name) : a->share > b->share ? -1 : 1;
}

hotspot_list hotspots_rank(const struct results *results, const char *kind, const struct row *event)
{
	hotspot_list list = { 0 };
	const char *name;
	enum core_type core;
	double whole;

	/* Two core types' events need not be comparable, but their samples come at one rate. */
	if (!event && !hotspots_event(results, 1))
		event = hotspots_event(results, 0);
	name = event ? event->name : "samples";
	core = event ? event->core : CORE_ANY;
	whole = results->nr_sections ? value_of(results->sections, name, core) : 0;
	for (size_t i = 0; whole > 0 && i < results->nr_sections; i++) {
		const struct scope *scope = results->sections[i].scope;
		double part;

		if (strncmp(scope->name, kind, strlen(kind)) == 0 &&
		    (part = value_of(&results->sections[i], name, core)) > 0)
			vec_add(&list, (struct hotspot){ scope->name + strlen(kind),
							 scope->label ? scope->label : "",
							 100 * part / whole });
	}
	if (list.nr)
		qsort(list.at, list.nr, sizeof(*list.at), hotter_first);
	return list;
}

static int frame_order(unsigned char byte)
{
	return byte == ';' ? 1 : byte ? byte + 1 : 0;
}

/* The separator sorts first, so that the stacks below one call stay together. */
static int by_frames(const void *left, const void *right)
{
	const char *a = ((const struct hotspot *)left)->name;
	const char *b = ((const struct hotspot *)right)->name;

	while (*a && *a == *b) {
		a++;
		b++;
	}
	return frame_order(*a) - frame_order(*b);
}

call_list hotspots_calls(const struct results *results, struct arena *names)
{
	hotspot_list stacks = hotspots_rank(results, "stack:", NULL);
	VEC(size_t) path = { 0 }; /* the calls of the previous stack */
	call_list calls = { 0 };
	double start = 0;

	if (stacks.nr)
		qsort(stacks.at, stacks.nr, sizeof(*stacks.at), by_frames);
	vec_each(stack, &stacks) {
		const char *frame = stack->name;

		for (unsigned depth = 0; frame; depth++) {
			size_t length = strcspn(frame, ";");
			const char *known = depth < path.nr ? calls.at[path.at[depth]].name : NULL;

			if (!known || strncmp(known, frame, length) != 0 || known[length]) {
				path.nr = depth;
				vec_add(&path, calls.nr);
				vec_add(&calls, (struct call){ arena_strndup(names, frame, length),
							       depth, start, 0 });
			}
			calls.at[path.at[depth]].share += stack->share;
			frame = frame[length] ? frame + length + 1 : NULL;
		}
		start += stack->share;
	}
	vec_free(&path);
	vec_free(&stacks);
	return calls;
}
