/* SPDX-License-Identifier: GPL-2.0-only */
/* Joins Linux's entries and our tables into the rows of one core type. */
#include "catalog/cpu.h"
#include "catalog/event.h"
#include "generate.h"

#define EVENT_AND_UMASK 0xffff

static const char *name_of(const struct event_row *row)
{
	return output.words.bytes.at + row->name;
}

static int by_name(const void *a, const void *b)
{
	return strcasecmp(name_of(a), name_of(b));
}

/* The events of one span while it grows: a name's index in output.events. */
struct event_set {
	size_t first;
	struct strmap places;
};

static struct event_row *find_event(const struct event_set *set, const char *name)
{
	long place = strmap_find(&set->places, name);

	return place < 0 ? NULL : &output.events.at[place];
}

/* It replaces an earlier event of its name. */
static void put_event(struct event_set *set, struct event_row row)
{
	struct event_row *earlier = find_event(set, name_of(&row));

	if (earlier) {
		*earlier = row;
		return;
	}
	strmap_put(&set->places, name_of(&row), (long)output.events.nr);
	vec_add(&output.events, row);
}

static struct span finish_events(struct event_set *set)
{
	struct span span = span_since(output.events, set->first);

	if (span.nr)
		qsort(output.events.at + span.first, span.nr, sizeof(struct event_row), by_name);
	strmap_free(&set->places);
	return span;
}

static void read_code(const json_t *line, struct event_row *row)
{
	char *end;

	row->has_code = true;
	row->config = strtoull(cell(line, "event"), &end, 16);
	if (*end == '/')
		row->config1 = strtoull(end + 1, &end, 16);
	if (*end)
		row_die(line, "'%s' is not 0xCONFIG or 0xCONFIG/0xCONFIG1", cell(line, "event"));
}

static void add_our_event(struct event_set *set, const json_t *line, enum event_source source)
{
	const struct event_row *described = find_event(set, cell(line, "name"));
	const char *event = cell(line, "event");
	struct event_row row = { 0 };

	if (strncmp(event, "0x", 2) == 0) {
		read_code(line, &row);
	} else if (*event) {
		/* A row can name an event that only some of its cores have. */
		described = find_event(set, event);
		if (!described)
			return;
		row = *described;
	}
	row.brief = described ? described->brief : prose(cell(line, "description"));
	row.description = described ? described->description : 0;
	row.name = word(cell(line, "name"));
	row.source = source;
	put_event(set, row);
}

static void add_our_events(struct event_set *set, const json_t *sheet, const json_t *core,
			   enum event_source source)
{
	const json_t *line;
	size_t i;

	json_array_foreach(sheet, i, line)
		if (row_applies(line, core))
			add_our_event(set, line, source);
}

static bool is_core_event(const json_t *entry, const char *pmu)
{
	return *cell(entry, "EventName") && linux_is_for(entry, pmu);
}

static struct span compile_events(const struct sheets *sheets, const json_t *core,
				  const json_t *entries, const char *pmu)
{
	struct event_set set = { .first = output.events.nr };
	const json_t *entry;
	size_t i;

	json_array_foreach(entries, i, entry)
		if (is_core_event(entry, pmu))
			put_event(&set, linux_core_event(entry, core_has(core, "power")));
	add_our_events(&set, sheets->vendor, core, SOURCE_CATALOG);
	add_our_events(&set, sheets->sysfs, core, SOURCE_SYSFS);
	add_our_events(&set, sheets->generic, core, SOURCE_GENERIC);
	add_our_events(&set, sheets->aliases, core, SOURCE_ALIAS);
	add_our_events(&set, sheets->libpfm, core, SOURCE_ALIAS);
	return finish_events(&set);
}

struct span uncore_compile(const json_t *entries)
{
	struct event_set set = { .first = output.events.nr };
	const json_t *entry;
	size_t i;

	json_array_foreach(entries, i, entry)
		if (*cell(entry, "EventName") && linux_is_uncore(entry))
			put_event(&set, linux_uncore_event(entry));
	return finish_events(&set);
}

static struct span compile_metrics(const json_t *entries, const char *pmu)
{
	size_t first = output.metrics.nr, i;
	struct strmap seen = { 0 };
	const json_t *entry;

	json_array_foreach(entries, i, entry) {
		const char *name = cell(entry, "MetricName");

		if (!*name || strmap_find(&seen, name) >= 0 ||
		    !(linux_is_for(entry, pmu) || linux_is_uncore(entry)))
			continue;
		strmap_put(&seen, name, 0);
		vec_add(&output.metrics, linux_metric(entry));
	}
	strmap_free(&seen);
	return span_since(output.metrics, first);
}

/* Reads "3" or "0x10-0x1f". */
static void read_range(const json_t *line, const char *text, uint64_t *first, uint64_t *last)
{
	char *end;

	*first = strtoull(text, &end, 0);
	*last = *end == '-' ? strtoull(end + 1, &end, 0) : *first;
	if (*end || end == text || *last < *first)
		row_die(line, "'%s' is not a number or a range", text);
}

