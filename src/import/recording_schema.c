/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/recording_schema.h"

#include "counts/recording.h"

static const char *const mode_names[] = { "stat", "topdown", "profile", "import" };
static const char *const definition_kinds[] = { "metric", "node", "helper" };

#define PLACE(member) .offset = offsetof(OWNER, member), .size = sizeof(((OWNER *)0)->member)
#define NAMED(key, member, kind) \
	{ \
		.name = key, .type = SCHEMA_##kind, PLACE(member) \
	}
#define FIELD(member, type) NAMED(#member, member, type)
#define CHOICE(member, list) \
	{ \
		.name = #member, .type = SCHEMA_ENUM, PLACE(member), .names = list, \
		.nr_names = ARRAY_SIZE(list) \
	}

#define OWNER struct recording
const struct schema_field schema_recording[] = {
	FIELD(command, TEXTS),	   FIELD(target, TEXT),
	FIELD(started, TEXT),	   FIELD(rank, INT),
	FIELD(interval_s, DOUBLE), NAMED("runs", nr_runs, UNSIGNED),
	FIELD(system_wide, BOOL),  FIELD(prescaled, BOOL),
	FIELD(inflated, BOOL),	   { 0 },
};
#undef OWNER

#define OWNER struct platform
const struct schema_field schema_platform[] = {
	FIELD(cpu, TEXT),
	FIELD(cpuid, TEXT),
	FIELD(brand, TEXT),
	FIELD(host, TEXT),
	FIELD(kernel, TEXT),
	FIELD(hybrid, BOOL),
	FIELD(watchdog, BOOL),
	FIELD(threads_per_core, UNSIGNED),
	NAMED("cpus", nr_cpus, UNSIGNED),
	NAMED("cores", nr_cores, UNSIGNED),
	NAMED("dies", nr_dies, UNSIGNED),
	NAMED("packages", nr_packages, UNSIGNED),
	FIELD(tsc_hz, DOUBLE),
	{ 0 },
};
#undef OWNER

#define OWNER struct selection
const struct schema_field schema_selection[] = {
	CHOICE(mode, mode_names),  FIELD(events, TEXT),	     FIELD(metrics, TEXT),
	FIELD(mentioned, TEXT),	   FIELD(preset, TEXT),	     FIELD(node, TEXT),
	FIELD(level, UNSIGNED),	   FIELD(detail, UNSIGNED),  CHOICE(core, core_type_names),
	FIELD(each_core, BOOL),	   FIELD(exclude, UNSIGNED), FIELD(afterwards, BOOL),
	FIELD(no_multiplex, BOOL), FIELD(no_scale, BOOL),    { 0 },
};
#undef OWNER

#define OWNER struct definition
const struct schema_field schema_definition[] = {
	FIELD(name, TEXT),
	CHOICE(kind, definition_kinds),
	FIELD(formula, TEXT),
	FIELD(fallback, TEXT),
	FIELD(parent, TEXT),
	FIELD(threshold, TEXT),
	FIELD(unit, TEXT),
	FIELD(scale, DOUBLE),
	FIELD(groups, TEXT),
	FIELD(pmu, TEXT),
	FIELD(about, TEXT),
	FIELD(cause, TEXT),
	FIELD(remedy, TEXT),
	FIELD(sample, TEXT),
	FIELD(file, TEXT),
	FIELD(line, UNSIGNED),
	{ 0 },
};
#undef OWNER

#define OWNER struct counter
const struct schema_field schema_counter[] = {
	FIELD(name, TEXT),
	FIELD(pmu, TEXT),
	FIELD(unit, TEXT),
	FIELD(scale, DOUBLE),
	CHOICE(core, core_type_names),
	FIELD(row, INT),
	FIELD(hidden, BOOL),
	FIELD(is_clock, BOOL),
	FIELD(group, INT),
	FIELD(pass, INT),
	FIELD(instance, INT),
	FIELD(has_encoding, BOOL),
	NAMED("config", encoding.config, HEX),
	NAMED("config1", encoding.config1, HEX),
	NAMED("config2", encoding.config2, HEX),
	NAMED("exclude", encoding.exclude, UNSIGNED),
	{ 0 },
};
