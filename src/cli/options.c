/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>

#include "base/arena.h"
#include "base/mem.h"
#include "base/nearest.h"
#include "counts/selection.h"
#include "render/escape.h"
#include "render/text.h"

#define FIRST_LONG_CODE 256
#define HELP_COLUMN 26
#define HELP_WIDTH 80

static struct arena lasting;

struct known_option {
	const struct cli_option *option;
	void *field;
};

struct tables {
	VEC(struct known_option) known;
	VEC(struct option) longs;
	VEC(char) letters;
};

void cli_complain(const char *format, ...)
{
	char message[4096], *rest = message, *lines;
	size_t size;
	struct text text = text_open(memory_file(&lines, &size), -1);
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	/* Messages quote names from files, which must not drive the terminal. */
	text.utf8 = true;
	while (rest) {
		text_put(&text, strsep(&rest, "\n"));
		text_newline(&text);
	}
	fclose(text.file);
	fprintf(stderr, "cpuperf: %s", lines);
	free(lines);
}

static int argument_rule(const struct cli_option *option)
{
	if (!option->value)
		return no_argument;
	return option->value[0] == '[' ? optional_argument : required_argument;
}

static void add_option(struct tables *tables, const struct cli_option *option, void *field)
{
	int rule = argument_rule(option);

	if (option->name)
		vec_add(&tables->longs, (struct option){ option->name, rule, NULL,
							 FIRST_LONG_CODE + (int)tables->known.nr });
	if (option->letter) {
		vec_add(&tables->letters, option->letter);
		for (int colons = 0; colons < rule; colons++)
			vec_add(&tables->letters, ':');
	}
	vec_add(&tables->known, (struct known_option){ option, field });
}

static void build_tables(struct tables *tables, const struct command *command, char *values)
{
	if (command->runs_command)
		vec_add(&tables->letters, '+');
	vec_add(&tables->letters, ':');
	for (const struct option_set *set = command->sets; set->title; set++)
		for (const struct cli_option *option = set->options; option->set; option++)
			add_option(tables, option, values + set->offset + option->offset);
	vec_add(&tables->letters, 'h');
	vec_add(&tables->letters, '\0');
	vec_add(&tables->longs, (struct option){ "help", no_argument, NULL, 'h' });
	vec_add(&tables->longs, (struct option){ 0 });
}

static const struct known_option *option_of(const struct tables *tables, int code)
{
	if (code >= FIRST_LONG_CODE)
		return &tables->known.at[code - FIRST_LONG_CODE];
	vec_each(known, &tables->known)
		if (code && known->option->letter == code)
			return known;
	return NULL;
}

static int name_option(const struct cli_option *option, int code, struct error *err)
{
	if (code >= FIRST_LONG_CODE)
		return error_prefix(err, -EINVAL, "--%s: ", option->name);
	return error_prefix(err, -EINVAL, "-%c: ", code);
}

static int refuse(const struct command *command, const struct tables *tables, const char *word,
		  struct error *err)
{
	const struct known_option *known = option_of(tables, optopt);
	struct nearest nearest = { 0 };

	if (known) {
		if (known->option->value)
			error_write(err, "needs a value: %s", known->option->value);
		else
			error_write(err, "takes no value");
		return name_option(known->option, optopt, err);
	}
	if (optopt)
		return error_set(err, -EINVAL, "%s has no option -%c; see cpuperf %s --help",
				 command->name, optopt, command->name);
	nearest.typed = arena_strndup(&lasting, word, strcspn(word, "="));
	vec_each(other, &tables->known)
		if (other->option->name && other->option->help)
			nearest_offer(&nearest,
				      arena_printf(&lasting, "--%s", other->option->name));
	error_write(err, "%s has no option %s; see cpuperf %s --help.", command->name,
		    nearest.typed, command->name);
	nearest_suggest(&nearest, err);
	return -EINVAL;
}

int options_parse(const struct command *command, void *values, int argc, char **argv, int *operands,
		  struct error *err)
{
	struct tables tables = { 0 };
	int code, rc = 0;

	build_tables(&tables, command, values);
	optind = 0;
	while (rc == 0 &&
	       (code = getopt_long(argc, argv, tables.letters.at, tables.longs.at, NULL)) != -1) {
		const struct known_option *known = option_of(&tables, code);

		if (code == 'h')
			rc = OPTIONS_HELP;
		else if (!known)
			rc = refuse(command, &tables, argv[optind - 1], err);
		else if (known->option->set(known->field, optarg, err) < 0)
			rc = name_option(known->option, code, err);
	}
	*operands = optind;
	vec_free(&tables.known);
	vec_free(&tables.longs);
	vec_free(&tables.letters);
	return rc;
}

