/* SPDX-License-Identifier: GPL-2.0-only */
/* Linux's pmu-events, read as tools/perf/pmu-events/jevents.py reads them. */
#include <ctype.h>
#include <glob.h>
#include <inttypes.h>

#include "catalog/event.h"
#include "generate.h"

json_t *linux_read_model(const char *directory)
{
	json_t *entries = json_array(), *entry;
	glob_t files;

	if (glob(arena_printf(&memory, "%s/*.json", directory), 0, NULL, &files) != 0)
		die("%s holds no event tables", directory);
	for (char **path = files.gl_pathv; *path; path++) {
		json_error_t error;
		json_t *file = json_load_file(*path, 0, &error), *where = json_string(*path);
		size_t i;

		if (!file)
			die("%s:%d: %s", *path, error.line, error.text);
		json_array_foreach(file, i, entry) {
			json_object_set(entry, "where", where);
			json_array_append(entries, entry);
		}
		json_decref(where);
		json_decref(file);
	}
	globfree(&files);
	return entries;
}

bool linux_is_for(const json_t *entry, const char *pmu)
{
	const char *unit = cell(entry, "Unit");

	return !*unit || strcmp(unit, pmu) == 0;
}

bool linux_is_uncore(const json_t *entry)
{
	return !linux_is_for(entry, "cpu") && strncmp(cell(entry, "Unit"), "cpu_", 4) != 0;
}

static struct event_row described_event(const json_t *entry)
{
	struct event_row row = { .name = word(cell(entry, "EventName")), .source = SOURCE_CATALOG };

	row.brief = prose(cell(entry, "BriefDescription"));
	row.description = prose(cell(entry, "PublicDescription"));
	return row;
}

static uint64_t event_code(const json_t *entry)
{
	return cell_number(entry, "EventCode") | cell_number(entry, "ExtSel") << 8;
}

struct event_row linux_core_event(const json_t *entry, bool power)
{
	struct event_row row = described_event(entry);
	uint64_t code = event_code(entry), umask = cell_number(entry, "UMask");

	row.has_code = true;
	row.config = code;
	if (power)
		return row;
	/* AMD's longer codes and Intel's longer masks continue above the first 32 bits. */
	row.config = (code & 0xff) | (code >> 8) << 32 | (umask & 0xff) << 8 | (umask >> 8) << 40 |
		     cell_number(entry, "EdgeDetect") << 18 |
		     cell_number(entry, "AnyThread") << 21 | cell_number(entry, "Invert") << 23 |
		     cell_number(entry, "CounterMask") << 24;
	if (cell_number(entry, "MSRIndex"))
		row.config1 = cell_number(entry, "MSRValue");
	return row;
}

