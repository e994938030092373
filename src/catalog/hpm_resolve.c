// SPDX-License-Identifier: GPL-2.0-only
/*
 * Offsets come only from the running system, since each generation and firmware has its own and
 * the kernel checks none. Our table gives only names and the members of groups.
 */
#include "catalog/hpm_resolve.h"

#include <errno.h>
#include <fnmatch.h>
#include <strings.h>

#include "base/nearest.h"
#include "catalog/hpm_hypervisor.h"
#include "hpm/table.h"

struct search {
	const struct lookup *lookup;
	struct machine *machine;
	struct arena *arena;
	const char *pmu; /* the one that the user named, or NULL */
	struct hpm_request request;
	VEC(const struct pmu *) pmus; /* that may answer */
	struct hpm_table system;
	bool has_system;
};

/* An event as the running system has it. */
struct found {
	const struct pmu *pmu;
	const char *name, *unit;
	double scale;
	struct hpm_request counter;
};

static bool is_hypervisor(const char *pmu)
{
	return !strcmp(pmu, HPM_HYPERVISOR_PMU);
}

static bool is_hpm_pmu(const char *pmu)
{
	return is_hypervisor(pmu) || !strcmp(pmu, "core_imc") || !strcmp(pmu, "thread_imc") ||
	       !fnmatch("nest_*_imc", pmu, 0);
}

static bool is_core_name(const char *name)
{
	return !fnmatch("[HC]PM_*", name, FNM_CASEFOLD);
}

/* POWER9 says CPM_ where POWER8 says HPM_. */
static const char *with_initial(struct search *search, const char *name, char initial)
{
	return is_core_name(name) ? arena_printf(search->arena, "%c%s", initial, name + 1) : name;
}

/* thread_imc follows a task and excludes core_imc, so it answers only when it is named. */
static bool may_answer(const struct search *search, const char *pmu)
{
	if (search->pmu)
		return !strcmp(pmu, search->pmu);
	return is_hpm_pmu(pmu) && strcmp(pmu, "thread_imc") != 0;
}

static void find_pmus(struct search *search)
{
	struct name_list names = pmu_names(search->machine);

	vec_each(name, &names)
		if (may_answer(search, *name) && pmu_find(search->machine, *name))
			vec_add(&search->pmus, pmu_find(search->machine, *name));
}

/* Each page of the system's catalog takes a hypervisor call, so it is read only after a miss. */
static void load_system(struct search *search)
{
	struct error unused; /* the kernel's own events and our groups serve without it */

	if (search->has_system)
		return;
	search->has_system = true;
	if (search->pmus.nr && is_hypervisor(search->pmus.at[0]->name) &&
	    hpm_table_read_system(&search->system, search->machine, &unused) < 0)
		hpm_table_free(&search->system);
}

static bool find_in_sysfs(struct search *search, const char *name, struct found *found)
{
	struct pmu_event event;
	struct term_list terms;

	vec_each(pmu, &search->pmus) {
		if (!pmu_event(*pmu, name, &event))
			continue;
		terms = terms_parse(event.terms, search->arena);
		*found = (struct found){ *pmu, event.name, event.unit, event.scale,
					 hpm_request_from(NULL, &terms, search->arena) };
		return found->counter.offset != HPM_UNSET && !found->counter.bad_term;
	}
	return false;
}

static bool find_in_catalog(struct search *search, const char *name, struct found *found)
{
	const struct hpm_event *event;

	load_system(search);
	event = hpm_find_event(&search->system, name);
	if (!event)
		return false;
	*found = (struct found){
		.pmu = search->pmus.at[0],
		.name = event->name,
		.counter = { .offset = event->offset,
			     .domain = event->domain == HPM_CHIP ? HPM_CHIP : HPM_UNSET,
			     .index_term = hpm_domain_name(event->domain) },
	};
	return true;
}

static bool find_event(struct search *search, const char *name, struct found *found)
{
	const char *newer = with_initial(search, name, 'C');

	return find_in_sysfs(search, name, found) || find_in_sysfs(search, newer, found) ||
	       find_in_catalog(search, name, found) || find_in_catalog(search, newer, found);
}

static const struct hpm_group *find_group(struct search *search, const char *name)
{
	const struct hpm_group *(*find)(const struct hpm_table *, const char *) =
		search->request.group ? hpm_group_for : hpm_find_group;
	const struct hpm_group *group;

	load_system(search);
	group = find(&search->system, name);
	if (!group)
		group = find(&search->system, with_initial(search, name, 'C'));
	return group ? group : find(hpm_table_builtin(), with_initial(search, name, 'H'));
}

/* `label` is NULL unless the event is one of a group. */
static int add_found(struct search *search, const char *name, const char *label,
		     const struct found *found)
{
	const struct lookup *lookup = search->lookup;
	struct event event = {
		.name = label,
		.pmu = found->pmu->name,
		.kind = strcmp(found->pmu->name, "thread_imc") ? EVENT_UNCORE : EVENT_OTHER,
		.source = name ? SOURCE_SYSFS : SOURCE_RAW,
		.attr_type = found->pmu->type,
		.unit = found->unit,
		.scale = found->scale,
	};

	if (name && strcasecmp(name, found->name) != 0)
		event.note = arena_printf(search->arena,
					  "%s was resolved as %s, this system's name for it.", name,
					  found->name);
	if (is_hypervisor(event.pmu))
		return hpm_hypervisor_events(lookup, &event, &found->counter, &search->request);
	if (search->request.place_terms || search->request.offset != HPM_UNSET)
		return error_set(
			lookup->err, -EINVAL,
			"%s counts where it is opened, and takes no such terms; choose with -C, or split "
			"with --per-core or --per-socket",
			event.pmu);
	event.attr_config = event.encoding.config = (uint64_t)found->counter.offset;
	vec_add(lookup->events, event);
	return 0;
}

