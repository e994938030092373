/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/metric_file.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "base/file.h"
#include "import/metric_json.h"
#include "import/metric_xml.h"
#include "model/file.h"

#define BOM "\xef\xbb\xbf"

/* The first line that starts as JSON or XML does, which none of our own format can; or NULL. */
static const char *find_markup(const char *text)
{
	if (strncmp(text, BOM, strlen(BOM)) == 0)
		text += strlen(BOM);
	for (; *(text += strspn(text, " \t\r\n")); text = strchrnul(text, '\n')) {
		char next = text[1 + strspn(text + 1, " \t\r\n")];

		if ((*text == '[' && strchr("{]", next)) || (*text == '{' && next == '"') ||
		    (*text == '<' && (isalpha((unsigned char)text[1]) || text[1] == '?')) ||
		    strncasecmp(text, "#include \"", strlen("#include \"")) == 0)
			return text;
	}
	return NULL;
}

int metric_file_parse(const char *path, const char *text, const char *section, bool *has_sections,
		      struct arena *arena, definition_list *definitions, struct error *err)
{
	struct xml_sections sections = { .arena = arena };
	const char *markup = find_markup(text);
	int rc;

	path = arena_strdup(arena, path);
	if (!markup)
		return model_file_parse(path, text, arena, definitions, NULL, err);
	if (*markup == '[' || *markup == '{')
		return metric_json_parse(path, text, markup, arena, definitions, err);
	*has_sections = true;
	rc = xml_scan(&sections, path, text, err);
	if (rc == 0)
		rc = metric_xml_select(&sections, section, path, definitions, err);
	xml_sections_free(&sections);
	return rc;
}

int metric_files_load(const char *const *paths, size_t nr, const char *section, struct arena *arena,
		      definition_list *definitions, struct error *err)
{
	bool has_sections = false;

	for (size_t i = 0; i < nr; i++) {
		char *text;
		size_t size, nr_before = definitions->nr;
		int rc = file_read(paths[i], MAX_METRIC_FILE, &text, &size, err);

		if (rc < 0)
			return rc;
		if (strlen(text) < size)
			rc = error_set(err, -EINVAL, "%s is not text in UTF-8: it has NUL bytes",
				       paths[i]);
		else
			rc = metric_file_parse(paths[i], text, section, &has_sections, arena,
					       definitions, err);
		free(text);
		if (rc < 0)
			return rc;
		if (definitions->nr == nr_before)
			return error_set(err, -EINVAL,
					 "%s defines no metric; see cpuperf-metrics(5)", paths[i]);
	}
	if (section && !has_sections)
		return error_set(err, -EINVAL, "--section needs --metrics with rocprof's XML");
	return 0;
}
