/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/source.h"

#include <errno.h>
#include <stdio.h>
#include <sys/param.h>

#include "collect/attr.h"
#include "doctor/diagnosis.h"
#include "machine/pmu.h"
#include "machine/sysfs.h"
#include "profile/rings.h"

#define BEST_PRECISION 3

/* A clock fires no more often (perf_swevent_hrtimer), but its samples claim the period asked for.
 */
#define LEAST_CLOCK_PERIOD_NS 10000

static const struct event no_event = { .kind = EVENT_SOFTWARE,
				       .attr_type = PERF_TYPE_SOFTWARE,
				       .attr_config = PERF_COUNT_SW_DUMMY };

bool event_is_clock(const struct event *event)
{
	return event->attr_type == PERF_TYPE_SOFTWARE &&
	       (event->attr_config == PERF_COUNT_SW_CPU_CLOCK ||
		event->attr_config == PERF_COUNT_SW_TASK_CLOCK);
}

static struct perf_event_attr attr_for(const struct event *event, const struct sampling *sampling,
				       struct place place)
{
	struct perf_event_attr attr = attr_of_event(event);

	attr.sample_type = RING_SAMPLE_TYPE;
	if (sampling->stacks)
		attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	/*
	 * Asking for a fixed period makes software events ignore it, and give one sample each time
	 * with the amount that they added (perf_swevent_event). That suits only a period of 1.
	 */
	if (sampling->period <= 1)
		attr.sample_type |= PERF_SAMPLE_PERIOD;
	attr.freq = !sampling->period;
	attr.sample_period = sampling->period ? sampling->period : sampling->hz;
	attr.disabled = 1;
	attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = attr.sample_id_all = 1;
	attr.build_id = 1;
	attr.read_format = PERF_FORMAT_LOST;
	/* A clock would otherwise charge idle CPUs' time to the idle loop. */
	attr.exclude_idle |= event->kind == EVENT_SOFTWARE && (place.task < 0 || place.is_cgroup);
	return attr;
}

static int try_open(const struct perf_event_attr *attr, struct place place)
{
	struct perf_evsel *event;
	int rc = kernel_open(&event, attr, place, NULL);

	if (rc == 0)
		kernel_close(event);
	return rc;
}

/* Changes *attr until the kernel takes it. */
static int negotiate(struct perf_event_attr *attr, const struct event *event, struct place place)
{
	int rc;

	/* Newer kernels ask for privilege unless the kernel's frames are declined too. */
	attr->exclude_callchain_kernel = attr->exclude_kernel;
	rc = try_open(attr, place);

	while (rc < 0) {
		if ((rc == -EACCES || rc == -EPERM) && !event->has_privilege &&
		    !attr->exclude_kernel && !attr->exclude_user)
			attr->exclude_kernel = attr->exclude_callchain_kernel = attr->exclude_hv =
				1;
		else if (rc == -EINVAL && attr->read_format) /* before Linux 6.0 */
			attr->read_format = 0;
		else if (rc == -EINVAL && attr->build_id) /* before Linux 5.12 */
			attr->build_id = 0;
		else
			return rc;
		rc = try_open(attr, place);
	}
	return 0;
}

/*
 * Before Ice Lake only some events can be precise. The kernel accepts the others too, and they
 * then give no samples (INTEL_ALL_EVENT_CONSTRAINT). For cycles it substitutes one that can.
 */
static bool is_silent_if_precise(const struct cpu *cpu, const struct event *event)
{
	static const char older[][16] = {
		"sandybridge", "ivybridge",  "haswell",	 "broadwell",
		"skylake",     "silvermont", "goldmont", "knights-landing"
	};
	const char *name = sysfs_text(cpu->machine, PMU_DIRECTORY "/%s/caps/pmu_name", event->pmu);
	unsigned code = event->encoding.config & 0xff;

	/* FRONTEND_RETIRED, MEM_TRANS_RETIRED, and the retired loads and stores. */
	if (event->encoding.config == 0x3c || code == 0xc6 || code == 0xcd ||
	    (code >= 0xd0 && code <= 0xd4))
		return false;
	for (size_t i = 0; name && i < ARRAY_SIZE(older); i++)
		if (strcmp(name, older[i]) == 0)
			return true;
	return false;
}

