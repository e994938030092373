/* SPDX-License-Identifier: GPL-2.0-only */
#include "formula/expr.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

#include "base/mem.h"

#define MAX_NAME 256
#define MAX_HYPHENS 6

struct parser {
	const char *text, *at;
	const struct hyphen_rule *hyphens;
	struct arena *arena;
	VEC(struct term) terms;
	unsigned nesting;
	struct error *err;
};

/* A higher rank binds tighter. */
static const struct binary {
	char symbol;
	int rank;
	enum op op;
} binaries[] = {
	{ '|', 1, OP_OR },	 { '^', 2, OP_XOR },	  { '&', 3, OP_AND },
	{ '<', 4, OP_LESS },	 { '>', 4, OP_GREATER },  { '+', 5, OP_ADD },
	{ '-', 5, OP_SUBTRACT }, { '*', 6, OP_MULTIPLY }, { '/', 6, OP_DIVIDE },
	{ '%', 6, OP_MODULO },
};

static const struct function {
	const char *name;
	struct term term;
	bool on_values; /* it can also take two plain values */
} functions[] = {
	{ "min", { .kind = TERM_REDUCE, .op = OP_MIN }, true },
	{ "max", { .kind = TERM_REDUCE, .op = OP_MAX }, true },
	{ "sum", { .kind = TERM_REDUCE, .op = OP_ADD }, false },
	{ "avr", { .kind = TERM_REDUCE, .op = OP_ADD, .average = true }, false },
	{ "d_ratio", { .kind = TERM_OPERATOR, .op = OP_RATIO }, true },
	{ "has_event", { .kind = TERM_HAS_EVENT }, false },
	{ "source_count", { .kind = TERM_SOURCE_COUNT }, false },
};

static int parse_choice(struct parser *parser);

static char peek(struct parser *parser)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
	return *parser->at;
}

static bool accept(struct parser *parser, char symbol)
{
	if (peek(parser) != symbol)
		return false;
	parser->at++;
	return true;
}

static bool is_name_char(char c)
{
	return isalnum((unsigned char)c) || (c && strchr("_.:@?", c));
}

static bool accept_word(struct parser *parser, const char *word)
{
	size_t length = strlen(word);

	if (!peek(parser) || strncasecmp(parser->at, word, length) != 0 ||
	    is_name_char(parser->at[length]))
		return false;
	parser->at += length;
	return true;
}

static int expected(struct parser *parser, const char *what)
{
	if (!peek(parser))
		return error_set(parser->err, -EINVAL, "expected %s at the end of the formula",
				 what);
	return error_set(parser->err, -EINVAL,
			 "expected %s at '%.24s', character %td of the formula", what, parser->at,
			 parser->at - parser->text + 1);
}

static void emit_operator(struct parser *parser, enum op op)
{
	vec_add(&parser->terms, (struct term){ .kind = TERM_OPERATOR, .op = op });
}

/* Appends name characters to `name`, as far as they fit, and returns where they end. */
static const char *scan_name(const char *at, char name[MAX_NAME], size_t *length)
{
	bool in_terms = false; /* between the two '@', where nothing needs an escape */

	for (; *length < MAX_NAME - 2; at++) {
		if (at[0] == '\\' && at[1] && strchr("-,=", at[1]))
			at++;
		else if (!is_name_char(*at) && !(in_terms && *at && strchr("-,=", *at)))
			break;
		in_terms ^= *at == '@';
		name[(*length)++] = *at == '@' ? '/' : *at;
	}
	name[*length] = '\0';
	return at;
}

static int parse_name(struct parser *parser, const char **out)
{
	char name[MAX_NAME];
	size_t length = 0, kept;
	const char *end;

	if (!is_name_char(peek(parser)))
		return expected(parser, "a number or a name");
	end = parser->at = scan_name(parser->at, name, &length);
	kept = length;
	if (length == MAX_NAME - 2)
		return error_set(parser->err, -EINVAL, "a name is over the limit of %d characters",
				 MAX_NAME - 3);
	for (int i = 0; parser->hyphens && i < MAX_HYPHENS && length < MAX_NAME - 2 &&
			end[0] == '-' && isalpha((unsigned char)end[1]);
	     i++) {
		name[length++] = '-';
		end = scan_name(end + 1, name, &length);
		if (parser->hyphens->is_name(parser->hyphens->context, name)) {
			kept = length;
			parser->at = end;
		}
	}
	*out = arena_strndup(parser->arena, name, kept);
	return 0;
}

static bool is_instance_number(double number)
{
	return number >= 0 && number <= EXPR_MAX_INSTANCES && number == floor(number);
}

/* Whether the arguments from `first` on are NAME or NAME, N. */
static bool names_instances(const struct parser *parser, size_t first, size_t nr_arguments)
{
	const struct term *terms = &parser->terms.at[first];

	if (parser->terms.nr - first != nr_arguments || terms[0].kind != TERM_NAME ||
	    terms[0].number >= 0)
		return false;
	return nr_arguments == 1 || (terms[1].kind == TERM_NUMBER && terms[1].number >= 1 &&
				     is_instance_number(terms[1].number));
}

