/* SPDX-License-Identifier: GPL-2.0-only */
#include "collect/watch.h"

#include <errno.h>

#define REFRESH_NS (100 * NS_PER_MS)

struct watch {
	struct watch_request run;
	const struct timing *timing;
	bool has_command;
	enum ending ending;
	bool over;

	/* When each is next due; NEVER if it is not. */
	int64_t begin_ns, tick_ns, refresh_ns, limit_ns;
	int64_t origin_ns; /* the end of the delay */
	unsigned nr_intervals;

	bool counting;
	bool paused; /* at some time since the origin */
	int64_t counted_ns, counted_until_ns, reported_ns;

	ticks_list first_ticks, mark_ticks, last_ticks;
	struct counts interval;
};

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static void count_time_until(struct watch *watch, int64_t now_ns)
{
	if (watch->counting)
		watch->counted_ns += now_ns - watch->counted_until_ns;
	watch->counted_until_ns = now_ns;
}

static int set_counting(struct watch *watch, bool on, struct error *err)
{
	int rc = on == watch->counting ? 0 : bank_enable(watch->run.bank, on, err);

	count_time_until(watch, monotonic_ns());
	watch->paused |= on != watch->counting;
	watch->counting = on;
	return rc;
}

static void sample_first_ticks(struct watch *watch)
{
	ticks_sample(&watch->first_ticks, &watch->run.bank->layout);
	vec_each(entry, &watch->first_ticks)
		vec_add(&watch->mark_ticks, *entry);
}

static void set_origin(struct watch *watch, int64_t origin_ns)
{
	const struct timing *timing = watch->timing;

	watch->origin_ns = watch->counted_until_ns = origin_ns;
	watch->counting = timing->delay_ns >= 0;
	watch->paused = !watch->counting;
	watch->begin_ns = NEVER;
	if (timing->interval_ns)
		watch->tick_ns = origin_ns + timing->interval_ns;
	if (timing->limit_ns)
		watch->limit_ns = origin_ns + timing->limit_ns;
	if (watch->run.bank->has_metrics)
		watch->refresh_ns = origin_ns + REFRESH_NS;
}

static int start(struct watch *watch, struct error *err)
{
	int64_t delay_ns = watch->timing->delay_ns, start_ns;
	int rc = 0;

	if (!delay_ns) {
		sample_first_ticks(watch);
		rc = bank_start(watch->run.bank, err);
	}
	if (rc == 0 && watch->run.regions)
		rc = regions_start(watch->run.regions, watch->run.bank, watch->run.tools,
				   watch->run.pass, err);
	start_ns = monotonic_ns();
	if (rc == 0 && watch->has_command)
		rc = runner_release(watch->run.runner, err);
	if (watch->run.target->kind == TARGET_COMMAND) {
		const struct outcome *outcome = runner_outcome(watch->run.runner);

		start_ns = outcome->start_ns;
		watch->run.bank->detached = outcome->guarded;
	}
	if (delay_ns > 0)
		watch->begin_ns = start_ns + delay_ns;
	else
		set_origin(watch, start_ns);
	return rc;
}

static int end_delay(struct watch *watch, struct error *err)
{
	bool started_early = watch->counting;
	int rc;

	sample_first_ticks(watch);
	rc = set_counting(watch, true, err);
	set_origin(watch, watch->counted_until_ns);
	watch->paused = started_early || watch->counted_ns;
	return rc;
}

static void read_counters(struct watch *watch, int64_t now_ns, bool with_ticks)
{
	count_time_until(watch, now_ns);
	if (!bank_read(watch->run.bank))
		recording_note(
			watch->run.recording,
			"Some counters could not be read: a pinned group lost its counter, or a CPU went offline.");
	if (with_ticks && !watch->paused)
		ticks_sample(&watch->last_ticks, &watch->run.bank->layout);
	if (watch->refresh_ns != NEVER)
		watch->refresh_ns = now_ns + REFRESH_NS;
}

static void report(struct watch *watch, struct stretch *stretch, struct counts *counts,
		   bool interval)
{
	struct bank *bank = watch->run.bank;

	stretch->after = &watch->last_ticks;
	if (watch->paused || !stretch->after->nr)
		stretch->before = NULL;
	layout_bind(&bank->layout, counts);
	bank_report(bank, counts, interval, stretch->counted_ns > 0);
	tools_report(watch->run.tools, watch->run.pass, stretch, &bank->layout, counts);
	if (watch->run.regions)
		regions_report(watch->run.regions, counts, interval);
}

static bool ticks_suit_intervals(const struct watch *watch)
{
	return watch->timing->interval_ns >= TICKS_SHORTEST_NS;
}

/* Of what was last read. */
static int send_interval(struct watch *watch, struct error *err)
{
	const struct counts_sink *sink = &watch->run.options->intervals;
	struct stretch stretch = { .counted_ns = watch->counted_ns - watch->reported_ns,
				   .before = ticks_suit_intervals(watch) ? &watch->mark_ticks :
									   NULL };

	counts_clear(&watch->interval);
	watch->interval.time_s = (double)(watch->counted_until_ns - watch->origin_ns) / NS_PER_S;
	report(watch, &stretch, &watch->interval, true);
	watch->reported_ns = watch->counted_ns;
	for (size_t i = 0; stretch.before && i < watch->last_ticks.nr; i++)
		watch->mark_ticks.at[i] = watch->last_ticks.at[i];
	return sink->take(sink->context, watch->run.recording, &watch->interval, err);
}

