/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/gate.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

#include "base/nearest.h"

#define BLANKS " \t\r\n"
#define EXAMPLES "write it like 'instructions > +2%', 'ipc < -5%' or 'backend_bound > +3pp'"

#define gate_error(gate, err, ...) \
	(error_write(err, __VA_ARGS__), \
	 error_prefix(err, -EINVAL, "--fail-if '%s': ", (gate)->text))

/* Other names that people give to the same figures. */
static const char *const synonyms[][2] = {
	{ "time", "elapsed" },	      { "duration_time", "elapsed" }, { "memory", "peak_memory" },
	{ "max_rss", "peak_memory" }, { "cpu-cycles", "cycles" },     { "faults", "page-faults" },
};

static void parse_name(struct gate *gate, char *name)
{
	char *end = name + strlen(name), *colon = strchr(name, ':');

	while (end > name && strchr(BLANKS, end[-1]))
		*--end = '\0';
	gate->name = name;
	for (int type = CORE_P; colon && type < NR_CORE_TYPES; type++) {
		if (strlen(core_type_names[type]) == (size_t)(colon - name) &&
		    strncasecmp(name, core_type_names[type], (size_t)(colon - name)) == 0) {
			gate->core = (enum core_type)type;
			gate->name = colon + 1;
		}
	}
}

static int parse_limit(struct gate *gate, const char *text, struct error *err)
{
	char *end;

	text += strspn(text, BLANKS);
	gate->limit = strtod(text, &end);
	if (end == text || !isfinite(gate->limit))
		return gate_error(gate, err, "the limit is not a number; %s", EXAMPLES);
	end += strspn(end, BLANKS);
	gate->unit = *end == '%'		? GATE_PERCENT :
		     strncmp(end, "pp", 2) == 0 ? GATE_POINTS :
						  GATE_OWN_UNIT;
	end += gate->unit == GATE_PERCENT ? 1 : gate->unit == GATE_POINTS ? 2 : 0;
	if (end[strspn(end, BLANKS)])
		return gate_error(gate, err, "'%s' follows the limit; %s", end, EXAMPLES);
	/* "instructions > 1000000" reads like a limit on the count itself. */
	if (gate->unit == GATE_OWN_UNIT && gate->limit != 0 && !strchr("+-", *text))
		return gate_error(gate, err, "the limit is on the change, so give it a sign; %s",
				  EXAMPLES);
	if (gate->limit * gate->direction < 0)
		return gate_error(gate, err, "'>' takes a rise and '<' a fall; %s", EXAMPLES);
	return 0;
}

int gate_parse(struct gate *gate, const char *text, struct arena *arena, struct error *err)
{
	const char *start = text + strspn(text, BLANKS), *sign = strpbrk(start, "<>");

	*gate = (struct gate){ .text = text };
	if (!sign || sign == start)
		return gate_error(gate, err, "%s", EXAMPLES);
	parse_name(gate, arena_strndup(arena, start, (size_t)(sign - start)));
	gate->direction = *sign == '>' ? 1 : -1;
	gate->inclusive = sign[1] == '=';
	return parse_limit(gate, sign + 1 + gate->inclusive, err);
}

/* Whatever the case, and with '-' and '_' alike. */
static bool same_name(const char *a, const char *b)
{
	while (*a && *b &&
	       (tolower((unsigned char)*a) == tolower((unsigned char)*b) ||
		(strchr("-_", *a) && strchr("-_", *b))))
		a++, b++;
	return !*a && !*b;
}

static bool has_name(const struct line *line, const char *name)
{
	if (line->figure->topic >= TOPIC_NODES && strncasecmp(name, "tma_", 4) == 0)
		name += 4;
	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++)
		if (same_name(name, synonyms[i][0]) &&
		    same_name(line->figure->name, synonyms[i][1]))
			return true;
	return same_name(line->figure->name, name);
}

