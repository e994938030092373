/* SPDX-License-Identifier: GPL-2.0-only */
#include <errno.h>
#include <strings.h>

#include "cli/measure.h"
#include "counts/encoding.h"

int set_core(void *field, const char *value, struct error *err)
{
	struct selection *selection = field;

	selection->core = CORE_ANY;
	selection->each_core = strcasecmp(value, "each") == 0;
	if (!selection->each_core && option_core(&selection->core, value, err) < 0)
		return error_set(err, -EINVAL, "'%s' is not a core type: give pcore, ecore or each",
				 value);
	return 0;
}

static int set_perf_core(void *field, const char *value, struct error *err)
{
	const char *type = strncmp(value, "cpu_", strlen("cpu_")) ? value : value + strlen("cpu_");

	return error_set(
		err, -EINVAL,
		"perf's option is not supported. --core=%s also keeps the command on that core type.",
		strcmp(type, "atom") ? "pcore" : "ecore");
}

static int set_levels(unsigned *exclude, unsigned excluded, struct error *err)
{
	if (*exclude && *exclude != excluded)
		return error_set(err, -EINVAL, "give only one of --all-user and --all-kernel");
	*exclude = excluded;
	return 0;
}

int set_all_user(void *field, const char *value, struct error *err)
{
	return set_levels(field, EXCLUDE_KERNEL | EXCLUDE_HV, err);
}

int set_all_kernel(void *field, const char *value, struct error *err)
{
	return set_levels(field, EXCLUDE_USER | EXCLUDE_HV, err);
}

#define SELECTION(field) offsetof(struct selection, field)

const struct cli_option counting_option_table[] = {
	{ "core", 0, "TYPE", set_core, 0,
	  "keep the command on pcore or ecore and measure only that; each runs it once on each" },
	{ "no-multiplex", 0, NULL, option_flag, SELECTION(no_multiplex),
	  "run the command once for each group of events, so that no count is an estimate" },
	{ "no-scale", 0, NULL, option_flag, SELECTION(no_scale),
	  "leave multiplexed counts as they were counted" },
	{ "all-user", 0, NULL, set_all_user, SELECTION(exclude), "count in user mode only" },
	{ "all-kernel", 0, NULL, set_all_kernel, SELECTION(exclude), "count in kernel mode only" },
	{ 0 },
};

int set_milliseconds(void *field, const char *value, struct error *err)
{
	unsigned ms;

	if (option_unsigned(&ms, value, err) < 0)
		return error_set(err, -EINVAL, "'%s' is not a whole number of milliseconds", value);
	*(int64_t *)field = ms * NS_PER_MS;
	return 0;
}

static int set_delay(void *field, const char *value, struct error *err)
{
	*(int64_t *)field = -1;
	return strcmp(value, "-1") == 0 ? 0 : set_milliseconds(field, value, err);
}

static int set_repeat(void *field, const char *value, struct error *err)
{
	struct time_options *time = field;
	int rc = option_unsigned(&time->nr_runs, value, err);

	time->repeat_forever = !time->nr_runs;
	/* One run has no statistics, and perf's layout for it has no column for them. */
	if (time->nr_runs == 1)
		time->nr_runs = 0;
	return rc;
}

#define TIME(field) offsetof(struct time_options, field)

const struct cli_option time_option_table[] = {
	{ "interval-print", 'I', "MS", set_milliseconds, TIME(timing.interval_ns),
	  "figures every MS milliseconds" },
	{ "interval-count", 0, "N", option_unsigned, TIME(timing.max_intervals),
	  "stop after N intervals" },
	{ "delay", 'D', "MS", set_delay, TIME(timing.delay_ns),
	  "start counting after MS milliseconds; -1 waits for --control" },
	{ "duration", 0, "SECONDS", option_seconds, TIME(duration_s),
	  "stop after so many seconds" },
	{ "timeout", 0, "MS", set_milliseconds, TIME(timeout_ns),
	  "end the command after MS milliseconds, and exit with 124" },
	{ "control", 0, "CHANNEL", option_text, TIME(timing.control),
	  "take enable, disable and stop from fifo:CTL[,ACK] or fd:CTL[,ACK]" },
	{ "repeat", 'r', "N", set_repeat, 0,
	  "run N times and give mean and spread; 0 repeats until Ctrl-C" },
	{ "warmup", 0, "N", option_unsigned, TIME(nr_warmups),
	  "first run N times without counting" },
	{ "pre", 0, "COMMAND", option_text, TIME(pre), "a shell command to run before each run" },
	{ "post", 0, "COMMAND", option_text, TIME(post), "and one to run after each" },
	{ "sync", 'S', NULL, option_flag, TIME(sync), "write out dirty pages before each run" },
	{ 0 },
};

