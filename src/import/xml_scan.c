/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/xml_scan.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"

#define SPACE " \t\r\n"
#define MAX_DEPTH 16
#define MAX_INCLUDES 256

struct scanner {
	struct xml_sections *sections;
	const struct scanner *includer;
	const char *path, *at;
	unsigned line, depth;
	struct stat identity;
	long open[MAX_DEPTH]; /* sections */
	size_t nr_open;
	struct error *err;
};

struct tag {
	const char *title, *name, *formula, *about, *base;
	bool is_empty; /* <tag/> */
	unsigned line;
};

#define fail(scanner, line, ...) \
	(error_write((scanner)->err, __VA_ARGS__), \
	 error_prefix((scanner)->err, -EINVAL, "%s:%u: ", (scanner)->path, line))

static int scan(struct scanner *scanner);

static void move_by(struct scanner *scanner, size_t length)
{
	for (; length--; scanner->at++)
		scanner->line += *scanner->at == '\n';
}

static char *take(struct scanner *scanner, size_t length)
{
	char *text = arena_strndup(scanner->sections->arena, scanner->at, length);

	move_by(scanner, length);
	return text;
}

/* Also makes a value of several lines one. */
static void decode_entities(char *text)
{
	static const struct {
		const char *name;
		char meaning;
	} entities[] = { { "&lt;", '<' },    { "&gt;", '>' }, { "&amp;", '&' }, { "&quot;", '"' },
			 { "&apos;", '\'' }, { "\n", ' ' },   { "\r", ' ' },	{ "\t", ' ' } };
	char *out = text;

	for (size_t length; *text; text += length) {
		char meaning = *text;

		length = 1;
		for (size_t i = 0; i < ARRAY_SIZE(entities); i++) {
			if (strncmp(text, entities[i].name, strlen(entities[i].name)) == 0) {
				length = strlen(entities[i].name);
				meaning = entities[i].meaning;
			}
		}
		*out++ = meaning;
	}
	*out = '\0';
}

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) ||
	       (text[length] && strchr("_-.:", text[length])))
		length++;
	return length;
}

/* Without quotes, a value ends with the tag or at the next NAME=; a formula may have blanks. */
static size_t bare_length(const char *text)
{
	size_t length = strcspn(text, SPACE "<>");

	for (;;) {
		const char *next = text + length + strspn(text + length, SPACE);
		const char *after = next + word_length(next);

		if (!*next || strchr("<>#|", *next) || strncmp(next, "/>", 2) == 0 ||
		    (after > next && after[strspn(after, SPACE)] == '='))
			break;
		length = (size_t)(next - text) + strcspn(next, SPACE "<>");
	}
	return length - (length && strncmp(text + length - 1, "/>", 2) == 0);
}

static int take_attribute(struct scanner *scanner, struct tag *tag)
{
	const char *name = take(scanner, word_length(scanner->at)), *close;
	char *value;

	move_by(scanner, strspn(scanner->at, SPACE));
	if (!*name || *scanner->at != '=')
		return fail(scanner, scanner->line, "%s in the tag <%.40s> of line %u",
			    *scanner->at ? "expected NAME=VALUE or '>'" : "the file is cut off",
			    tag->title, tag->line);
	move_by(scanner, 1 + strspn(scanner->at + 1, SPACE));
	if (*scanner->at != '"' && *scanner->at != '\'') {
		value = take(scanner, bare_length(scanner->at));
	} else if ((close = strchr(scanner->at + 1, *scanner->at))) {
		move_by(scanner, 1);
		value = take(scanner, (size_t)(close - scanner->at));
		move_by(scanner, 1);
	} else {
		return fail(scanner, scanner->line,
			    "a quote is never closed; is the file cut off?");
	}
	decode_entities(value);
	if (strcasecmp(name, "name") == 0)
		tag->name = value;
	else if (strcasecmp(name, "expr") == 0)
		tag->formula = value;
	else if (strcasecmp(name, "descr") == 0)
		tag->about = value;
	else if (strcasecmp(name, "base") == 0)
		tag->base = value;
	return 0;
}

/* A page's table rules, '|', come along when a file is copied from a browser. */
static int take_tag(struct scanner *scanner, struct tag *tag)
{
	int rc = 0;

	*tag = (struct tag){ .line = scanner->line };
	tag->title = take(scanner, word_length(scanner->at));
	while (rc == 0) {
		move_by(scanner, strspn(scanner->at, SPACE "|"));
		tag->is_empty = strncmp(scanner->at, "/>", 2) == 0;
		if (*scanner->at == '>' || tag->is_empty) {
			move_by(scanner, 1 + (size_t)tag->is_empty);
			break;
		}
		if (*scanner->at == '#')
			move_by(scanner, strcspn(scanner->at, "\n"));
		else
			rc = take_attribute(scanner, tag);
	}
	return rc;
}

static long section_named(struct xml_sections *sections, const char *name)
{
	if (strmap_find(&sections->by_name, name) < 0) {
		strmap_put(&sections->by_name, name, (long)sections->all.nr);
		vec_add(&sections->all, (struct xml_section){ .name = name });
	}
	return strmap_find(&sections->by_name, name);
}

