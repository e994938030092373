/* SPDX-License-Identifier: GPL-2.0-only */
#include "doctor/diagnosis.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "machine/sysfs.h"

#define CAP_SYS_ADMIN_BIT 21
#define CAP_PERFMON_BIT 38
#define SECCOMP_FILTERED 2
#define INTEL_ANY_THREAD (UINT64_C(1) << 21)

const char *const cause_names[NR_CAUSES] = {
	[CAUSE_OTHER] = "other",
	[CAUSE_NO_PERF_EVENTS] = "no_perf_events",
	[CAUSE_SYSCALL_FILTER] = "syscall_filter",
	[CAUSE_PARANOID] = "paranoid",
	[CAUSE_SECURITY_POLICY] = "security_policy",
	[CAUSE_FOREIGN_TASK] = "foreign_task",
	[CAUSE_HPM_FORBIDDEN] = "hpm_forbidden",
	[CAUSE_NO_PMU] = "no_pmu",
	[CAUSE_DEAD_PMU] = "dead_pmu",
	[CAUSE_UNSUPPORTED_EVENT] = "unsupported_event",
	[CAUSE_BUSY] = "busy",
	[CAUSE_DESCRIPTORS] = "descriptors",
	[CAUSE_GONE] = "gone",
};

static struct diagnosis diagnosis_of(enum cause cause, enum status status, const char *why,
				     const char *fix)
{
	struct diagnosis diagnosis = { .cause = cause, .status = status };

	snprintf(diagnosis.why, sizeof(diagnosis.why), "%s", why);
	snprintf(diagnosis.fix, sizeof(diagnosis.fix), "%s", fix);
	return diagnosis;
}

/* A field of /proc/self/status; 0 if it is missing. */
static unsigned long long own_status(struct machine *machine, const char *field, int base)
{
	const char *text = sysfs_text(machine, "/proc/self/status");
	const char *found = text ? strstr(text, field) : NULL;

	return found ? strtoull(found + strlen(field), NULL, base) : 0;
}

/* The kernel looks for these capabilities in the first user namespace, which maps every id. */
static bool is_privileged(struct machine *machine)
{
	const char *map = sysfs_text(machine, "/proc/self/uid_map");
	unsigned long long wanted = 1ULL << CAP_SYS_ADMIN_BIT;

	/* The distributions' levels 3 and 4 do not all yield to CAP_PERFMON. */
	if (machine_paranoid(machine) <= 2)
		wanted |= 1ULL << CAP_PERFMON_BIT;
	return (!map || strstr(map, " 4294967295")) &&
	       own_status(machine, "\nCapEff:", 16) & wanted;
}

/* The highest kernel.perf_event_paranoid that allows the request. */
static int level_needed(const struct cpu *cpu, const struct refusal *refusal)
{
	const struct event *event = refusal->event;

	/* It counts the core's other thread too (intel_pmu_hw_config). */
	if (event && event->kind == EVENT_CORE && cpu->cores[0].family == FAMILY_INTEL &&
	    event->encoding.config & INTEL_ANY_THREAD)
		return 0;
	if (refusal->system_wide || (event && event->kind == EVENT_UNCORE))
		return 0;
	return event && !(event->encoding.exclude & EXCLUDE_KERNEL) ? 1 : 2;
}

static struct diagnosis too_paranoid(int level, int needed, const struct refusal *refusal)
{
	static const char *const forbidden[] = { "counting whole CPUs", "counting in kernel mode" };
	struct diagnosis diagnosis = { .cause = CAUSE_PARANOID, .status = STATUS_NOT_PERMITTED };
	const char *otherwise = "";

	if (level > 2)
		snprintf(diagnosis.why, sizeof(diagnosis.why),
			 "kernel.perf_event_paranoid is %d%s, which keeps all counting for root",
			 level,
			 level == 3 ? " (Debian's default)" :
			 level == 4 ? " (Ubuntu's default)" :
				      "");
	else
		snprintf(diagnosis.why, sizeof(diagnosis.why),
			 "kernel.perf_event_paranoid is %d, which keeps %s for root", level,
			 forbidden[needed]);
	if (refusal->system_wide)
		otherwise = level > 2 ? "; 2 is enough to measure one program with `-- COMMAND`" :
					", or measure one program with `-- COMMAND`";
	snprintf(diagnosis.fix, sizeof(diagnosis.fix),
		 "Run `sudo sysctl kernel.perf_event_paranoid=%d`%s.", needed, otherwise);
	return diagnosis;
}