static int accept_default(void *field, const char *value, struct error *err)
{
	return 0;
}

static int refuse(void *field, const char *value, struct error *err)
{
	return error_set(
		err, -EINVAL,
		"this option of perf's is not supported; cpuperf-stat(1) says what to use instead");
}

#define ACCEPTED(name, letter) \
	{ \
		name, letter, NULL, accept_default, 0, NULL \
	}
#define REFUSED(name, letter) \
	{ \
		name, letter, "[VALUE]", refuse, 0, NULL \
	}

/* Those accepted ask for what happens anyway. */
const struct cli_option perf_only_option_table[] = {
	ACCEPTED("scale", 0),
	ACCEPTED("big-num", 'B'),
	ACCEPTED("hybrid-merge", 0),
	ACCEPTED("metric-no-threshold", 0),
	{ "cputype", 0, "TYPE", set_perf_core, 0, NULL },
	REFUSED("bpf-attr-map", 0),
	REFUSED("bpf-counters", 0),
	REFUSED("bpf-prog", 'b'),
	REFUSED("filter", 0),
	REFUSED("group", 'g'),
	REFUSED("interval-clear", 0),
	REFUSED("iostat", 0),
	REFUSED("metric-no-group", 0),
	REFUSED("metric-no-merge", 0),
	REFUSED("metric-only", 0),
	REFUSED("no-big-num", 0),
	REFUSED("no-csv-summary", 0),
	REFUSED("no-merge", 0),
	REFUSED("per-cache", 0),
	REFUSED("per-cluster", 0),
	REFUSED("per-node", 0),
	REFUSED("percore-show-thread", 0),
	REFUSED("quiet", 0),
	REFUSED("record-tpebs", 0),
	REFUSED("smi-cost", 0),
	REFUSED("summary", 0),
	REFUSED("table", 0),
	REFUSED("transaction", 'T'),
	REFUSED("verbose", 'v'),
	{ 0 },
};

/* The option that makes the command run more than once, or NULL. */
static const char *rerunning_option(const struct measure_options *options)
{
	if (options->time.nr_runs || options->time.repeat_forever)
		return "-r";
	if (options->selection.no_multiplex)
		return "--no-multiplex";
	return options->selection.each_core ? "--core=each" : NULL;
}

int measure_check(const struct measure_options *options, bool has_command, struct error *err)
{
	const struct time_options *time = &options->time;
	const char *rerun = rerunning_option(options);
	bool is_timed = time->duration_s || time->timeout_ns;
	const char *format = options->output.format ?: "";

	if (strcasecmp(format, "folded") == 0 && options->selection.mode != MODE_PROFILE)
		return error_set(
			err, -EINVAL,
			"--format=folded is only for cpuperf profile; after topdown --profile, make one with profile --node");
	if (strcasecmp(format, "openmetrics") == 0 && options->then_profile)
		return error_set(
			err, -EINVAL,
			"--format=openmetrics holds one measurement, and --profile makes two; use csv or json");
	if (time->duration_s && time->timeout_ns)
		return error_set(err, -EINVAL, "give only one of --duration and --timeout");
	if (time->timing.max_intervals && !time->timing.interval_ns)
		return error_set(err, -EINVAL, "--interval-count needs -I");
	if (time->timing.delay_ns < 0 && !time->timing.control)
		return error_set(err, -EINVAL,
				 "-D -1 needs --control, or counting would never start");
	if (rerun && time->timing.interval_ns)
		return error_set(err, -EINVAL,
				 "-I follows one run, and %s makes several: give only one of them",
				 rerun);
	if (rerun && !has_command && !is_timed)
		return error_set(err, -EINVAL,
				 "%s measures several times, so it needs a command or --duration",
				 rerun);
	if (options->target.regions && (time->timing.delay_ns || time->timing.control))
		return error_set(
			err, -EINVAL,
			"with --regions the markers say when to count: leave out -D and --control");
	if (options->then_profile && !has_command && !is_timed)
		return error_set(err, -EINVAL,
				 "--profile measures twice, so it needs a command or --duration");
	if (time->nr_warmups && !has_command)
		return error_set(err, -EINVAL, "--warmup needs a command");
	return 0;
}
