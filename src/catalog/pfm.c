/* SPDX-License-Identifier: GPL-2.0-only */
/* libpfm4's perf_event.h clashes with the kernel's, so no other file includes it. */
#include "catalog/pfm.h"

#include <dlfcn.h>
#include <perfmon/pfmlib_perf_event.h>

#include "base/mem.h"

#define LIBRARY "libpfm.so.4"
#define FORCE_VARIABLE "LIBPFM_FORCE_PMU"

#define FUNCTIONS(X) \
	X(pfm_initialize) \
	X(pfm_terminate) \
	X(pfm_get_os_event_encoding) \
	X(pfm_get_pmu_info) \
	X(pfm_get_event_info) \
	X(pfm_get_event_attr_info) \
	X(pfm_get_event_next)

#define DECLARE(name) __typeof__(name) *name;
#define LOAD(name) &&(library.name = dlsym(handle, #name))

/* The library's own state is global too. */
static struct {
	FUNCTIONS(DECLARE)
	bool tried, loaded;
	const char *active_pmu;
} library;

static bool load(void)
{
	void *handle;

	if (library.tried)
		return library.loaded;
	library.tried = true;
	handle = dlopen(LIBRARY, RTLD_LAZY);
	library.loaded = handle FUNCTIONS(LOAD);
	return library.loaded;
}

/* Forcing a PMU also spares the library its probing. The workload must not see the variable. */
static bool activate(const char *pmu)
{
	const char *users = getenv(FORCE_VARIABLE);
	char *saved;

	if (!*pmu || !load())
		return false;
	if (library.active_pmu && strcmp(library.active_pmu, pmu) == 0)
		return true;
	if (library.active_pmu)
		library.pfm_terminate();
	saved = users ? mem_strdup(users) : NULL;
	setenv(FORCE_VARIABLE, pmu, true);
	library.active_pmu = library.pfm_initialize() == PFM_SUCCESS ? pmu : NULL;
	if (saved)
		setenv(FORCE_VARIABLE, saved, true);
	else
		unsetenv(FORCE_VARIABLE);
	free(saved);
	return library.active_pmu;
}

bool pfm_encode(const char *pmu, const char *name, struct encoding *encoding)
{
	struct perf_event_attr attr = { 0 };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };
	char *full;
	int rc;

	if (!activate(pmu))
		return false;
	full = mem_printf("%s::%s", pmu, name);
	rc = library.pfm_get_os_event_encoding(full, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT,
					       &argument);
	free(full);
	if (rc != PFM_SUCCESS)
		return false;
	encoding->config = attr.config;
	encoding->config1 = attr.config1;
	if (attr.exclude_host)
		encoding->exclude |= EXCLUDE_HOST;
	return true;
}

static int first_event(const char *name)
{
	/* The installed library may be newer than its header was, and know more PMUs. */
	for (int id = PFM_PMU_NONE; id < PFM_PMU_MAX * 2; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (library.pfm_get_pmu_info(id, &pmu) == PFM_SUCCESS &&
		    strcmp(pmu.name, name) == 0)
			return pmu.first_event;
	}
	return -1;
}

static void visit_event(const pfm_event_info_t *event, pfm_visitor *visit, void *context)
{
	bool has_umasks = false;

	for (int i = 0; i < event->nattrs; i++) {
		pfm_event_attr_info_t attribute = { .size = sizeof(attribute) };
		char *name;

		if (library.pfm_get_event_attr_info(event->idx, i, PFM_OS_NONE, &attribute) !=
			    PFM_SUCCESS ||
		    attribute.type != PFM_ATTR_UMASK)
			continue;
		has_umasks = true;
		name = mem_printf("%s:%s", event->name, attribute.name);
		visit(context, name, attribute.desc);
		free(name);
	}
	if (!has_umasks)
		visit(context, event->name, event->desc);
}

void pfm_each(const char *pmu, pfm_visitor *visit, void *context)
{
	if (!activate(pmu))
		return;
	for (int i = first_event(pmu); i >= 0; i = library.pfm_get_event_next(i)) {
		pfm_event_info_t event = { .size = sizeof(event) };

		if (library.pfm_get_event_info(i, PFM_OS_NONE, &event) == PFM_SUCCESS)
			visit_event(&event, visit, context);
	}
}
