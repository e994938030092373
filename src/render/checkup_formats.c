/* SPDX-License-Identifier: GPL-2.0-only */
#include <math.h>

#include "machine/pmu.h"
#include "render/checkup.h"
#include "render/json_fields.h"
#include "render/wording.h"

#define NAME_COLUMN 5
#define FINDING_COLUMN 19

static const char *const health_names[] = { "ok", "limited", "no" };

static void put_machine(struct text *text, const struct cpu *cpu)
{
	const struct platform *platform = machine_platform(cpu->machine);
	char *rest = mem_printf("%u CPU%s, Linux %s", platform->nr_cpus,
				platform->nr_cpus == 1 ? "" : "s",
				platform->kernel ?: "of unknown version");

	text_inked(text, INK_BOLD, platform->brand ?: "Unknown CPU");
	text_dot(text);
	text_wrap(text, rest, 2);
	free(rest);
}

static bool same_text(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0;
}

/* One cause often stops many things: it is told once, to keep to one screen. */
static void put_check(struct text *text, const struct checkup *checkup, const struct check *check)
{
	static const char *const marks[] = { "ok", "part", "no" };
	static const enum ink inks[] = { INK_GREEN, INK_YELLOW, INK_RED };
	const struct check *same_cause = NULL;
	bool fix_is_new = check->fix;

	for (const struct check *earlier = check; earlier-- > checkup->checks.at;) {
		same_cause = check->fix && same_text(earlier->finding, check->finding) ? earlier :
											 same_cause;
		fix_is_new &= !same_text(earlier->fix, check->fix);
	}
	text_inked(text, inks[check->health], marks[check->health]);
	text_pad(text, NAME_COLUMN);
	text_put(text, check->name);
	text_pad(text, FINDING_COLUMN);
	if (check->core != CORE_ANY)
		text_printf(text, "%s: ", words_core_type(check->core));
	if (same_cause)
		text_printf(text, "as for %s", same_cause->name);
	text_wrap(text, same_cause ? "" : check->finding, FINDING_COLUMN);
	if (fix_is_new) {
		text_pad(text, FINDING_COLUMN - (unsigned)strlen("fix: "));
		text_inked(text, INK_BOLD, "fix: ");
		text_wrap(text, check->fix, FINDING_COLUMN);
	}
}

static bool works(const struct checkup *checkup, const char *name)
{
	vec_each(check, &checkup->checks)
		if (strcmp(check->name, name) == 0 && check->health != HEALTH_NO)
			return true;
	return false;
}

static const char *next_step(const struct checkup *checkup)
{
	if (works(checkup, "topdown"))
		return "Next: cpuperf topdown ./program";
	if (works(checkup, "counters"))
		return "Next: cpuperf stat ./program";
	if (works(checkup, "software"))
		return "Meanwhile stat, compare and profile work on time, memory and software events, and report analyses counts from other machines.";
	return "Meanwhile stat and compare give times and peak memory, and report analyses counts from other machines.";
}

void checkup_text(struct text *text, const struct checkup *checkup)
{
	put_machine(text, checkup->cpu);
	vec_each(check, &checkup->checks)
		put_check(text, checkup, check);
	text_wrap(text, next_step(checkup), 0);
}

static void put_platform(FILE *out, const struct cpu *cpu)
{
	const struct platform *platform = machine_platform(cpu->machine);
	int paranoid = machine_paranoid(cpu->machine);
	struct name_list pmus = pmu_names(cpu->machine);

	json_text_field(out, "\"machine\":{\"cpu\":", cpu->name);
	json_text_field(out, ",\"cpuid\":", platform->cpuid);
	json_text_field(out, ",\"brand\":", platform->brand);
	json_text_field(out, ",\"kernel\":", platform->kernel);
	json_number_field(out, ",\"cpus\":", platform->nr_cpus);
	json_number_field(out, ",\"threads_per_core\":", platform->threads_per_core);
	json_number_field(out, ",\"paranoid\":", paranoid == PARANOID_UNKNOWN ? NAN : paranoid);
	json_flag_field(out, ",\"hybrid\":", platform->hybrid);
	json_flag_field(out, ",\"watchdog\":", platform->watchdog);
	json_flag_field(out, ",\"virtual\":", machine_has_flag(cpu->machine, "hypervisor"));
	fputs(",\"pmus\":[", out);
	for (size_t i = 0; i < pmus.nr; i++)
		json_text_field(out, i ? "," : "", pmus.at[i]);
	fputs("]}", out);
}

void checkup_json(FILE *out, const struct checkup *checkup)
{
	fputs("{\"format\":\"cpuperf-doctor\",\"version\":1,\"cpuperf\":\"" PACKAGE_VERSION "\",\n",
	      out);
	put_platform(out, checkup->cpu);
	fputs(",\n\"checks\":[", out);
	vec_each(check, &checkup->checks) {
		json_text_field(out, check == checkup->checks.at ? "\n{\"name\":" : ",\n{\"name\":",
				check->name);
		json_text_field(out, ",\"core\":", core_type_names[check->core]);
		json_text_field(out, ",\"status\":", health_names[check->health]);
		json_text_field(out, ",\"finding\":", check->finding);
		json_text_field(out, ",\"cause\":", check->cause);
		json_text_field(out, ",\"fix\":", check->fix);
		json_number_field(out, ",\"measured\":", check->measured);
		json_number_field(out, ",\"expected\":", check->expected);
		fputc('}', out);
	}
	fputs("]}\n", out);
}
