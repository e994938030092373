/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/complete.h"

#include <ctype.h>
#include <stdio.h>

#include "base/mem.h"
#include "base/strmap.h"
#include "catalog/names.h"
#include "model/model.h"

enum { WANT_EVENTS = 1 << 0, WANT_METRICS = 1 << 1, WANT_NODES = 1 << 2 };

struct completion {
	const char *word; /* under the cursor */
	const char *typed; /* the end of it that a candidate must start with */
	const char *cpu; /* the value of an earlier --cpu, or NULL */
	struct strmap offered;
};

/* Names resolve in any case, so the rest of one follows the case that the user began it in. */
static void offer(struct completion *completion, const char *name)
{
	size_t length = strlen(completion->typed);
	bool same_case = strncmp(name, completion->typed, length) == 0;

	if (strncasecmp(name, completion->typed, length) != 0 ||
	    strmap_find(&completion->offered, name) >= 0)
		return;
	strmap_put(&completion->offered, name, 0);
	fputs(completion->word, stdout);
	for (const unsigned char *rest = (const unsigned char *)name + length; *rest; rest++)
		putchar(same_case				     ? *rest :
			isupper((unsigned char)completion->typed[0]) ? toupper(*rest) :
								       tolower(*rest));
	putchar('\n');
}

/* Offers the parts of `list`, but for those that start with one of `skipped`. */
static void offer_each(struct completion *completion, const char *list, const char *separators,
		       const char *skipped)
{
	char *copy = mem_strdup(list), *rest = copy;

	for (char *name; (name = strsep(&rest, separators));)
		if (!strchr(skipped, *name))
			offer(completion, name);
	free(copy);
}

static void offer_event(void *completion, const struct event_name *event)
{
	offer(completion, event->name);
}

static void offer_metrics(struct completion *completion, const struct cpu *cpu,
			  const struct core *core, unsigned wanted)
{
	struct model *model;
	struct error err;

	if (model_new(&model, core, NULL, &err) < 0)
		return;
	for (size_t i = 0; i < model_size(model); i++) {
		const struct definition *metric = &model_metric(model, i)->def;

		if (metric->kind == DEFINITION_NODE ||
		    (metric->kind == DEFINITION_METRIC && wanted & WANT_METRICS))
			offer(completion, metric->name);
		if (metric->groups && wanted & WANT_METRICS)
			offer_each(completion, metric->groups, ";", "");
	}
	model_free(model);
}

static void offer_names(struct completion *completion, unsigned wanted)
{
	const char *comma = strrchr(completion->typed, ',');
	struct machine *machine;
	struct error err;
	struct cpu cpu;

	if (machine_new(&machine, &err) < 0)
		return;
	if (!completion->cpu || cpu_by_name(&cpu, completion->cpu, &err) < 0)
		cpu_detect(&cpu, machine);
	if (comma)
		completion->typed = comma + 1;
	if (wanted & WANT_EVENTS)
		names_each(&cpu, strchr(completion->typed, ':') ? NAMES_TRACEPOINTS : 0,
			   offer_event, completion);
	for (unsigned i = 0; i < cpu.nr_cores && wanted & (WANT_METRICS | WANT_NODES); i++)
		offer_metrics(completion, &cpu, &cpu.cores[i], wanted);
	machine_free(machine);
}

static bool is_named(const struct cli_option *option, const char *name)
{
	return option->name && strcmp(option->name, name) == 0;
}

/* Which of these a command takes, only its help says. */
static void offer_mentioned(struct completion *completion, const char *help)
{
	static const char *const known[] = { "text",	    "csv",    "json", "html",
					     "openmetrics", "folded", "perf", "panel",
					     "pcore",	    "ecore",  "each" };

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (strstr(help, known[i]))
			offer(completion, known[i]);
}

static void complete_value(struct completion *completion, const struct cli_option *option)
{
	if (strstr(option->value, "FILE") || strstr(option->value, "DIR")) {
		puts("files");
		return;
	}
	puts("words");
	if (strncmp(option->value, "EVENT", strlen("EVENT")) == 0)
		offer_names(completion, WANT_EVENTS);
	else if (strcmp(option->value, "METRICS") == 0)
		offer_names(completion, WANT_METRICS);
	else if (is_named(option, "node"))
		offer_names(completion, WANT_NODES);
	else if (is_named(option, "cpu") && !option->letter)
		for (unsigned i = 0; cpu_name_at(i); i++)
			offer(completion, cpu_name_at(i));
	else if (strchr(option->value, '|'))
		offer_each(completion, option->value, "|", "N");
	else if (is_named(option, "format") || is_named(option, "preset") ||
		 is_named(option, "core"))
		offer_mentioned(completion, option->help);
}

static void complete_option(struct completion *completion, const struct command *command)
{
	puts("words");
	offer(completion, "--help");
	for (const struct option_set *set = command->sets; set->title; set++)
		for (const struct cli_option *option = set->options; option->set; option++) {
			char *spelling = option->name ? mem_printf("--%s", option->name) :
							mem_printf("-%c", option->letter);

			if (option->help)
				offer(completion, spelling);
			free(spelling);
		}
}

/* The option that takes a value in "--name", "--name=...", "-e" or "-ae"; or NULL. */
static const struct cli_option *valued_option(const struct command *command, const char *word)
{
	size_t length = strcspn(word, "=");

	for (const struct option_set *set = command->sets; set->title && *word == '-'; set++)
		for (const struct cli_option *option = set->options; option->set; option++) {
			bool by_name = option->name && length == strlen(option->name) + 2 &&
				       strncmp(word + 2, option->name, length - 2) == 0;
			bool by_letter =
				option->letter && word[1 + (length == 3)] == option->letter;

			if (option->value && (word[1] == '-' ? by_name : by_letter && length <= 3))
				return option;
		}
	return NULL;
}

/* words[0] is the command's name, and words[last] is under the cursor. */
static void complete_arguments(struct completion *completion, const struct command *command,
			       char **words, int last)
{
	int at;

	for (at = 1; at <= last; at++) {
		const struct cli_option *option = valued_option(command, words[at]);
		const char *equals = strchr(words[at], '='), *value;

		if (at < last && strcmp(words[at], "--") == 0) {
			at++;
			break;
		}
		if (words[at][0] != '-' && (command->runs_command || at == last))
			break;
		if (at == last && !(option && equals))
			return complete_option(completion, command);
		if (!option || (!equals && option->value[0] == '['))
			continue;
		value = equals ? equals + 1 : words[++at];
		if (at == last) {
			completion->typed = value;
			return complete_value(completion, option);
		}
		if (is_named(option, "cpu"))
			completion->cpu = value;
	}
	if (command->runs_command) {
		printf("command %d\n", at + 1);
	} else if (strcmp(command->name, "list") == 0) {
		puts("words");
		offer_names(completion, WANT_EVENTS | WANT_METRICS);
	} else {
		puts("files");
	}
}

void complete(const struct command *const *commands, size_t nr_commands, int nr_words, char **words)
{
	struct completion completion = { .word = nr_words ? words[nr_words - 1] : "" };

	completion.typed = completion.word;
	if (nr_words <= 1) {
		puts("words");
		offer_each(&completion, *completion.word == '-' ? "--help --version" : "", " ", "");
	}
	for (size_t i = 0; i < nr_commands; i++)
		if (nr_words <= 1)
			offer(&completion, commands[i]->name);
		else if (strcmp(commands[i]->name, words[0]) == 0)
			complete_arguments(&completion, commands[i], words, nr_words - 1);
	strmap_free(&completion.offered);
}