static bool applies(const struct gate *gate, const struct comparison *comparison,
		    const struct line *line)
{
	if (!has_name(line, gate->name))
		return false;
	if (gate->core != CORE_ANY) {
		enum core_type core = line->core ?: side_core(&comparison->sides[0]);

		return core == gate->core;
	}
	vec_each(other, &comparison->lines)
		if (other->core < line->core && other->core == CORE_ANY &&
		    has_name(other, gate->name))
			return false;
	return true;
}

static int refuse_name(const struct gate *gate, const struct comparison *comparison,
		       struct error *err)
{
	struct nearest nearest = { .typed = gate->name };
	int rc = gate_error(
		gate, err,
		"'%s' was not counted%s; an event needs -e, a metric -M and a node -l and a PMU.",
		gate->name, gate->core == CORE_ANY ? "" : " on that core type");

	vec_each(line, &comparison->lines)
		if (line->core == CORE_ANY && line_is_known(comparison, line))
			nearest_offer(&nearest, line->figure->name);
	nearest_suggest(&nearest, err);
	return rc;
}

static int refuse_cell(const struct gate *gate, const struct comparison *comparison,
		       const struct line *line, size_t side, struct error *err)
{
	static const char *const reasons[NR_STATUSES] = {
		[STATUS_SUSPECT] = "its value is implausible",
		[STATUS_NOT_COUNTED] = "it has no value",
		[STATUS_NOT_SUPPORTED] = "the machine does not support it; see cpuperf doctor",
		[STATUS_NOT_PERMITTED] = "that is not permitted; see cpuperf doctor",
	};

	return gate_error(gate, err, "%s was not counted for '%s': %s%s", line->figure->name,
			  comparison->sides[side].label, reasons[line->cells[side].status],
			  line->core == CORE_ANY ? "" :
						   " on one core type; keep to one with --core");
}

int gate_mark(const struct gate *gate, struct comparison *comparison, struct error *err)
{
	bool any = false;

	vec_each(line, &comparison->lines) {
		if (!applies(gate, comparison, line))
			continue;
		for (size_t i = 0; i < comparison->nr_sides; i++)
			if (line->cells[i].status > STATUS_NOT_COUNTED)
				return refuse_cell(gate, comparison, line, i, err);
		if (gate->unit == GATE_POINTS && !line_is_share(line))
			return gate_error(gate, err,
					  "%s is no percentage, so it has no points; use %%",
					  line->figure->name);
		any = line->primary = true;
	}
	return any ? 0 : refuse_name(gate, comparison, err);
}

static int check_cell(struct gate *gate, const struct comparison *comparison,
		      const struct line *line, size_t side, struct error *err)
{
	const struct cell *cell = &line->cells[side];
	double change = gate->unit == GATE_PERCENT ? cell->percent.value : cell->difference.value;
	double beyond = (change - gate->limit) * gate->direction;
	__typeof__(gate->state) state = GATE_PASSED;

	if (cell->status >= STATUS_SUSPECT)
		return refuse_cell(gate, comparison, line, side, err);
	if (side == 0)
		return 0;
	if (cell->judgement == JUDGED_NOT)
		return gate_error(
			gate, err,
			"a single run cannot show that %s changed significantly; give each side several, with -r",
			line->figure->name);
	if (beyond > 0 || (beyond == 0 && gate->inclusive))
		state = cell_differs(cell) ? GATE_TRIPPED : GATE_UNPROVEN;
	if (!gate->line || state > gate->state) {
		gate->line = line;
		gate->side = side;
		gate->state = state;
	}
	return 0;
}

int gate_check(struct gate *gate, const struct comparison *comparison, struct error *err)
{
	int rc = 0;

	vec_each(line, &comparison->lines)
		for (size_t i = 0;
		     rc == 0 && i < comparison->nr_sides && applies(gate, comparison, line); i++)
			rc = check_cell(gate, comparison, line, i, err);
	if (rc < 0)
		gate->line = NULL;
	return rc;
}
