/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/metric_file.h"

#include "unit.h"

#define FAMILY \
	"<global><metric name=G expr=A+1></metric></global>\n" \
	"<old>\n<metric name=A expr=sum(X,2)></metric>\n<metric name=B expr=A*2/>\n</old>\n" \
	"<new base=\"old\"><metric name=A expr=sum(X,4)></metric></new>\n"

static const struct file_case {
	const char *what, *text, *section;
	const char *result; /* LINE:NAME=FORMULA; for each formula, or the start of the error */
} file_cases[] = {
	{ "a section's own definition wins", FAMILY, "NEW", "1:G=A+1;6:A=sum(X,4);4:B=A*2;" },
	{ "a base alone", FAMILY, "old", "1:G=A+1;3:A=sum(X,2);4:B=A*2;" },
	{ "the one section that nothing builds on", FAMILY, NULL, "1:G=A+1;6:A=sum(X,4);4:B=A*2;" },
	{ "a choice", FAMILY "<other base=old></other>", NULL,
	  "f has several sections; give --section one of: new, other" },
	{ "no such section", FAMILY, "x", "f has no section x; give --section one of: new" },
	{ "comments, blanks and entities",
	  "Title\n# <metric name=no expr=1>\n<!-- <metric name=no expr=1> -->\n"
	  "<METRIC\n Name='a' expr=x * (y - 1) descr=\"a > b # c\"\n></metric>\n"
	  "<metric name=b expr=\"x &lt; 2\"/>",
	  NULL, "4:a=x * (y - 1);7:b=x < 2;" },
	{ "a cycle of bases", "<a base=b></a>\n<b base=a></b>", "a",
	  "f:2: b has the base a: the bases form a cycle" },
	{ "a cycle of bases, and no section named", "<a base=b></a>\n<b base=a></b>", NULL,
	  "f:2: b has the base a: the bases form a cycle" },
	{ "an unknown base", "\n<a base=b></a>", "a", "f:2: a has the base b: there is no such" },
	{ "cut off in a tag", "<a>\n<metric name=x expr=1", "a", "f:2: the file is cut off" },
	{ "cut off in a section", "<a>\n<metric name=x expr=1></metric>\n", "a",
	  "f:3: <a> is never" },
	{ "a missing include", "\n#include \"no/such.xml\"\n", NULL,
	  "f:2: cannot include no/such.xml" },
	{ "perf's JSON",
	  "\xef\xbb\xbf[\n {\"EventName\": \"e\"},\n {\n  \"MetricName\": \"a\",\n  \"metricexpr\": "
	  "\"x\\\\-y\"\n },\n {\"MetricName\": \"b\", \"MetricExpr\": \"2\"}\n]\n",
	  NULL, "3:a=x\\-y;7:b=2;" },
	{ "broken JSON", "[\n {\"MetricName\": \"a\",\n  \"MetricExpr\" 1}]", NULL,
	  "f:3: not valid JSON" },
	{ "JSON cut off", "[\n{\"MetricName\": \"a\", \"MetricExpr\": \"1\"},\n", NULL,
	  "f:3: the file is cut off" },
	{ "JSON without a formula", "[\n{\"MetricName\": \"a\"}]", NULL, "f:2: a metric needs" },
	{ "our own", "# <a>\nmetric a = x < 2\n", NULL, "2:a=x < 2;" },
};

TEST_ROWS(reads_metric_files, file_cases)
{
	const struct file_case *c = &file_cases[_i];
	definition_list definitions = { 0 };
	struct arena arena = { 0 };
	const char *got = "";
	bool has_sections;
	struct error err;
	int rc = metric_file_parse("f", c->text, c->section, &has_sections, &arena, &definitions,
				   &err);

	vec_each(definition, &definitions)
		if (definition->formula)
			got = arena_printf(&arena, "%s%u:%s=%s;", got, definition->line,
					   definition->name, definition->formula);
	ck_assert_msg(rc < 0 ? strncmp(err.text, c->result, strlen(c->result)) == 0 :
			       strcmp(got, c->result) == 0,
		      "%s: got '%s'", c->what, rc < 0 ? err.text : got);
	vec_free(&definitions);
	arena_free(&arena);
}
