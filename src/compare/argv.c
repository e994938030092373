/* SPDX-License-Identifier: GPL-2.0-only */
#include "compare/argv.h"

#include <wordexp.h>

#include "base/mem.h"

/* Those of the shell's own words that have no program of the same name. */
static const char *const builtins[] = {
	"!",	".",	  ":",	  "cd",	 "command", "eval",  "exec",
	"exit", "export", "read", "set", "ulimit",  "umask", "wait"
};

static bool expand(const char *command, wordexp_t *words)
{
	return !strpbrk(command, "$`#") && wordexp(command, words, WRDE_NOCMD) == 0;
}

bool argv_needs_shell(const char *command)
{
	wordexp_t words;
	bool needed;

	if (!expand(command, &words))
		return true;
	needed = !words.we_wordc || strchr(words.we_wordv[0], '=');
	for (size_t i = 0; !needed && i < ARRAY_SIZE(builtins); i++)
		needed = strcmp(words.we_wordv[0], builtins[i]) == 0;
	wordfree(&words);
	return needed;
}

static char **copy_words(const char *const *words, size_t nr, struct arena *arena)
{
	char **copy = arena_alloc(arena, nr + 1, sizeof(*copy));

	for (size_t i = 0; i < nr; i++)
		copy[i] = arena_strdup(arena, words[i]);
	return copy;
}

char **argv_of(const char *command, bool with_shell, struct arena *arena)
{
	wordexp_t words;
	char **copy;

	if (with_shell || !expand(command, &words))
		return copy_words((const char *[]){ "/bin/sh", "-c", command }, 3, arena);
	copy = copy_words((const char *const *)words.we_wordv, words.we_wordc, arena);
	wordfree(&words);
	return copy;
}
