/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/paths.h"

#define PREFIX "stack:"

/* What a scope takes in a recording besides its name. */
#define SCOPE_BYTES 100

static const char *function_of(const struct paths *paths, uint64_t path)
{
	return paths->functions->all.at[paths->links.list.at[path].second].name;
}

static size_t bytes_needed(const struct paths *paths)
{
	size_t bytes = 0;

	vec_each(path, &paths->all)
		if (weight_samples(&path->weight) >= paths->least_samples)
			bytes += path->length + SCOPE_BYTES;
	return bytes;
}

void paths_find(struct paths *paths, const struct tally *tally, const struct functions *functions,
		size_t max_bytes)
{
	uint32_t *path_of = mem_alloc(tally->weights.nr, sizeof(*path_of));

	*paths = (struct paths){ .functions = functions, .least_samples = 1 };
	vec_reserve(&paths->all, 1);
	/* A stack is numbered after its caller's. */
	for (size_t i = 0; i < tally->weights.nr; i++) {
		struct pair stack = tally->stacks.list.at[i];
		uint64_t caller = stack.first == NO_CALLER ? NO_CALLER : path_of[stack.first];
		size_t above = caller == NO_CALLER ? 0 : paths->all.at[caller].length + 1;

		path_of[i] = pairs_number(&paths->links, caller, functions->of_place[stack.second]);
		if (path_of[i] == paths->all.nr)
			vec_add(&paths->all,
				(struct path){ .length = above +
							 strlen(function_of(paths, path_of[i])) });
		weight_add(&paths->all.at[path_of[i]].weight, &tally->weights.at[i]);
	}
	free(path_of);
	while (bytes_needed(paths) > max_bytes)
		paths->least_samples *= 2;
}

void paths_free(struct paths *paths)
{
	pairs_free(&paths->links);
	vec_free(&paths->all);
}

/* Rust's arrays and Java's signatures have the separator in their names. */
static char *prepend_frame(char *at, const char *frame)
{
	for (size_t left = strlen(frame); left--;)
		*--at = (char)(frame[left] == ';' ? ':' : frame[left]);
	return at;
}

char *paths_scope(const struct paths *paths, size_t path)
{
	bool rare = weight_samples(&paths->all.at[path].weight) < paths->least_samples;
	const char *prefix = rare ? PREFIX RARE_CALLERS ";" : PREFIX;
	size_t length = rare ? strlen(function_of(paths, path)) : paths->all.at[path].length;
	char *name = mem_alloc(strlen(prefix) + length + 1, 1);
	char *start = stpcpy(name, prefix);
	char *at = prepend_frame(start + length, function_of(paths, path));

	while (at > start) {
		path = paths->links.list.at[path].first;
		*--at = ';';
		at = prepend_frame(at, function_of(paths, path));
	}
	return name;
}