static void add_missing(struct search *search, const char *name, const char *label)
{
	struct event event = {
		.name = label,
		.pmu = search->pmu ? search->pmu : HPM_HYPERVISOR_PMU,
		.kind = EVENT_UNCORE,
		.source = SOURCE_CATALOG,
		.note = search->machine ?
				arena_printf(search->arena, "This system has no %s.", name) :
				"HPM counters are planned only on the machine that has them.",
	};

	event_without_code(
		&event, STATUS_NOT_SUPPORTED,
		arena_printf(search->arena, "%s,%s", name, search->request.place_terms ?: ""));
	vec_add(search->lookup->events, event);
}

static int refuse_name(struct search *search, bool is_group)
{
	struct nearest nearest = { .typed = search->request.name };
	struct error *err = search->lookup->err;

	if (!search->pmus.nr)
		return error_set(
			err, -ENODEV,
			"this system has no %s. HPM counters come from hv_24x7 in a "
			"PowerVM partition, or from the IMC PMUs on a bare-metal POWER machine",
			search->pmu ? search->pmu : "HPM counters");
	error_write(err,
		    "this system has no HPM %s %s, and another system's offset would count "
		    "something else; 'cpuperf list' shows what it has.",
		    is_group ? "counter of the group" : "counter", nearest.typed);
	vec_each(pmu, &search->pmus) {
		struct name_list names = pmu_event_names(*pmu);

		vec_each(known, &names)
			nearest_offer(&nearest, *known);
	}
	nearest_suggest(&nearest, err);
	return -ENODEV;
}

static int add_group(struct search *search, const struct hpm_group *group)
{
	const char *terms = search->request.place_terms;
	bool any = false;
	int rc = 0;

	if (search->request.labelled)
		return error_set(search->lookup->err, -EINVAL,
				 "a group has several events, so it takes no name=");
	for (unsigned i = 0; !rc && i < group->nr_slots; i++) {
		const struct hpm_event *member = group->events[i];
		const char *label;
		struct found found;

		if (!member || member->no_counter || hpm_is_last_sample(member->name))
			continue;
		label = terms ? arena_printf(search->arena, "%s/%s/", member->name, terms) :
				arena_strdup(search->arena, member->name);
		if (find_event(search, member->name, &found)) {
			rc = add_found(search, member->name, label, &found);
			any = true;
		} else {
			add_missing(search, member->name, label);
		}
	}
	return rc || any || !search->machine ? rc : refuse_name(search, true);
}

/* Whether a name that the system lacks is an HPM counter's all the same. */
static bool is_hpm_name(struct search *search, const char *name)
{
	return search->pmu || (search->machine && is_core_name(name)) ||
	       hpm_find_event(hpm_table_builtin(), with_initial(search, name, 'H'));
}

static int resolve_named(struct search *search)
{
	const struct hpm_request *request = &search->request;
	const char *name = request->name;
	struct error *err = search->lookup->err;
	struct found found;
	bool is_event = !request->group && find_event(search, name, &found);
	const struct hpm_group *group = is_event ? NULL : find_group(search, name);

	if (!is_event && !group && !is_hpm_name(search, name))
		return -ENOENT;
	if (request->bad_term)
		return error_set(
			err, -EINVAL,
			"bad term '%s'; HPM events take domain= (1 to 6), chip=, core=, vcpu=, "
			"lpar= (up to 65535), name= and group",
			request->bad_term);
	if (hpm_is_last_sample(name))
		return error_set(
			err, -EINVAL,
			"it holds the latest increment, which cannot be counted; leave out " HPM_LAST_SAMPLE);
	if (is_event)
		return add_found(search, name, NULL, &found);
	/* A core group has the name of one of its events, and a bare name means that event. */
	if (group && (request->group || !is_core_name(name)))
		return add_group(search, group);
	if (request->group)
		return error_set(
			err, -EINVAL,
			"no HPM group has that name or event; 'cpuperf list --hpm-catalog' or "
			"'cpuperf list --cpu power9 /group/' shows them");
	if (search->machine)
		return refuse_name(search, false);
	add_missing(search, name, NULL);
	return 0;
}

/* What has no name, or terms that only the PMU knows, is like any other PMU's event. */
static int resolve_request(struct search *search)
{
	const struct hpm_request *request = &search->request;

	if (search->pmu && !is_hypervisor(search->pmu) && (!request->name || request->bad_term))
		return -ENOENT;
	if (request->name)
		return resolve_named(search);
	if (!search->pmus.nr || request->bad_term)
		return -ENOENT;
	return add_found(search, NULL, NULL,
			 &(struct found){ .pmu = search->pmus.at[0], .counter = *request });
}

int hpm_resolve(const struct lookup *lookup, const char *head, const struct term_list *terms)
{
	struct search search = {
		.lookup = lookup,
		.machine = lookup->cpu->machine,
		.arena = lookup->arena,
		.pmu = terms->nr && is_hpm_pmu(head) ? head : NULL,
	};
	int rc;

	if (!search.pmu && lookup->cpu->cores[0].family != FAMILY_POWER &&
	    !(search.machine && is_core_name(head)))
		return -ENOENT;
	search.request = hpm_request_from(search.pmu ? NULL : head, terms, search.arena);
	if (search.machine)
		find_pmus(&search);
	rc = resolve_request(&search);
	vec_free(&search.pmus);
	hpm_table_free(&search.system);
	return rc;
}
