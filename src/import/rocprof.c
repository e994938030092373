/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/rocprof.h"

#include <ctype.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <strings.h>

#include "import/rocprof_pass.h"

/* Of dispatches that wait for a pass which lists them later. */
#define MAX_WAITING_READINGS 4000000

struct dispatch {
	uint64_t id;
	char *kernel;
	struct scope scope;
	size_t nr_passes, last_pass; /* that have given their counts */
};

struct join {
	struct gpu_counters counters;
	struct pass *passes;
	size_t nr_passes, nr_waiting;
	void *waiting; /* a tree of dispatches, by id */
	const struct counts_sink *sink;
	struct error *err;
	int rc;
};

static int by_id(const void *a, const void *b)
{
	const struct dispatch *left = a, *right = b;

	return left->id < right->id ? -1 : left->id > right->id;
}

static void dispatch_free(void *item)
{
	struct dispatch *dispatch = item;

	vec_free(&dispatch->scope.readings);
	free(dispatch->kernel);
	free(dispatch);
}

static int pass_on(struct join *join, const struct dispatch *dispatch)
{
	struct scope scope = dispatch->scope;
	struct counts counts;
	char name[32];

	snprintf(name, sizeof(name), "dispatch:%" PRIu64, dispatch->id);
	scope.name = name;
	scope.label = dispatch->kernel;
	counts_init(&counts);
	counts.scopes.at = &scope;
	counts.scopes.nr = 1;
	return join->sink->take(join->sink->context, join->counters.recording, &counts, join->err);
}

static struct dispatch *find_dispatch(struct join *join, uint64_t id)
{
	struct dispatch key = { .id = id };
	struct dispatch **slot = mem_checked(tsearch(&key, &join->waiting, by_id));

	if (*slot == &key) {
		*slot = mem_alloc(1, sizeof(key));
		(*slot)->id = id;
		join->nr_waiting++;
	}
	return *slot;
}

/* Some versions add " [clone .kd]" or ".kd" to a name. */
static bool is_same_kernel(const char *a, const char *b)
{
	while (*a && *a == *b) {
		a++;
		b++;
	}
	return (!*a && strchr(" .", *b)) || (!*b && strchr(" .", *a));
}

static int check_match(struct join *join, struct dispatch *dispatch, size_t index)
{
	const struct pass *pass = &join->passes[index];

	if (dispatch->nr_passes && dispatch->last_pass == index)
		return input_error(pass->input, join->err,
				   "dispatch %" PRIu64
				   " comes twice, so the passes cannot be joined",
				   pass->id);
	if (dispatch->kernel && *pass->kernel && !is_same_kernel(dispatch->kernel, pass->kernel))
		return input_error(pass->input, join->err,
				   "dispatch %" PRIu64 " is %.200s here but %.200s in %s; only "
				   "passes of one workload can be joined",
				   pass->id, pass->kernel, dispatch->kernel,
				   join->passes[dispatch->last_pass].input->name);
	if (join->nr_waiting * (join->counters.recording->counters.nr + 4) > MAX_WAITING_READINGS)
		return input_error(
			pass->input, join->err,
			"over %d counts wait for another pass; sort the files by dispatch",
			MAX_WAITING_READINGS);
	return 0;
}

static int advance(struct join *join, size_t index)
{
	struct pass *pass = &join->passes[index];
	struct dispatch *dispatch = find_dispatch(join, pass->id);
	int rc = check_match(join, dispatch, index);

	if (rc < 0)
		return rc;
	if (!dispatch->kernel && *pass->kernel)
		dispatch->kernel = mem_strdup(pass->kernel);
	dispatch->last_pass = index;
	rc = pass_read(pass, &dispatch->scope, join->err);
	if (rc < 0 || ++dispatch->nr_passes < join->nr_passes)
		return rc;
	rc = pass_on(join, dispatch);
	tdelete(dispatch, &join->waiting, by_id);
	dispatch_free(dispatch);
	join->nr_waiting--;
	return rc;
}