static struct diagnosis filtered(const struct refusal *refusal)
{
	return diagnosis_of(
		CAUSE_SYSCALL_FILTER, STATUS_NOT_PERMITTED,
		"a seccomp syscall filter, such as a container's, blocks perf_event_open",
		refusal->system_wide ?
			"Allow that call (Docker: --cap-add PERFMON); `-- COMMAND` still gives a program's times." :
			"Allow that call (Docker: --cap-add PERFMON).");
}

static bool is_filtered(struct machine *machine)
{
	return own_status(machine, "\nSeccomp:", 10) == SECCOMP_FILTERED;
}

static bool is_of_hypervisor(const struct event *event)
{
	return event && event->pmu && strncmp(event->pmu, "hv_", 3) == 0;
}

static bool is_fault_of_level(int level, int needed, bool privileged, const struct refusal *refusal)
{
	if (level == PARANOID_UNKNOWN || level <= needed)
		return false;
	/* A sandbox can void capabilities; at a lower level the kernel does not ask for them. */
	if (privileged)
		return abs(refusal->error) == EACCES && !is_of_hypervisor(refusal->event);
	/* No level opens another user's task. */
	return refusal->pid <= 0 || kill(refusal->pid, 0) == 0 || errno != EPERM;
}

static struct diagnosis not_permitted(const struct cpu *cpu, const struct refusal *refusal)
{
	struct machine *machine = cpu->machine;
	int level = machine_paranoid(machine), needed = level_needed(cpu, refusal);
	bool privileged = is_privileged(machine);

	/* The paranoid level and security modules answer EACCES; container runtimes, EPERM. */
	if (abs(refusal->error) == EPERM && is_filtered(machine))
		return filtered(refusal);
	if (is_fault_of_level(level, needed, privileged, refusal))
		return too_paranoid(level, needed, refusal);
	if (refusal->pid > 0 && !privileged)
		return diagnosis_of(CAUSE_FOREIGN_TASK, STATUS_NOT_PERMITTED,
				    "the task belongs to another user, or may not be traced",
				    "Run cpuperf as that user, or with sudo.");
	if (is_of_hypervisor(refusal->event))
		return diagnosis_of(
			CAUSE_HPM_FORBIDDEN, STATUS_NOT_PERMITTED,
			"this partition may not collect performance data",
			"In the HMC, turn on \"Enable Performance Information Collection\" in the partition's properties, or count only its own virtual processors, as with HPM_CS_INST/domain=3/.");
	/* A few tracepoints and breakpoints are root's alone at any level. */
	if (!privileged && abs(refusal->error) == EPERM)
		return diagnosis_of(CAUSE_OTHER, STATUS_NOT_PERMITTED,
				    "the kernel keeps this event for root",
				    "Run cpuperf with sudo.");
	return diagnosis_of(
		CAUSE_SECURITY_POLICY, STATUS_NOT_PERMITTED,
		"the paranoid level allows it, but a security policy (SELinux, AppArmor, lockdown) does not",
		refusal->system_wide ?
			"Find the denial with `sudo dmesg`, or measure one program with `-- COMMAND`." :
			"Find the denial with `sudo dmesg` or in the audit log.");
}

static struct diagnosis no_system_call(struct machine *machine, const struct refusal *refusal)
{
	if (machine_paranoid(machine) != PARANOID_UNKNOWN && is_filtered(machine))
		return filtered(refusal);
	return diagnosis_of(CAUSE_NO_PERF_EVENTS, STATUS_NOT_SUPPORTED,
			    "this kernel, or the sandbox that stands in for it, has no perf events",
			    "Use a Linux kernel built with CONFIG_PERF_EVENTS.");
}

static struct diagnosis not_supported(const struct cpu *cpu, const struct refusal *refusal)
{
	const struct event *event = refusal->event;

	if ((!event || event->kind == EVENT_CORE) && cpu->cores[0].absent)
		return diagnose_no_pmu(cpu);
	if (machine_paranoid(cpu->machine) == PARANOID_UNKNOWN)
		return no_system_call(cpu->machine, refusal);
	if (refusal->sampling)
		return diagnosis_of(CAUSE_UNSUPPORTED_EVENT, STATUS_NOT_SUPPORTED,
				    "this machine cannot take samples on it",
				    "Sample on time with `-e cpu-clock`.");
	return diagnosis_of(CAUSE_UNSUPPORTED_EVENT, STATUS_NOT_SUPPORTED,
			    "the kernel does not offer it on this machine",
			    "See what it offers with `cpuperf list`.");
}

