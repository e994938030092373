/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/import.h"

#include "import/infer.h"
#include "import/recognise.h"
#include "import/rocprof.h"

/* Stands between a reader and the caller's sink, to complete the recording before its first use. */
struct importer {
	const struct import_options *options;
	const struct reader *reader;
	struct recording *recording;
	const struct counts_sink *sink;
	struct cpu cpu;
	bool settled;
	size_t nr_counters; /* that the sink has seen */
};

static void override_selection(struct selection *selection, const struct import_options *options)
{
	if (options->core != CORE_ANY)
		selection->core = options->core;
	if (options->level)
		selection->level = options->level;
	if (options->node)
		selection->node = options->node;
	if (options->metrics)
		selection->metrics = options->metrics;
	selection->afterwards |= options->level || options->node || options->metrics;
	if (options->definitions)
		vec_each(definition, options->definitions)
			vec_add(&selection->definitions, *definition);
}

static int override_cpu(struct recording *recording, const char *name, struct error *err)
{
	struct platform *platform = &recording->platform;
	struct cpu cpu;
	int rc = cpu_by_name(&cpu, name, err);

	if (rc < 0)
		return rc;
	vec_each(counter, &recording->counters)
		if (counter->core != CORE_ANY && cpu.nr_cores == 1)
			return error_set(
				err, -EINVAL,
				"%s has counts of %s, but %s has one core type; give --cpu "
				"a hybrid model, such as raptorlake",
				recording->source, core_type_pmus[counter->core], cpu.name);
	if (platform->cpu && strcmp(platform->cpu, cpu.name) != 0)
		recording_note(recording, "%s was recorded on %s, but is analysed as %s",
			       recording->source, platform->cpu, cpu.name);
	platform->cpu = cpu.name;
	return 0;
}

static int settle(struct importer *importer, struct error *err)
{
	struct recording *recording = importer->recording;
	bool is_of_cpu = importer->reader != &rocprof_reader;
	bool is_foreign = importer->reader != &recording_reader;
	int rc = 0;

	importer->settled = true;
	if (is_foreign)
		recording->selection.mode = MODE_IMPORT;
	override_selection(&recording->selection, importer->options);
	if (importer->options->cpu && is_of_cpu)
		rc = override_cpu(recording, importer->options->cpu, err);
	else if (is_foreign && is_of_cpu)
		infer_cpu(recording);
	if (rc < 0 || !is_foreign)
		return rc;
	cpu_from_platform(&importer->cpu, &recording->platform);
	if (recording->platform.cpu && importer->cpu.nr_cores > 1) {
		recording->platform.hybrid = true;
		infer_cores(recording, &importer->cpu, importer->reader == &table_reader);
	}
	return 0;
}

static int take(void *context, const struct recording *recording, const struct counts *counts,
		struct error *err)
{
	struct importer *importer = context;
	int rc = importer->settled ? 0 : settle(importer, err);

	if (rc < 0)
		return rc;
	if (importer->cpu.name)
		infer_encodings(importer->recording, importer->nr_counters, &importer->cpu);
	importer->nr_counters = recording->counters.nr;
	return importer->sink->take(importer->sink->context, recording, counts, err);
}

int import_input(struct input *input, const struct import_options *options,
		 struct recording *recording, const struct counts_sink *sink, struct error *err)
{
	struct importer importer = { .options = options, .recording = recording, .sink = sink };
	int rc = recognise(input, &importer.reader, err);

	recording->source = arena_strdup(&recording->arena, input->name);
	if (rc == 0)
		rc = importer.reader->read(input, recording,
					   &(struct counts_sink){ take, &importer }, err);
	if (rc == 0 && !importer.settled)
		return input_error(input, err, "the file ends before its first counts");
	return rc;
}

int import_file(const char *path, const struct import_options *options, struct recording *recording,
		const struct counts_sink *sink, struct error *err)
{
	struct input input;
	int rc = input_open(&input, path, err);

	if (rc < 0)
		return rc;
	rc = import_input(&input, options, recording, sink, err);
	input_close(&input);
	return rc;
}

int import_is_pass(struct input *input, bool *is_pass, struct error *err)
{
	const struct reader *reader = NULL;
	int rc = recognise(input, &reader, err);

	*is_pass = reader == &rocprof_reader;
	return rc;
}

int import_passes(struct input *inputs, size_t nr, const struct import_options *options,
		  struct recording *recording, const struct counts_sink *sink, struct error *err)
{
	struct importer importer = {
		.options = options, .reader = &rocprof_reader, .recording = recording, .sink = sink
	};

	for (size_t i = 0; i < nr; i++) {
		bool is_pass;
		int rc = import_is_pass(&inputs[i], &is_pass, err);

		if (rc < 0)
			return rc;
		if (!is_pass)
			return error_set(
				err, -EINVAL,
				"%s has GPU counters and %s has not; report them one at a time",
				inputs[0].name, inputs[i].name);
	}
	recording->source =
		arena_printf(&recording->arena, "%zu passes, from %s", nr, inputs[0].name);
	return rocprof_read(inputs, nr, recording, &(struct counts_sink){ take, &importer }, err);
}