static int parse_call(struct parser *parser, const char *name)
{
	const struct function *function = NULL;
	size_t first = parser->terms.nr, nr_arguments = 0;
	struct term term;

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if (strcasecmp(functions[i].name, name) == 0)
			function = &functions[i];
	if (!function)
		return error_set(
			parser->err, -EINVAL,
			"there is no function %s(); there are min, max, sum, avr, d_ratio, has_event and source_count",
			name);
	do {
		if (parse_choice(parser) < 0)
			return -EINVAL;
	} while (++nr_arguments < 2 && accept(parser, ','));
	if (!accept(parser, ')'))
		return expected(parser, "')'");

	term = function->term;
	if (term.kind != TERM_OPERATOR && (term.kind == TERM_REDUCE || nr_arguments == 1) &&
	    names_instances(parser, first, nr_arguments)) {
		term.name = parser->terms.at[first].name;
		term.number = nr_arguments == 2 ? parser->terms.at[first + 1].number : -1;
		parser->terms.nr = first;
		vec_add(&parser->terms, term);
		return 0;
	}
	if (function->on_values && nr_arguments == 2) {
		emit_operator(parser, term.op);
		return 0;
	}
	if (function->on_values)
		return error_set(parser->err, -EINVAL, "%s() takes two values", name);
	return error_set(parser->err, -EINVAL, "%s() takes the name of a counter%s", name,
			 term.kind == TERM_REDUCE ? ", and how many instances, up to 65536" : "");
}

static int parse_named(struct parser *parser)
{
	struct term term = { .kind = accept(parser, '#') ? TERM_LITERAL : TERM_NAME, .number = -1 };
	char *end;

	if (parse_name(parser, &term.name) < 0)
		return -EINVAL;
	if (term.kind == TERM_NAME && accept(parser, '('))
		return parse_call(parser, term.name);
	if (term.kind == TERM_NAME && accept(parser, '[')) {
		term.number = strtod(parser->at, &end);
		if (end == parser->at || !is_instance_number(term.number))
			return expected(parser, "the number of an instance");
		parser->at = end;
		if (!accept(parser, ']'))
			return expected(parser, "']'");
	}
	vec_add(&parser->terms, term);
	return 0;
}

static int parse_operand(struct parser *parser)
{
	bool negated = false;
	char *end = NULL;
	double number = 0;

	while (accept(parser, '-'))
		negated = !negated;
	if (isdigit((unsigned char)peek(parser)) || peek(parser) == '.')
		number = strtod(parser->at, &end);

	/* Some names start with a digit. */
	if (end && end > parser->at && !is_name_char(*end)) {
		if (isinf(number))
			return expected(parser, "a number below 1e308");
		parser->at = end;
		vec_add(&parser->terms, (struct term){ .kind = TERM_NUMBER, .number = number });
	} else if (accept(parser, '(')) {
		if (parse_choice(parser) < 0)
			return -EINVAL;
		if (!accept(parser, ')'))
			return expected(parser, "')'");
	} else if (parse_named(parser) < 0) {
		return -EINVAL;
	}
	if (negated)
		emit_operator(parser, OP_NEGATE);
	return 0;
}

static const struct binary *next_binary(struct parser *parser, int lowest_rank)
{
	char symbol = peek(parser);

	for (size_t i = 0; i < ARRAY_SIZE(binaries); i++)
		if (binaries[i].symbol == symbol && binaries[i].rank >= lowest_rank)
			return &binaries[i];
	return NULL;
}

static int parse_binary(struct parser *parser, int lowest_rank)
{
	const struct binary *binary;

	if (parse_operand(parser) < 0)
		return -EINVAL;
	while ((binary = next_binary(parser, lowest_rank))) {
		parser->at++;
		if (parse_binary(parser, binary->rank + 1) < 0)
			return -EINVAL;
		emit_operator(parser, binary->op);
	}
	return 0;
}

/* `a if condition else b`, which nests to the right. */
static int parse_choice(struct parser *parser)
{
	if (++parser->nesting > EXPR_MAX_NESTING)
		return error_set(parser->err, -EINVAL,
				 "the formula nests deeper than the limit of %d; split it up",
				 EXPR_MAX_NESTING);
	if (parse_binary(parser, 0) < 0)
		return -EINVAL;
	if (accept_word(parser, "if")) {
		if (parse_binary(parser, 0) < 0)
			return -EINVAL;
		if (!accept_word(parser, "else"))
			return expected(parser, "'else'");
		if (parse_choice(parser) < 0)
			return -EINVAL;
		emit_operator(parser, OP_CHOOSE);
	}
	parser->nesting--;
	return 0;
}

int expr_parse(const char *text, const struct hyphen_rule *hyphens, struct arena *arena,
	       struct expr *out, struct error *err)
{
	struct parser parser = {
		.text = text, .at = text, .hyphens = hyphens, .arena = arena, .err = err
	};
	int rc;

	if (strnlen(text, EXPR_MAX_LENGTH + 1) > EXPR_MAX_LENGTH)
		return error_set(err, -EINVAL,
				 "the formula is over the limit of %d characters; split it up",
				 EXPR_MAX_LENGTH);
	rc = parse_choice(&parser);
	if (rc == 0 && peek(&parser))
		rc = expected(&parser, "an operator");
	if (rc == 0) {
		out->nr = parser.terms.nr;
		out->terms = memcpy(arena_alloc(arena, out->nr, sizeof(struct term)),
				    parser.terms.at, out->nr * sizeof(struct term));
	}
	vec_free(&parser.terms);
	return rc;
}