static unsigned most_precision(const struct cpu *cpu, const struct event *event)
{
	if (event->kind != EVENT_CORE)
		return 0;
	if (event->precise)
		return event->precise;
	return is_silent_if_precise(cpu, event) ? 0 : BEST_PRECISION;
}

/* From the most precise down, since some events can only be sampled precisely. */
static int open_best(struct perf_event_attr *attr, const struct cpu *cpu, const struct event *event,
		     const struct sampling *sampling, struct place place)
{
	for (unsigned precision = most_precision(cpu, event);; precision--) {
		int rc;

		*attr = attr_for(event, sampling, place);
		attr->precise_ip = precision;
		rc = negotiate(attr, event, place);
		if (rc == 0 || precision == 0)
			return rc;
	}
}

int source_refused(const struct cpu *cpu, const struct event *event, int rc, struct place place,
		   bool attached, struct error *err)
{
	struct refusal refusal = { .error = rc,
				   .event = event,
				   .system_wide = place.task < 0 || place.is_cgroup,
				   .pid = attached ? place.task : 0,
				   .sampling = true };
	struct diagnosis diagnosis = diagnose_refusal(cpu, &refusal);
	char what[256];

	snprintf(what, sizeof(what), "sample %s", event ? event->name : "anything");
	return diagnosis_error(&diagnosis, rc, what, err);
}

static unsigned allowed_hz(const struct cpu *cpu, const struct sampling *sampling,
			   struct recording *recording)
{
	unsigned hz = sampling->hz ? sampling->hz : DEFAULT_SAMPLE_HZ;
	long most = sysfs_number(cpu->machine, hz, "/proc/sys/kernel/perf_event_max_sample_rate");

	if (hz <= most)
		return hz;
	if (sampling->hz)
		recording_note(recording,
			       "Sampled %ld times a second, the most that "
			       "kernel.perf_event_max_sample_rate allows.",
			       most);
	return (unsigned)most;
}

static unsigned period_for(const struct event *event, const struct sampling *sampling)
{
	if (event_is_clock(event))
		return sampling->period ? MAX(sampling->period, LEAST_CLOCK_PERIOD_NS) : 0;
	/* Faults, switches and tracepoints come in bursts, which an adapting period misses. */
	if (!sampling->hz && !sampling->period)
		return event->kind == EVENT_SOFTWARE;
	return sampling->period;
}

int source_settle(struct source *source, const struct cpu *cpu, const struct choice *choice,
		  const struct sampling *sampling, struct place place, bool attached,
		  struct recording *recording, struct error *err)
{
	struct sampling allowed = *sampling;
	int rc = 0;

	allowed.hz = allowed_hz(cpu, sampling, recording);
	vec_each(candidate, &choice->events) {
		struct event event = *candidate;
		int refusal = -ENOENT;

		allowed.period = period_for(&event, sampling);
		if (!event.has_privilege)
			event.encoding.exclude |= recording->selection.exclude;
		if (event.status == STATUS_OK)
			refusal = open_best(&source->attr, cpu, &event, &allowed, place);
		if (refusal == 0) {
			if (source->attr.exclude_kernel &&
			    !(event.encoding.exclude & EXCLUDE_KERNEL))
				recording_note(recording,
					       "Sampled in user mode only: the kernel's own time "
					       "needs root, or kernel.perf_event_paranoid at 1.");
			source->event = candidate;
			return 0;
		}
		if (event.status == STATUS_NOT_PERMITTED)
			refusal = -EACCES;
		if (rc == 0 || refusal == -ESRCH)
			rc = source_refused(cpu, &event, refusal, place, attached, err);
	}
	source->event = NULL;
	open_best(&source->attr, cpu, &no_event, &allowed, place);
	return rc ? rc : error_set(err, -ENOENT, "it has no such event.");
}