static int add_metric(struct scanner *scanner, const struct tag *tag)
{
	long index = scanner->nr_open ? scanner->open[scanner->nr_open - 1] :
					section_named(scanner->sections, "global");
	struct xml_section *section = &scanner->sections->all.at[index];

	if (!tag->name || !*tag->name)
		return fail(scanner, tag->line, "the metric has no name");
	vec_add(&section->metrics,
		(struct definition){ .kind = tag->formula ? DEFINITION_METRIC : DEFINITION_HELPER,
				     .name = tag->name,
				     .formula = tag->formula,
				     .about = tag->about,
				     .file = scanner->path,
				     .line = tag->line });
	return 0;
}

static int open_tag(struct scanner *scanner)
{
	struct xml_section *section;
	struct tag tag;
	long index;
	int rc = take_tag(scanner, &tag);

	if (rc < 0 || strcasecmp(tag.title, "metric") == 0)
		return rc < 0 ? rc : add_metric(scanner, &tag);
	if (scanner->nr_open == MAX_DEPTH)
		return fail(scanner, tag.line, "tags are nested over the limit of %d deep",
			    MAX_DEPTH);
	index = section_named(scanner->sections, tag.title);
	section = &scanner->sections->all.at[index];
	if (tag.base) {
		section->base = tag.base;
		section->file = scanner->path;
		section->line = tag.line;
	}
	if (!tag.is_empty)
		scanner->open[scanner->nr_open++] = index;
	return 0;
}

/* rocprof's own files have end tags that name another section, so any ends the open one. */
static void close_tag(struct scanner *scanner)
{
	size_t length = word_length(scanner->at);

	if (scanner->nr_open &&
	    (length != strlen("metric") || strncasecmp(scanner->at, "metric", length) != 0))
		scanner->nr_open--;
	move_by(scanner, length);
}

static int include(struct scanner *scanner, const char *name)
{
	const char *slash = strrchr(scanner->path, '/');
	int folder = slash && *name != '/' ? (int)(slash + 1 - scanner->path) : 0;
	struct scanner inner = *scanner;
	char *text;
	size_t size;
	int rc;

	inner.path = arena_printf(scanner->sections->arena, "%.*s%s", folder, scanner->path, name);
	inner.includer = scanner;
	inner.line = 1;
	if (++inner.depth > MAX_DEPTH || ++scanner->sections->nr_includes > MAX_INCLUDES)
		return fail(scanner, scanner->line, "over the limit of %d includes, %d deep",
			    MAX_INCLUDES, MAX_DEPTH);
	if (stat(inner.path, &inner.identity) < 0 || !S_ISREG(inner.identity.st_mode))
		return fail(scanner, scanner->line, "cannot include %s: there is no such file",
			    inner.path);
	for (const struct scanner *outer = scanner; outer; outer = outer->includer)
		if (outer->identity.st_dev == inner.identity.st_dev &&
		    outer->identity.st_ino == inner.identity.st_ino)
			return fail(scanner, scanner->line, "%s includes itself, in a cycle", name);
	rc = file_read(inner.path, MAX_METRIC_FILE, &text, &size, scanner->err);
	if (rc < 0)
		return error_prefix(scanner->err, rc, "%s:%u: ", scanner->path, scanner->line);
	inner.at = text;
	rc = scan(&inner);
	free(text);
	return rc;
}

static int take_hash_line(struct scanner *scanner)
{
	const char *open = scanner->at + strlen("#include");
	int rc = 0;

	if (strncasecmp(scanner->at, "#include", strlen("#include")) == 0) {
		size_t length;

		open += strspn(open, " \t");
		length = *open == '"' ? strcspn(++open, "\"\n") : 0;
		if (length && open[length] == '"')
			rc = include(scanner,
				     arena_strndup(scanner->sections->arena, open, length));
		else if (!isalpha((unsigned char)scanner->at[strlen("#include")]))
			rc = fail(scanner, scanner->line, "expected #include \"FILE\"");
	}
	move_by(scanner, strcspn(scanner->at, "\n"));
	return rc;
}

/* Text between tags means nothing. */
static int scan(struct scanner *scanner)
{
	size_t nr_outer = scanner->nr_open;
	const char *end;
	int rc = 0;

	for (;;) {
		move_by(scanner, strcspn(scanner->at, "<#"));
		if (rc < 0 || !*scanner->at)
			break;
		if (*scanner->at == '#') {
			rc = take_hash_line(scanner);
		} else if (strncmp(scanner->at, "<!--", 4) == 0) {
			if (!(end = strstr(scanner->at, "-->")))
				return fail(scanner, scanner->line, "a comment is never closed");
			move_by(scanner, (size_t)(end - scanner->at));
		} else if (scanner->at[1] == '/') {
			move_by(scanner, 2);
			close_tag(scanner);
		} else {
			move_by(scanner, 1);
			rc = isalpha((unsigned char)*scanner->at) ? open_tag(scanner) : 0;
		}
	}
	if (rc == 0 && scanner->nr_open > nr_outer)
		return fail(scanner, scanner->line, "<%s> is never closed; is the file cut off?",
			    scanner->sections->all.at[scanner->open[scanner->nr_open - 1]].name);
	return rc;
}

int xml_scan(struct xml_sections *sections, const char *path, const char *text, struct error *err)
{
	struct scanner scanner = {
		.sections = sections, .path = path, .at = text, .line = 1, .err = err
	};

	/* If this fails, a cycle shows one round later. */
	stat(path, &scanner.identity);
	return scan(&scanner);
}

void xml_sections_free(struct xml_sections *sections)
{
	vec_each(section, &sections->all)
		vec_free(&section->metrics);
	vec_free(&sections->all);
	strmap_free(&sections->by_name);
}