static const char *uncore_pmu(const char *unit)
{
	static const char *const irregular[][2] = {
		{ "CBO", "uncore_cbox" },   { "SBO", "uncore_sbox" },	{ "QPI LL", "uncore_qpi" },
		{ "UPI LL", "uncore_upi" }, { "iMPH-U", "uncore_arb" }, { "L3PMC", "amd_l3" },
		{ "DFPMC", "amd_df" },	    { "UMCPMC", "amd_umc" },
	};
	char *name = arena_printf(&memory, "uncore_%s", unit);

	for (size_t i = 0; i < ARRAY_SIZE(irregular); i++)
		if (strcmp(unit, irregular[i][0]) == 0)
			return irregular[i][1];
	for (char *c = name; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return name;
}

static const char *uncore_terms(const json_t *entry)
{
	static const char *const terms[][2] = {
		{ "UMask", "umask" },
		{ "CounterMask", "cmask" },
		{ "EdgeDetect", "edge" },
		{ "Invert", "inv" },
		{ "PortMask", "ch_mask" },
		{ "FCMask", "fc_mask" },
		{ "RdWrMask", "rdwrmask" },
		{ "EnAllCores", "enallcores" },
		{ "EnAllSlices", "enallslices" },
		{ "SliceId", "sliceid" },
		{ "ThreadMask", "threadmask" },
	};
	const char *text = arena_printf(&memory, "event=%#" PRIx64, event_code(entry));

	for (size_t i = 0; i < ARRAY_SIZE(terms); i++)
		if (cell_number(entry, terms[i][0]))
			text = arena_printf(&memory, "%s,%s=%#" PRIx64, text, terms[i][1],
					    cell_number(entry, terms[i][0]));
	if (*cell(entry, "Filter"))
		text = arena_printf(&memory, "%s,%s", text, cell(entry, "Filter"));
	return text;
}

struct event_row linux_uncore_event(const json_t *entry)
{
	struct event_row row = described_event(entry);

	row.pmu = word(uncore_pmu(cell(entry, "Unit")));
	row.terms = word(uncore_terms(entry));
	row.scale_unit = word(cell(entry, "ScaleUnit"));
	return row;
}

struct metric_row linux_metric(const json_t *entry)
{
	struct metric_row row = { .name = word(cell(entry, "MetricName")) };

	/* One at a time: C leaves the order of initializers open, and the output must not vary. */
	row.formula = word(cell(entry, "MetricExpr"));
	row.threshold = word(cell(entry, "MetricThreshold"));
	row.groups = word(cell(entry, "MetricGroup"));
	row.scale_unit = word(cell(entry, "ScaleUnit"));
	row.brief = prose(cell(entry, "BriefDescription"));
	row.description = prose(cell(entry, "PublicDescription"));
	return row;
}

/* The length of the character or [class] that `text` starts with. */
static int atom_length(const char *text)
{
	const char *end = text + 1;

	if (*text != '[')
		return 1;
	for (; *end && *end != ']'; end++)
		if (end[0] == '[' && end[1] == ':' && strstr(end, ":]"))
			end = strstr(end, ":]") + 1;
	return (int)(end - text) + (*end == ']');
}

static void add_glob(const char *glob, uint32_t cpu)
{
	unsigned dashes = 0;

	for (const char *at = glob; *at; at += atom_length(at))
		dashes += *at == '-';
	/* An x86 pattern may leave out the stepping; POWER's has a 0x that its cpuid lacks. */
	if (dashes == 2)
		glob = arena_printf(&memory, "%s-*", glob);
	if (strncmp(glob, "0x", 2) == 0)
		glob += 2;
	vec_add(&output.patterns, (struct pattern_row){ word(glob), cpu });
}

/* Translates `rest` onto the end of `glob`, once for each way through its (a|b) choices. */
static void translate(const char *glob, const char *rest, uint32_t cpu)
{
	while (*rest && *rest != '(') {
		int length = atom_length(rest);
		const char *atom = *rest == '.' ? "?" : arena_strndup(&memory, rest, length);
		unsigned long times = 1;

		if (strchr(")|*+?{\\^$", *rest))
			die("mapfile.csv: cannot make a glob of the pattern that ends in %s", rest);
		rest += length;
		if (*rest == '{') {
			times = strtoul(rest + 1, NULL, 10);
			rest += strcspn(rest, "}") + (strchr(rest, '}') != NULL);
		}
		while (times--)
			glob = arena_printf(&memory, "%s%s", glob, atom);
		if (*rest == '+') {
			glob = arena_printf(&memory, "%s*", glob);
			rest++;
		}
	}
	if (!*rest) {
		add_glob(glob, cpu);
		return;
	}
	if (!strchr(rest, ')'))
		die("mapfile.csv: %s lacks a ')'", rest);
	for (const char *after = strchr(rest, ')'); rest < after;) {
		int length = (int)strcspn(++rest, "|)");

		translate(glob, arena_printf(&memory, "%.*s%s", length, rest, after + 1), cpu);
		rest += length;
	}
}

void linux_add_patterns(const char *expression, uint32_t cpu)
{
	translate("", expression, cpu);
}
