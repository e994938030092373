/* SPDX-License-Identifier: GPL-2.0-only */
#include "counts/recording.h"

#include <stdarg.h>
#include <stdio.h>

struct recording *recording_new(void)
{
	struct recording *recording = mem_alloc(1, sizeof(*recording));

	recording->rank = -1;
	return recording;
}

void recording_free(struct recording *recording)
{
	if (!recording)
		return;
	recording_free(recording->sequel);
	vec_free(&recording->selection.definitions);
	vec_free(&recording->counters);
	vec_free(&recording->command);
	vec_free(&recording->notes);
	arena_free(&recording->arena);
	free(recording);
}

size_t recording_add_counter(struct recording *recording, const struct counter *counter)
{
	struct counter copy = *counter;

	copy.name = arena_strdup(&recording->arena, counter->name);
	copy.pmu = arena_strdup(&recording->arena, counter->pmu);
	copy.unit = arena_strdup(&recording->arena, counter->unit);
	vec_add(&recording->counters, copy);
	return recording->counters.nr - 1;
}

size_t recording_tool_counter(struct recording *recording, const char *name, const char *unit)
{
	struct counter added = {
		.name = name, .pmu = TOOL_PMU, .unit = unit, .hidden = true, .group = -1
	};

	vec_each(counter, &recording->counters) {
		if (counter->pmu && strcmp(counter->pmu, TOOL_PMU) == 0 &&
		    strcmp(counter->name, name) == 0)
			return (size_t)(counter - recording->counters.at);
		if (added.row <= counter->row)
			added.row = counter->row + 1;
	}
	return recording_add_counter(recording, &added);
}

void recording_note(struct recording *recording, const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	vec_each(note, &recording->notes)
		if (strcmp(*note, text) == 0)
			return;
	vec_add(&recording->notes, arena_strdup(&recording->arena, text));
}