static struct diagnosis out_of_descriptors(void)
{
	struct diagnosis diagnosis = diagnosis_of(
		CAUSE_DESCRIPTORS, STATUS_NOT_COUNTED, "",
		"Raise the hard limit (`ulimit -Hn`), or count fewer events, CPUs or threads.");
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	snprintf(
		diagnosis.why, sizeof(diagnosis.why),
		"each counter takes a file descriptor, and the limit of %llu open files is reached",
		(unsigned long long)limit.rlim_cur);
	return diagnosis;
}

struct diagnosis diagnose_refusal(const struct cpu *cpu, const struct refusal *refusal)
{
	struct diagnosis diagnosis;

	switch (abs(refusal->error)) {
	case EACCES:
	case EPERM:
		/* Permission is checked first, but would not help. */
		if (refusal->event && refusal->event->kind == EVENT_CORE && cpu->cores[0].absent)
			return diagnose_no_pmu(cpu);
		return not_permitted(cpu, refusal);
	case ENOSYS:
		return no_system_call(cpu->machine, refusal);
	case ENOENT:
	case ENODEV:
	case ENXIO:
	case EOPNOTSUPP:
	case EINVAL:
		return not_supported(cpu, refusal);
	case EIO:
		return diagnosis_of(
			CAUSE_UNSUPPORTED_EVENT, STATUS_NOT_SUPPORTED,
			"the hypervisor or firmware rejected the request",
			"Check the event's terms, such as its domain and its core or chip.");
	case EBUSY:
		if (refusal->event && refusal->event->pmu && strstr(refusal->event->pmu, "_imc"))
			return diagnosis_of(
				CAUSE_BUSY, STATUS_NOT_COUNTED,
				"core_imc, thread_imc and trace_imc cannot be used at the same time, by this or any other program",
				"Count on one of them at a time.");
		return diagnosis_of(
			CAUSE_BUSY, STATUS_NOT_COUNTED,
			"another user of the counters has them to itself",
			"Stop the other profiler, or count this event in a run of its own.");
	case EMFILE:
		return out_of_descriptors();
	case ESRCH:
		return diagnosis_of(CAUSE_GONE, STATUS_NOT_COUNTED, "the task has ended",
				    "Name one that is running.");
	default:
		diagnosis =
			diagnosis_of(CAUSE_OTHER, STATUS_NOT_COUNTED, "",
				     "Run `cpuperf doctor` to see what this machine can measure.");
		snprintf(diagnosis.why, sizeof(diagnosis.why), "the kernel answered \"%s\"",
			 strerror(abs(refusal->error)));
		return diagnosis;
	}
}

static bool is_virtual(struct machine *machine)
{
	return machine_has_flag(machine, "hypervisor");
}

#define VIRTUAL_FIX \
	"Turn on the hypervisor's virtual PMU (QEMU: -cpu host), or use a bare-metal machine."

struct diagnosis diagnose_no_pmu(const struct cpu *cpu)
{
	if (is_virtual(cpu->machine))
		return diagnosis_of(CAUSE_NO_PMU, STATUS_NOT_SUPPORTED,
				    "this virtual machine has no PMU, so no hardware counters",
				    VIRTUAL_FIX);
	if (!sysfs_names(cpu->machine, "/sys/bus/event_source/devices").nr)
		return diagnosis_of(CAUSE_NO_PMU, STATUS_NOT_SUPPORTED,
				    "no PMU is visible, since /sys/bus/event_source is missing",
				    "Mount sysfs, on a kernel built with CONFIG_PERF_EVENTS.");
	return diagnosis_of(
		CAUSE_NO_PMU, STATUS_NOT_SUPPORTED,
		"the kernel found no PMU on this CPU, so no hardware counters",
		"Use a newer kernel; `sudo dmesg | grep -i 'performance events'` gives its reason.");
}

struct diagnosis diagnose_dead_pmu(const struct cpu *cpu)
{
	return diagnosis_of(
		CAUSE_DEAD_PMU, STATUS_NOT_COUNTED,
		"the PMU is dead: its counters open and run, but stay 0",
		is_virtual(cpu->machine) ?
			VIRTUAL_FIX :
			"Check whether firmware or a hypervisor has taken the counters: `sudo dmesg | grep -i pmu`.");
}

int diagnosis_error(const struct diagnosis *diagnosis, int rc, const char *what, struct error *err)
{
	return error_set(err, rc, "cannot %s: %s. %s", what, diagnosis->why, diagnosis->fix);
}