static uint64_t read_counter_range(const json_t *line, const char *text)
{
	bool fixed = *text == 'f', metric = *text == 'm';
	uint64_t first, last, counters = 0;

	read_range(line, text + (fixed || metric), &first, &last);
	if (last > 15)
		row_die(line, "'%s' names a counter past 15", text);
	for (uint64_t n = first; n <= last; n++)
		counters |= fixed ? COUNTER_FIXED(n) : metric ? COUNTER_METRIC(n) : 1U << n;
	return counters;
}

/* Sets the rule's counters from "0-3 f1 m0-7", "any" and "pair". */
static void read_counters(const json_t *line, struct counter_row *rule)
{
	word_list words = cell_words(line, "counters");

	vec_each(text, &words) {
		if (strcmp(*text, "pair") == 0)
			rule->paired = true;
		else if (strcmp(*text, "any") == 0)
			rule->counters |= GENERAL_COUNTERS;
		else
			rule->counters |= read_counter_range(line, *text);
	}
	vec_free(&words);
}

static void add_our_rules(const json_t *line)
{
	struct counter_row rule = { .mask = cell_number(line, "mask") };
	word_list codes = cell_words(line, "codes");

	read_counters(line, &rule);
	vec_each(code, &codes) {
		read_range(line, *code, &rule.first, &rule.last);
		vec_add(&output.rules, rule);
	}
	vec_free(&codes);
}

/* A rule from a Counter such as "0,1", if that is a restriction that no earlier rule decides. */
static void add_linux_rule(const json_t *entry, size_t first, uint64_t general)
{
	uint64_t code = linux_core_event(entry, false).config & EVENT_AND_UMASK, counters = 0;
	char *end;

	for (const char *at = cell(entry, "Counter"); *at; at = end + (*end == ',')) {
		unsigned long n = strtoul(at, &end, 10);

		if (end == at || n > 31)
			return;
		counters |= UINT64_C(1) << n;
	}
	if (!counters || !(general & ~counters))
		return;
	span_each(rule, output.rules.at,
		  span_since(output.rules, first)) if (counter_row_applies(rule, code)) return;
	vec_add(&output.rules, (struct counter_row){ .mask = EVENT_AND_UMASK,
						     .first = code,
						     .last = code,
						     .counters = counters });
}

static struct span compile_rules(const json_t *sheet, const json_t *core, const json_t *entries,
				 const char *pmu, uint64_t general)
{
	size_t first = output.rules.nr, i;
	const json_t *line;

	json_array_foreach(sheet, i, line)
		if (row_applies(line, core))
			add_our_rules(line);
	json_array_foreach(entries, i, line)
		if (is_core_event(line, pmu))
			add_linux_rule(line, first, general);
	return span_since(output.rules, first);
}

static uint8_t read_choice(const json_t *line, const char *key, const char *const *names, int nr)
{
	int choice = kind_by_name(names, nr, cell(line, key));

	if (choice < 0)
		row_die(line, "'%s' is not a known %s", cell(line, key), key);
	return (uint8_t)choice;
}

static struct span compile_registers(const json_t *sheet, const json_t *core)
{
	static const char *const names[] = { [EXTRA_NONE] = "",
					     [EXTRA_OFFCORE] = "offcore",
					     [EXTRA_LDLAT] = "ldlat",
					     [EXTRA_FRONTEND] = "frontend" };
	size_t first = output.registers.nr, i;
	const json_t *line;

	json_array_foreach(sheet, i, line) {
		struct register_row row = {
			.code = (uint16_t)cell_number(line, "code"),
			.same_as = (uint16_t)cell_number(line, "same_as"),
			.extra = read_choice(line, "register", names, ARRAY_SIZE(names)),
		};

		if (row_applies(line, core))
			vec_add(&output.registers, row);
	}
	return span_since(output.registers, first);
}

static struct span compile_formats(const json_t *sheet, const json_t *core)
{
	size_t first = output.formats.nr, i;
	const json_t *line;

	json_array_foreach(sheet, i, line) {
		struct format_row row = { .term = word(cell(line, "term")) };

		row.bits = word(cell(line, "bits"));
		if (row_applies(line, core))
			vec_add(&output.formats, row);
	}
	return span_since(output.formats, first);
}

struct core_row core_compile(const struct sheets *sheets, const json_t *core, const json_t *entries,
			     const char *pmu)
{
	static const char *const families[] = { [FAMILY_UNKNOWN] = "unknown",
						[FAMILY_INTEL] = "intel",
						[FAMILY_AMD] = "amd",
						[FAMILY_POWER] = "power" };
	struct core_row row = {
		.family = read_choice(core, "family", families, ARRAY_SIZE(families)),
		.efficient = core_has(core, "efficient") || strcmp(pmu, "cpu_atom") == 0,
		.width = (uint8_t)cell_number(core, "width"),
	};
	struct counter_row own = { 0 };

	read_counters(core, &own);
	row.counters = own.counters;
	row.title = word(cell(core, "title"));
	row.model_file = word(arena_printf(&memory, "%s.model", cell(core, "model")));
	row.events = compile_events(sheets, core, entries, pmu);
	row.metrics = compile_metrics(entries, pmu);
	row.rules = compile_rules(sheets->counters, core, entries, pmu,
				  row.counters & GENERAL_COUNTERS);
	row.registers = compile_registers(sheets->registers, core);
	row.formats = compile_formats(sheets->formats, core);
	return row;
}