/* Deadlines are multiples of the interval, so lateness does not add up. */
static void schedule_tick(struct watch *watch, int64_t now_ns)
{
	int64_t interval_ns = watch->timing->interval_ns;

	if (watch->tick_ns <= now_ns)
		watch->tick_ns = now_ns + interval_ns - (now_ns - watch->origin_ns) % interval_ns;
}

/* A command is counted until it has ended. */
static void stop(struct watch *watch, enum ending ending)
{
	watch->ending = ending;
	watch->limit_ns = NEVER;
	watch->over = !watch->has_command;
	runner_terminate(watch->run.runner);
}

static int keep_appointments(struct watch *watch, struct error *err)
{
	int64_t now_ns = monotonic_ns();

	if (watch->begin_ns <= now_ns)
		return end_delay(watch, err);
	if (watch->limit_ns <= now_ns) {
		stop(watch, ENDED_LIMIT);
		schedule_tick(watch, now_ns);
	} else if (watch->tick_ns <= now_ns) {
		if (++watch->nr_intervals == watch->timing->max_intervals) {
			watch->ending = ENDED_ON_REQUEST;
			watch->over = true;
			return 0;
		}
		read_counters(watch, now_ns, ticks_suit_intervals(watch));
		schedule_tick(watch, now_ns);
		return send_interval(watch, err);
	} else if (watch->refresh_ns <= now_ns) {
		bank_refresh(watch->run.bank);
		if (watch->run.regions)
			regions_refresh(watch->run.regions);
		watch->refresh_ns = now_ns + REFRESH_NS;
	}
	return 0;
}

static int obey(struct watch *watch, struct error *err)
{
	struct control *control = watch->run.control;
	enum order order = control_next(control);
	int rc = 0;

	if (order == ORDER_NONE)
		return 0;
	if (order == ORDER_ENABLE || order == ORDER_DISABLE)
		rc = set_counting(watch, order == ORDER_ENABLE, err);
	else if (order == ORDER_STOP)
		stop(watch, ENDED_ON_REQUEST);
	else if (order == ORDER_UNKNOWN)
		recording_note(
			watch->run.recording,
			"A control command was ignored: enable, disable, stop and ping are known.");
	control_acknowledge(control);
	return rc;
}

static int step(struct watch *watch, struct error *err)
{
	struct pollfd fds[] = { { watch->run.control->fd, POLLIN, 0 },
				{ -1, POLLIN, 0 },
				{ regions_fd(watch->run.regions), POLLIN, 0 } };
	int64_t due_ns = earlier(earlier(watch->begin_ns, watch->tick_ns),
				 earlier(watch->refresh_ns, watch->limit_ns));
	enum wake wake;

	/* Beside a command, tasks are counted for as long as it runs, as perf counts them. */
	if (!watch->has_command && !target_alive(watch->run.target, &fds[1].fd)) {
		watch->over = true;
		return 0;
	}
	if (!watch->has_command && watch->run.target->kind == TARGET_TASKS && fds[1].fd < 0)
		due_ns = earlier(due_ns, monotonic_ns() + TARGET_POLL_MS * NS_PER_MS);
	wake = runner_wait(watch->run.runner, fds, ARRAY_SIZE(fds), due_ns);
	if (wake == WAKE_ENDED || wake == WAKE_SIGNAL) {
		watch->over = true;
		return 0;
	}
	if (wake == WAKE_READY && fds[2].revents)
		regions_serve(watch->run.regions);
	if (wake == WAKE_READY && fds[0].revents && obey(watch, err) < 0)
		return -EIO;
	return watch->over ? 0 : keep_appointments(watch, err);
}

static int finish(struct watch *watch, struct counts *counts, struct error *err)
{
	const struct outcome *outcome = runner_outcome(watch->run.runner);
	bool command_ended = watch->run.target->kind == TARGET_COMMAND && outcome->end_ns;
	struct stretch stretch = { .before = &watch->first_ticks };
	int rc = 0;

	read_counters(watch, command_ended ? outcome->end_ns : monotonic_ns(), true);
	if (watch->tick_ns != NEVER)
		rc = send_interval(watch, err);
	runner_cancel(watch->run.runner);
	stretch.counted_ns = watch->counted_ns;
	stretch.outcome = watch->run.target->kind == TARGET_COMMAND ? outcome : NULL;
	stretch.is_whole_life = command_ended && !watch->paused && !watch->timing->delay_ns;
	report(watch, &stretch, counts, false);
	if (!watch->counted_ns)
		recording_note(
			watch->run.recording, "Nothing was counted: the run ended before %s.",
			watch->timing->delay_ns < 0 ? "counting was enabled" : "the delay did");
	return rc;
}

int watch_run(const struct watch_request *request, struct counts *counts, struct error *err)
{
	struct watch watch = { .run = *request,
			       .timing = &request->options->timing,
			       .has_command = request->options->launch.argv,
			       .begin_ns = NEVER,
			       .tick_ns = NEVER,
			       .refresh_ns = NEVER,
			       .limit_ns = NEVER };
	int rc;

	counts_init(&watch.interval);
	rc = start(&watch, err);
	while (rc == 0 && !watch.over)
		rc = step(&watch, err);
	if (rc == 0)
		rc = finish(&watch, counts, err);
	runner_cancel(request->runner);
	counts_free(&watch.interval);
	vec_free(&watch.first_ticks);
	vec_free(&watch.mark_ticks);
	vec_free(&watch.last_ticks);
	if (rc < 0)
		return rc;
	return runner_interrupted(request->runner) ? ENDED_SIGNAL : (int)watch.ending;
}