/* Taking the lowest id first keeps nothing waiting when the files are in order. */
static long pass_behind(const struct join *join)
{
	long behind = -1;

	for (size_t i = 0; i < join->nr_passes; i++)
		if (!join->passes[i].ended &&
		    (behind < 0 || join->passes[i].id < join->passes[behind].id))
			behind = (long)i;
	return behind;
}

static void pass_on_waiting(const void *node, VISIT visit, void *context)
{
	struct join *join = context;

	if (join->rc == 0 && (visit == postorder || visit == leaf))
		join->rc = pass_on(join, *(struct dispatch *const *)node);
}

int rocprof_read(struct input *inputs, size_t nr, struct recording *recording,
		 const struct counts_sink *sink, struct error *err)
{
	struct join join = { .counters.recording = recording,
			     .passes = mem_alloc(nr, sizeof(struct pass)),
			     .sink = sink,
			     .err = err };
	long index;

	recording->target = "GPU dispatches";
	for (; join.nr_passes < nr && join.rc == 0; join.nr_passes++)
		join.rc = pass_open(&join.passes[join.nr_passes], &inputs[join.nr_passes],
				    &join.counters, err);
	while (join.rc == 0 && (index = pass_behind(&join)) >= 0)
		join.rc = advance(&join, (size_t)index);
	if (join.nr_waiting)
		recording_note(recording, "dispatches that some of the passes lack: %zu",
			       join.nr_waiting);
	twalk_r(join.waiting, pass_on_waiting, &join);
	tdestroy(join.waiting, dispatch_free);
	for (size_t i = 0; i < join.nr_passes; i++)
		pass_close(&join.passes[i]);
	gpu_counters_free(&join.counters);
	free(join.passes);
	return join.rc;
}

/* Whether they are all names, and some are of the counters of a GPU's blocks. */
static bool has_gpu_counters(const struct fields *titles)
{
	static const char *const blocks[] = { "SQ_",  "SQC_", "GRBM_", "TA_",  "TD_",  "TCP_",
					      "TCA_", "TCC_", "CPC_",  "CPF_", "SPI_", "GL2C_" };
	bool any = false;

	for (size_t i = 0; i < titles->nr; i++) {
		const char *title = titles->at[i];

		if ((*title && !isalpha((unsigned char)*title)) || strchr(title, '='))
			return false;
		any |= strchr(title, '[') && !strchr(title, ' ');
		for (size_t k = 0; k < ARRAY_SIZE(blocks); k++)
			any |= strncasecmp(title, blocks[k], strlen(blocks[k])) == 0;
	}
	return any;
}

static enum evidence sniff(char *line)
{
	struct fields titles = { 0 };
	long places[NR_ROLES];
	bool has_instances = strstr(line, "[0]");
	bool has_counters;
	size_t nr_titles;
	int nr_roles = 0;

	if (*line == '{' || *line == '#')
		return EVIDENCE_NONE;
	rocprof_header_split(line, &titles, places);
	nr_titles = titles.nr;
	has_counters = has_gpu_counters(&titles);
	fields_free(&titles);
	for (int role = 0; role < NR_ROLES; role++)
		nr_roles += places[role] >= 0;
	if (nr_titles < 2)
		return EVIDENCE_NONE;
	if (places[ROLE_ID] < 0 && places[ROLE_KERNEL] < 0 && places[ROLE_END] < 0)
		return has_counters ? EVIDENCE_WEAK : EVIDENCE_NONE;
	/* Even these titles could be a workload's own, printed before perf's counts. */
	return nr_roles + has_instances >= 2 ? EVIDENCE_HEADING : EVIDENCE_WEAK;
}

static int read_one(struct input *input, struct recording *recording,
		    const struct counts_sink *sink, struct error *err)
{
	return rocprof_read(input, 1, recording, sink, err);
}

const struct reader rocprof_reader = { sniff, read_one };
