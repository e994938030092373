/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/tally.h"

/* The layouts of perf_event_open(2). */
struct map_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, length, offset;
	union {
		struct {
			uint32_t major, minor;
			uint64_t inode, generation;
		};
		struct {
			uint8_t build_id_size, reserved[3], build_id[20];
		};
	};
	uint32_t protection, flags;
	char path[];
};

struct task_record {
	struct perf_event_header header;
	uint32_t pid, parent; /* of a new name, only the pid */
};

void tally_free(struct tally *tally)
{
	modules_free(&tally->modules);
	spaces_free(&tally->spaces);
	pairs_free(&tally->places);
	pairs_free(&tally->stacks);
	vec_free(&tally->weights);
	vec_free(&tally->frames);
}

void weight_add(struct weight *sum, const struct weight *part)
{
	for (size_t i = 0; i < MAX_CORES; i++) {
		sum->samples[i] += part->samples[i];
		sum->events[i] += part->events[i];
	}
}

uint64_t weight_samples(const struct weight *weight)
{
	uint64_t samples = 0;

	for (size_t i = 0; i < MAX_CORES; i++)
		samples += weight->samples[i];
	return samples;
}

static void take_map(struct tally *tally, const struct map_record *map)
{
	struct file_identity identity = { 0 };

	if (map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
		identity.build_id = build_id_from(map->build_id, map->build_id_size);
	else
		identity.inode = map->inode;
	spaces_map(&tally->spaces, (int)map->pid,
		   (struct mapping){ map->start, map->start + map->length, map->offset,
				     modules_mapped(&tally->modules, map->path, &identity) });
}

/* NULL if there is no code at *address, which otherwise becomes the place in the module. */
static struct module *locate(struct tally *tally, int pid, uint64_t context, uint64_t *address)
{
	const struct mapping *mapping;

	if (context == PERF_CONTEXT_KERNEL)
		return modules_kernel(&tally->modules);
	mapping = context == PERF_CONTEXT_USER ? spaces_find(&tally->spaces, pid, *address) : NULL;
	if (!mapping)
		return NULL;
	if (!mapping->module)
		return modules_jit(&tally->modules, pid);
	/* A 32-bit process has another vDSO than ours. */
	if (mapping->module->kind == MODULE_VDSO && mapping->end <= UINT32_MAX)
		return NULL;
	module_load_file(mapping, pid, tally->modules.debug_dir);
	*address += mapping->offset - mapping->start;
	return mapping->module;
}

static bool add_frame(struct tally *tally, int pid, uint64_t context, uint64_t address)
{
	const struct module *module = locate(tally, pid, context, &address);

	if (module)
		vec_add(&tally->frames, pairs_number(&tally->places, module->index, address));
	return module;
}

#ifdef __powerpc__
#define CHAIN_HAS_LINK_REGISTER true
#else
#define CHAIN_HAS_LINK_REGISTER false
#endif

/*
 * POWER's chains have the link register in second place. It names the caller only in a leaf: in
 * any other function it points back into that function, or repeats what the stack holds next.
 */
static bool is_stale_link(struct tally *tally, int pid, uint64_t context, const uint64_t *link,
			  const uint64_t *end)
{
	uint64_t here = link[-1], there = link[0];
	struct module *module = locate(tally, pid, context, &here);

	return (link + 1 < end && link[1] == link[0]) ||
	       (module && module->object && module == locate(tally, pid, context, &there) &&
		module_symbol(module, here) == module_symbol(module, there));
}

/* The chain's first address is the sample's own, less precisely. */
static void add_callers(struct tally *tally, int pid, const uint64_t *chain, uint64_t nr)
{
	uint64_t context = 0;
	unsigned depth = 0; /* within the context */
	bool first = true;

	for (const uint64_t *entry = chain; entry < chain + nr; entry++) {
		if (*entry >= PERF_CONTEXT_MAX) {
			context = *entry;
			depth = 0;
			continue;
		}
		depth++;
		if (first || !*entry ||
		    (CHAIN_HAS_LINK_REGISTER && depth == 2 &&
		     is_stale_link(tally, pid, context, entry, chain + nr))) {
			first = false;
			continue;
		}
		/*
		 * A return address may be past the end of its function: step back into the call.
		 * One that is no code came from a function with no frame pointer, as will the rest.
		 */
		if (!add_frame(tally, pid, context, *entry - (depth > 1)))
			return;
	}
}

static uint64_t context_of(const struct perf_event_header *header)
{
	switch (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) {
	case PERF_RECORD_MISC_KERNEL:
		return PERF_CONTEXT_KERNEL;
	case PERF_RECORD_MISC_USER:
		return PERF_CONTEXT_USER;
	default:
		return PERF_CONTEXT_HV;
	}
}

static void take_sample(struct tally *tally, unsigned source, const struct perf_event_attr *attr,
			const struct ring_sample *sample)
{
	const uint64_t *rest = sample->rest;
	uint64_t events = attr->sample_type & PERF_SAMPLE_PERIOD ? *rest++ : attr->sample_period;
	uint64_t stack = NO_CALLER;
	int pid = (int)sample->pid;

	tally->frames.nr = 0;
	if (!add_frame(tally, pid, context_of(&sample->header), sample->ip))
		vec_add(&tally->frames,
			pairs_number(&tally->places, modules_unknown(&tally->modules)->index, 0));
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
		add_callers(tally, pid, rest + 1, *rest);
	for (size_t i = tally->frames.nr; i--;) {
		stack = pairs_number(&tally->stacks, stack, tally->frames.at[i]);
		if (stack == tally->weights.nr)
			vec_add(&tally->weights, (struct weight){ 0 });
	}
	tally->weights.at[stack].samples[source]++;
	tally->weights.at[stack].events[source] += events;
}

void tally_record(struct tally *tally, unsigned source, const struct perf_event_attr *attr,
		  const struct perf_event_header *record)
{
	const struct task_record *task = (const void *)record;
	const uint64_t *words = (const void *)(record + 1);

	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		take_sample(tally, source, attr, (const void *)record);
		break;
	case PERF_RECORD_MMAP2:
		take_map(tally, (const void *)record);
		break;
	case PERF_RECORD_FORK:
		if (task->pid != task->parent)
			spaces_fork(&tally->spaces, (int)task->parent, (int)task->pid);
		break;
	case PERF_RECORD_COMM:
		if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
			spaces_exec(&tally->spaces, (int)task->pid);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		tally->lost += words[0];
		break;
	case PERF_RECORD_THROTTLE:
		tally->throttled++;
		break;
	default:
		break;
	}
}