static void print_option(const struct cli_option *option, FILE *out)
{
	int column = option->letter ?
			     fprintf(out, "  -%c%s", option->letter, option->name ? ", " : "") :
			     fprintf(out, "      ");

	if (option->name)
		column += fprintf(out, "--%s", option->name);
	if (argument_rule(option) == optional_argument)
		column += fprintf(out, "[=%s", option->value + 1);
	else if (option->value)
		column += fprintf(out, "%c%s", option->name ? '=' : ' ', option->value);
	for (const char *word = option->help; *word; word += strspn(word, " ")) {
		int length = (int)strcspn(word, " ");

		if (word == option->help ? column >= HELP_COLUMN : column + length >= HELP_WIDTH) {
			fputc('\n', out);
			column = 0;
		}
		column += fprintf(out, "%*s %.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 0,
				  "", length, word);
		word += length;
	}
	fputc('\n', out);
}

void options_help(const struct command *command, FILE *out)
{
	fprintf(out, "Usage: cpuperf %s %s\n%c%s.\n", command->name, command->usage,
		toupper((unsigned char)command->summary[0]), command->summary + 1);
	for (const struct option_set *set = command->sets; set->title; set++) {
		if (*set->title)
			fprintf(out, "\n%s:\n", set->title);
		for (const struct cli_option *option = set->options; option->set; option++)
			if (option->help)
				print_option(option, out);
	}
	if (command->epilogue)
		fprintf(out, "\n%s", command->epilogue);
	fprintf(out, "\nThe full reference is cpuperf-%s(1).\n", command->name);
}

int option_flag(void *field, const char *value, struct error *err)
{
	*(bool *)field = true;
	return 0;
}

int option_tally(void *field, const char *value, struct error *err)
{
	++*(unsigned *)field;
	return 0;
}

int option_text(void *field, const char *value, struct error *err)
{
	*(const char **)field = value;
	return 0;
}

int option_joined(void *field, const char *value, struct error *err)
{
	const char **text = field;

	*text = *text ? arena_printf(&lasting, "%s,%s", *text, value) : value;
	return 0;
}

int option_texts(void *field, const char *value, struct error *err)
{
	struct text_list *list = field;

	/* The room doubles whenever the length reaches a power of two. */
	if ((list->nr & (list->nr - 1)) == 0) {
		const char **at = arena_alloc(&lasting, 2 * list->nr + 1, sizeof(*at));

		for (size_t i = 0; i < list->nr; i++)
			at[i] = list->at[i];
		list->at = at;
	}
	list->at[list->nr++] = value;
	return 0;
}

int option_unsigned(void *field, const char *value, struct error *err)
{
	char *end;
	long number = strtol(value, &end, 10);

	if (end == value || *end || number < 0 || number > INT_MAX)
		return error_set(err, -EINVAL, "'%s' is not a whole number from 0 to %d", value,
				 INT_MAX);
	*(unsigned *)field = (unsigned)number;
	return 0;
}

int option_positive(void *field, const char *value, struct error *err)
{
	if (option_unsigned(field, value, err) < 0 || *(unsigned *)field == 0)
		return error_set(err, -EINVAL, "'%s' is not a whole number from 1 to %d", value,
				 INT_MAX);
	return 0;
}

int option_seconds(void *field, const char *value, struct error *err)
{
	char *end;
	double seconds = strtod(value, &end);

	if (*end || !isgreater(seconds, 0) || seconds > INT_MAX)
		return error_set(err, -EINVAL, "'%s' is not a number of seconds, such as 2 or 0.5",
				 value);
	*(double *)field = seconds;
	return 0;
}

int option_level(void *field, const char *value, struct error *err)
{
	unsigned *level = field;

	if (strcasecmp(value, "all") == 0)
		*level = LEVEL_ALL;
	else if (option_positive(level, value, err) < 0)
		return error_set(err, -EINVAL, "'%s' is not a level: give 1, 2, 3, ... or all",
				 value);
	return 0;
}

int option_core(void *field, const char *value, struct error *err)
{
	int type = kind_by_name(core_type_names, NR_CORE_TYPES, value);

	if (type <= CORE_ANY)
		return error_set(err, -EINVAL, "'%s' is not a core type: give pcore or ecore",
				 value);
	*(enum core_type *)field = (enum core_type)type;
	return 0;
}
