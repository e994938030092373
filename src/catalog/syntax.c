/* SPDX-License-Identifier: GPL-2.0-only */
#include "catalog/syntax.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>
#include <sys/param.h>

#define BLANKS " \t\r\n"
#define LEVELS (EXCLUDE_USER | EXCLUDE_KERNEL | EXCLUDE_HV)
#define SYSTEMS (EXCLUDE_HOST | EXCLUDE_GUEST)
#define MOST_PRECISE 3

size_t syntax_span(const char *text, const char *stops)
{
	const char *at = text;

	for (; *at && !strchr(stops, *at); at++)
		if (*at == '\'' && strchr(at + 1, '\''))
			at = strchr(at + 1, '\'');
	return (size_t)(at - text);
}

char *syntax_trim(const char *text, size_t length, struct arena *arena)
{
	for (; length && isspace((unsigned char)*text); length--)
		text++;
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	return arena_strndup(arena, text, length);
}

bool syntax_number(const char *text, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

/* The slash of mem:ADDRESS/LENGTH opens no terms. */
static bool is_length_slash(const char *item, const char *slash)
{
	return strncmp(item + strspn(item, BLANKS), "mem:", 4) == 0 &&
	       isdigit((unsigned char)slash[1]);
}

/* Where the item's terms open; else the first of `stops`, or its end. */
static const char *find_terms(const char *item, const char *stops)
{
	const char *at = item + strcspn(item, stops);

	return *at == '/' && is_length_slash(item, at) ? at + 1 + strcspn(at + 1, stops) : at;
}

static const char *item_end(const char *item)
{
	const char *at = find_terms(item, "/,{}");

	if (*at != '/')
		return at;
	at += 1 + syntax_span(at + 1, "/");
	return at + strcspn(at, ",{}");
}

static int add_item(const char **at, int group, struct arena *arena, item_list *items,
		    struct error *err)
{
	const char *end = item_end(*at), *text = syntax_trim(*at, (size_t)(end - *at), arena);

	if (!*text && *end != '{')
		return error_set(err, -EINVAL, "event %zu of the list has no name", items->nr + 1);
	if (*end == '{')
		return error_set(err, -EINVAL,
				 group ? "a {group} cannot hold another" :
					 "expected ',' before a {group}");
	vec_add(items, (struct list_item){ text, "", group });
	*at = end;
	return 0;
}

/* Reads from the '{' to the end of the group's modifiers. */
static int add_group(const char **at, int group, struct arena *arena, item_list *items,
		     struct error *err)
{
	size_t first = items->nr, length;
	const char *modifiers;

	do {
		int rc;

		++*at;
		rc = add_item(at, group, arena, items, err);
		if (rc < 0)
			return rc;
	} while (**at == ',');
	if (**at != '}')
		return error_set(err, -EINVAL, "a {group} lacks its '}'");
	length = strcspn(++*at, ",");
	modifiers = syntax_trim(*at, length, arena);
	if (*modifiers && *modifiers != ':')
		return error_set(err, -EINVAL, "expected ':' or ',' after a {group}, not '%s'",
				 modifiers);
	while (first < items->nr)
		items->at[first++].group_modifiers = modifiers + (*modifiers == ':');
	*at += length;
	return 0;
}

int syntax_split_list(const char *list, struct arena *arena, item_list *items, struct error *err)
{
	int nr_groups = 0;

	do {
		int rc;

		list += strspn(list, BLANKS);
		if (*list == '{')
			rc = add_group(&list, ++nr_groups, arena, items, err);
		else
			rc = add_item(&list, 0, arena, items, err);
		if (rc < 0)
			return rc;
		if (*list == '}')
			return error_set(err, -EINVAL, "a '}' closes no {group}");
	} while (*list++ == ',');
	return 0;
}

static bool is_modifiers(const char *text)
{
	return !text[strspn(text, PERF_MODIFIERS)];
}

/* Takes ":u" or ":u:k" off the end of the text, and returns those letters. */
static const char *cut_modifiers(char *text, struct arena *arena)
{
	const char *modifiers = "";
	char *colon;

	while ((colon = strrchr(text, ':')) && colon[1] && is_modifiers(colon + 1)) {
		modifiers = arena_printf(arena, "%s%s", colon + 1, modifiers);
		*colon = '\0';
	}
	return modifiers;
}

int syntax_split_item(struct spelling *spelling, const char *text, struct arena *arena,
		      struct error *err)
{
	const char *open = find_terms(text, "/"), *close, *inner;
	char *head, *terms;

	if (strlen(text) > EVENT_NAME_LIMIT)
		return error_set(err, -EINVAL, "it is over the limit of %d bytes",
				 EVENT_NAME_LIMIT);
	head = arena_strndup(arena, text, (size_t)(open - text));
	*spelling = (struct spelling){ .bare = head, .head = head };
	if (!*open) {
		spelling->modifiers = cut_modifiers(head, arena);
		return 0;
	}
	close = open + 1 + syntax_span(open + 1, "/");
	if (!*close)
		return error_set(err, -EINVAL, "its terms need a closing '/'");
	terms = arena_strndup(arena, open + 1, (size_t)(close - open - 1));
	/* perf prints the modifiers of a hybrid's event inside the slashes. */
	inner = strchr(terms, '=') ? "" : cut_modifiers(terms, arena);
	spelling->terms = terms;
	spelling->bare = arena_printf(arena, "%s/%s/", head, terms);
	spelling->modifiers = arena_printf(arena, "%s%s", inner, close + 1 + (close[1] == ':'));
	return 0;
}

/* The first letter of a set leaves out the rest of that set; later ones let theirs back in. */
static void include(struct event *event, bool chosen, unsigned set, unsigned bit)
{
	if (!chosen)
		event->encoding.exclude |= set;
	event->encoding.exclude &= ~bit;
}

int syntax_modify(struct event *event, const char *modifiers, struct error *err)
{
	for (const char *at = modifiers; *at; at++) {
		switch (*at) {
		case 'u':
		case 'k':
		case 'h':
			include(event, event->has_privilege, LEVELS,
				*at == 'u' ? EXCLUDE_USER :
				*at == 'k' ? EXCLUDE_KERNEL :
					     EXCLUDE_HV);
			event->has_privilege = true;
			break;
		case 'G':
		case 'H':
			include(event, event->encoding.exclude & SYSTEMS, SYSTEMS,
				*at == 'G' ? EXCLUDE_GUEST : EXCLUDE_HOST);
			break;
		case 'I':
			event->encoding.exclude |= EXCLUDE_IDLE;
			break;
		case 'p':
		case 'P':
			event->precise =
				MIN(*at == 'p' ? event->precise + 1 : MOST_PRECISE, MOST_PRECISE);
			break;
		case 'D':
			event->pinned = true;
			break;
		case 'W':
			event->weak = true;
			break;
		case 'R':
			event->status = STATUS_NOT_SUPPORTED;
			event->note = "a retire latency comes from sampling, not from a counter";
			/* It must not be taken for the count of the same event. */
			event->encoding.config |= CODE_UNKNOWN;
			break;
		case 'S': /* these say how perf gets a count, and do not change it */
		case 'b':
		case 'e':
			break;
		default:
			return error_set(err, -EINVAL, "'%c' is not one of the modifiers %s", *at,
					 PERF_MODIFIERS);
		}
	}
	return 0;
}
