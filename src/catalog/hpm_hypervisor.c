// SPDX-License-Identifier: GPL-2.0-only
/* The encoding is that of h_24x7_event_init(). */
#include "catalog/hpm_hypervisor.h"

#include <errno.h>

#include "hpm/table.h"
#include "machine/pmu.h"

#define OWN_LPAR 0xffff
#define INDEX_SHIFT 16
#define OFFSET_SHIFT 32
#define MAX_INDEXES 0x10000L

/* The cores or chips that an event with no index stands for. */
struct extent {
	long nr;
	const char *note;
};

static long interface_number(struct machine *machine, const char *name)
{
	long number = sysfs_number(machine, 0, PMU_DIRECTORY "/" HPM_HYPERVISOR_PMU "/interface/%s",
				   name);

	return number > 0 && number < MAX_INDEXES ? number : 0;
}

static struct extent extent_of(struct machine *machine, long domain, struct arena *arena)
{
	static const char *const places[] = { "on their home core", "elsewhere on their home chip",
					      "elsewhere in their home node", "in other nodes" };
	const char *unit = hpm_domain_name((unsigned)domain);
	long nr =
		interface_number(machine, "sockets") * interface_number(machine, "chipspersocket");
	const struct platform *platform;

	if (domain == HPM_CORE)
		nr *= interface_number(machine, "coresperchip");
	if (domain < HPM_VCPU && nr && nr <= MAX_INDEXES)
		return (struct extent){
			nr,
			arena_printf(
				arena,
				"HPM %s events cover all %ld physical %ss, whatever ran there, in any partition.",
				unit, nr, unit)
		};
	platform = machine_platform(machine);
	nr = (domain == HPM_CHIP ? platform->nr_packages : platform->nr_cores) ?: 1;
	if (domain < HPM_VCPU)
		return (struct extent){
			nr,
			arena_printf(
				arena,
				"This kernel does not say how many physical %ss there are: HPM events cover "
				"the first %ld, as many as this partition has.",
				unit, nr)
		};
	return (struct extent){
		nr,
		arena_printf(
			arena,
			"HPM events of domain %ld cover this partition's %ld virtual processors, only while they ran %s.",
			domain, nr, places[domain - HPM_VCPU])
	};
}

static long domain_of(const struct hpm_request *counter, const struct hpm_request *request)
{
	const char *index_term = request->index_term ?: counter->index_term ?: "";

	if (request->domain != HPM_UNSET)
		return request->domain;
	if (counter->domain != HPM_UNSET)
		return counter->domain;
	if (!strcmp(index_term, "chip"))
		return HPM_CHIP;
	return !strcmp(index_term, "vcpu") || request->lpar > 0 ? HPM_VCPU : HPM_CORE;
}

/* The kernel would take these, and count something else. */
static const char *contradiction(const struct hpm_request *counter,
				 const struct hpm_request *request, long domain)
{
	bool of_chip = counter->domain == HPM_CHIP;

	if (request->name && request->offset != HPM_UNSET)
		return "a name has its own offset: give one or the other";
	if (request->name && of_chip != (domain == HPM_CHIP))
		return of_chip ? "a chip event is only in domain 1" :
				 "a core event is in domains 2 to 6, and takes core= or vcpu=";
	if (request->index_term && (domain == HPM_CHIP) != !strcmp(request->index_term, "chip"))
		return "chip= goes with chip events, and core= or vcpu= with core events";
	if (counter->offset % 8)
		return "the offset must be given, and be a multiple of 8";
	if (domain >= HPM_VCPU && request->index == HPM_UNSET && request->lpar != HPM_UNSET &&
	    request->lpar != OWN_LPAR)
		return "another partition's virtual processors cannot be listed: choose one with vcpu=";
	return NULL;
}

int hpm_hypervisor_events(const struct lookup *lookup, const struct event *like,
			  const struct hpm_request *counter, const struct hpm_request *request)
{
	long domain = domain_of(counter, request), first = request->index;
	const char *fault = contradiction(counter, request, domain);
	struct extent extent = { 1, NULL };
	struct event event = *like;

	if (fault)
		return error_set(lookup->err, -EINVAL, "%s", fault);
	if (first == HPM_UNSET) {
		first = 0;
		extent = extent_of(lookup->cpu->machine, domain, lookup->arena);
	}
	event.encoding.config1 = request->lpar != HPM_UNSET ? (uint64_t)request->lpar :
				 domain >= HPM_VCPU	    ? OWN_LPAR :
							      0;
	for (long index = first; index < first + extent.nr; index++) {
		event.attr_config = event.encoding.config =
			(uint64_t)domain | (uint64_t)index << INDEX_SHIFT |
			(uint64_t)counter->offset << OFFSET_SHIFT;
		event.instance = (int)index + 1;
		event.place = arena_printf(lookup->arena, "%s:%ld",
					   hpm_domain_name((unsigned)domain), index);
		event.note = index == first && like->note ? like->note : extent.note;
		vec_add(lookup->events, event);
	}
	return 0;
}
