/* SPDX-License-Identifier: GPL-2.0-only */
/* --format=csv. A line is pieced together from text that was escaped only once. */
#include "render/escape.h"
#include "render/format.h"
#include "render/number.h"
#include "render/rows.h"

#define ERROR_DIGITS 4
#define RUNNING_DIGITS 6
#define LONGEST_STATUS 16

struct piece {
	char *text;
	size_t length;
};

struct pieces {
	struct piece name, unit;
};

struct csv_state {
	struct roster roster;
	VEC(struct pieces) pieces; /* by figure */
	VEC(char) lines;
	struct {
		double value;
		size_t length;
		char text[NUMBER_SIZE];
	} running; /* the last one written, which the next rows mostly share */
};

static struct piece escaped(const char *text)
{
	struct piece piece;
	FILE *file = memory_file(&piece.text, &piece.length);

	csv_field(file, text, ",");
	fclose(file);
	return piece;
}

static const struct pieces *pieces_of(struct csv_state *state, const struct row *row)
{
	struct pieces *pieces = vec_slot(&state->pieces, roster_index(&state->roster, row));

	if (!pieces->name.text) {
		struct piece name = escaped(row->name);

		pieces->name.text = mem_printf(",%s,%s,%s,", core_type_names[row->core],
					       row_kind_names[row->kind], name.text);
		pieces->name.length = strlen(pieces->name.text);
		pieces->unit = escaped(row->unit);
		free(name.text);
	}
	return pieces;
}

static void add_line(struct csv_state *state, struct piece time, struct piece scope,
		     const struct row *row)
{
	const struct pieces *pieces = pieces_of(state, row);
	size_t most = state->lines.nr + time.length + scope.length + pieces->name.length +
		      pieces->unit.length + 3 * NUMBER_SIZE + LONGEST_STATUS;
	char *at;

	if (most > state->lines.room)
		vec_reserve(&state->lines, most);
	at = mempcpy(state->lines.at + state->lines.nr, time.text, time.length);
	*at++ = ',';
	at = mempcpy(at, scope.text, scope.length);
	at = mempcpy(at, pieces->name.text, pieces->name.length);
	at += number_write(at, row_value(row), NUMBER_DIGITS);
	*at++ = ',';
	at = mempcpy(at, pieces->unit.text, pieces->unit.length);
	*at++ = ',';
	at += number_write(at, row->error, ERROR_DIGITS);
	*at++ = ',';
	if (!state->running.length || state->running.value != row->running) {
		state->running.value = row->running;
		state->running.length =
			number_write(state->running.text, row->running, RUNNING_DIGITS);
	}
	memcpy(at, state->running.text, NUMBER_SIZE);
	at += state->running.length;
	*at++ = ',';
	at = stpcpy(at, status_names[row->status]);
	*at++ = '\n';
	state->lines.nr = at - state->lines.at;
}

static void show(struct canvas *canvas, const struct results *results)
{
	struct csv_state *state = canvas->state;
	struct number seconds = number_plain(results->counts->time_s);
	struct piece time = { seconds.text, strlen(seconds.text) };

	if (!canvas->begun)
		fputs(CSV_HEADER, canvas->text.file);
	for (size_t i = 0; i < results->nr_sections; i++) {
		const struct section *section = &results->sections[i];
		const char *name = section->scope->name;
		bool plain = csv_is_plain(name, ",");
		struct piece scope =
			plain ? (struct piece){ (char *)name, strlen(name) } : escaped(name);

		state->lines.nr = 0;
		vec_each(row, rows_of(section))
			add_line(state, time, scope, row);
		if (state->lines.nr)
			fwrite_unlocked(state->lines.at, 1, state->lines.nr, canvas->text.file);
		if (!plain)
			free(scope.text);
	}
}

static void release(void *context)
{
	struct csv_state *state = context;

	vec_each(pieces, &state->pieces) {
		free(pieces->name.text);
		free(pieces->unit.text);
	}
	vec_free(&state->pieces);
	vec_free(&state->lines);
	roster_free(&state->roster);
}

const struct format format_csv = {
	.name = "csv",
	.state_size = sizeof(struct csv_state),
	.streams = true,
	.show = show,
	.release = release,
};
