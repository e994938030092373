/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/destination.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "base/nearest.h"
#include "cli/options.h"
#include "render/job.h"

#define AT(member) offsetof(struct output_options, member)

const struct cli_option output_option_table[] = {
	{ "format", 0, "FORMAT", option_text, AT(format),
	  "text (the default), csv, json, html, openmetrics or folded" },
	{ "output", 'o', "FILE", option_text, AT(path), "write to FILE; - is standard output" },
	{ "append", 0, NULL, option_flag, AT(append), "add to that file, and do not replace it" },
	{ "save", 0, "FILE", option_text, AT(save),
	  "also save the recording; %h is the host, %r the rank, %p the pid" },
	{ "all-nodes", 0, NULL, option_flag, AT(all_nodes), "in text, fold nothing away" },
	{ 0 },
};

const struct cli_option perf_output_option_table[] = {
	{ "field-separator", 'x', "SEP", option_text, AT(separator),
	  "write perf's fields, separated by SEP" },
	{ "json-output", 'j', NULL, option_flag, AT(perf_json), "write perf's JSON lines" },
	{ "log-fd", 0, "FD", option_text, AT(log_fd), "write to this descriptor" },
	{ 0 },
};

static int find_format(const struct format **format, const char *name, struct error *err)
{
	static const struct format *const formats[] = { &format_text,	     &format_csv,
							&format_json,	     &format_html,
							&format_openmetrics, &format_folded };
	struct nearest nearest = { .typed = name };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		*format = formats[i];
		if (strcasecmp(name, formats[i]->name) == 0)
			return 0;
		nearest_offer(&nearest, formats[i]->name);
	}
	error_write(
		err,
		"there is no format '%s'; use text, csv, json, html, openmetrics or, for a profile, folded.",
		name);
	nearest_suggest(&nearest, err);
	return -EINVAL;
}

static int choose_format(struct destination *main, const struct output_options *options,
			 struct error *err)
{
	const char *separator = options->separator;

	if (!!options->format + !!separator + options->perf_json > 1)
		return error_set(err, -EINVAL, "give only one of --format, -x and -j");
	if (separator && (!*separator || strpbrk(separator, "\"\r\n.0123456789")))
		return error_set(
			err, -EINVAL,
			"the separator of -x cannot be empty, or hold a quote, a line end, a dot or a digit");
	if (!separator && !options->perf_json)
		return find_format(&main->format, options->format ?: "text", err);
	main->format = separator ? &format_perf_csv : &format_perf_json;
	main->canvas.separator = separator && strcmp(separator, "\\t") == 0 ? "\t" : separator;
	return 0;
}

static int open_path(struct output **out, const char *pattern, bool append, struct error *err)
{
	struct arena arena = { 0 };
	int rc = output_open(out, job_expand(pattern, &arena), append, err);

	arena_free(&arena);
	return rc;
}

static int open_main(struct destination *main, const struct output_options *options,
		     bool runs_workload, struct error *err)
{
	unsigned fd = runs_workload ? STDERR_FILENO : STDOUT_FILENO;

	if (options->path && options->log_fd)
		return error_set(err, -EINVAL, "give only one of -o and --log-fd");
	if (options->path && options->append && !main->format->streams &&
	    main->format != &format_folded)
		return error_set(err, -EINVAL, "--append would spoil a file of --format=%s",
				 main->format->name);
	if (options->path)
		return open_path(&main->output, options->path, options->append, err);
	if (options->log_fd && option_unsigned(&fd, options->log_fd, err) < 0)
		return error_prefix(err, -EINVAL, "--log-fd: ");
	return output_open_fd(&main->output, (int)fd, err);
}

static void add(destination_list *destinations, struct destination to, bool all_nodes)
{
	to.canvas.text = output_text(to.output);
	to.canvas.all_nodes = all_nodes;
	to.canvas.rank = job_rank();
	vec_add(destinations, to);
}

int destinations_open(destination_list *destinations, const struct output_options *options,
		      bool runs_workload, struct error *err)
{
	struct destination main = { 0 }, save = { .format = &format_json };
	int rc =
		choose_format(&main, options, err) ?: open_main(&main, options, runs_workload, err);

	if (rc < 0)
		return rc;
	add(destinations, main, options->all_nodes);
	if (!options->save)
		return 0;
	rc = open_path(&save.output, options->save, false, err);
	if (rc < 0)
		return rc;
	add(destinations, save, false);
	if (output_same_file(main.output, save.output))
		return error_set(
			err, -EINVAL,
			"--save %s names the place that the results go to; give another file",
			options->save);
	return 0;
}
