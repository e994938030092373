/* SPDX-License-Identifier: GPL-2.0-only */
/* One scope in full, as text. */
#include "render/text_parts.h"

#define VALUE_END 18
#define MAX_UNIT_WIDTH 8
#define MAX_NOTE_COLUMN 56

void text_phrases(struct text *text, const struct phrases *phrases, enum ink lead, enum ink rest)
{
	for (size_t i = 0; i < phrases->nr; i++) {
		if (i && text->column + 3 + text_width(text, phrases->at[i]) > TEXT_WIDTH) {
			text_newline(text);
		} else if (i) {
			text_ink(text, INK_DIM);
			text_dot(text);
		}
		text_ink(text, i ? rest : lead);
		text_fit(text, phrases->at[i], TEXT_WIDTH);
	}
	if (phrases->nr)
		text_newline(text);
}

void text_figure(struct text *text, const char *value, const char *unit, unsigned unit_width,
		 const char *name)
{
	unsigned start = text->column;

	text_ink(text, *value == '<' ? INK_DIM : INK_PLAIN);
	text_right(text, value, start + VALUE_END);
	text_put(text, " ");
	text_inked(text, INK_DIM, unit);
	text_put(text, " ");
	text_pad(text, start + VALUE_END + 2 + unit_width);
	text_put(text, name);
}

static void put_caveats(struct text *text, const struct row *row, unsigned column,
			struct arena *arena)
{
	struct phrases caveats = words_caveats(row, text->utf8, arena);
	const char *note = "";
	unsigned width;

	for (size_t i = 0; i < caveats.nr; i++)
		note = arena_printf(arena, "%s%s%s", note, i ? ", " : "", caveats.at[i]);
	width = text_width(text, note);
	if (width && text->column + 1 + width > TEXT_WIDTH)
		text_newline(text);
	text_put(text, " ");
	text_pad(text, column + width > TEXT_WIDTH ? TEXT_WIDTH - width : column);
	text_inked(text, row->status == STATUS_SUSPECT ? INK_RED : INK_DIM, note);
}

struct widths {
	unsigned unit, name;
	size_t nr_rows;
};

static bool is_listed(enum core_type core, const struct row *row, const struct results *results,
		      const struct section *section)
{
	return block_has(BLOCK_COUNTS, core, row, results, section) ||
	       block_has(BLOCK_METRICS, core, row, results, section);
}

static struct widths measure_list(const struct text *text, const struct results *results,
				  const struct section *section, enum core_type core)
{
	struct widths widths = { 0 };

	vec_each(row, rows_of(section)) {
		unsigned unit = text_width(text, row->unit), name = text_width(text, row->name);

		if (!is_listed(core, row, results, section))
			continue;
		if (widths.unit < unit && unit <= MAX_UNIT_WIDTH)
			widths.unit = unit;
		if (widths.name < name)
			widths.name = name;
		widths.nr_rows++;
	}
	return widths;
}

static void put_row(struct text *text, const struct row *row, unsigned unit_width)
{
	struct number value = words_value(row);
	const char *unit = row->unit;

	/* Times and sizes take the unit that suits them, unless a script may have asked for them.
	 */
	if (row_is_known(row) && !row->asked && row_in_group(row, GROUP_LEVEL0)) {
		char *space;

		value = number_in_unit((double)row->value, row->unit);
		if ((space = strrchr(value.text, ' '))) {
			*space = '\0';
			unit = space + 1;
		}
	}
	text_figure(text, value.text, unit, unit_width, row->name);
}

static void put_list(struct text *text, const struct results *results,
		     const struct section *section, enum core_type core, struct arena *arena)
{
	struct widths widths = measure_list(text, results, section, core);
	unsigned notes = VALUE_END + 4 + widths.unit + widths.name;
	const struct row *last = NULL;

	vec_each(row, rows_of(section)) {
		if (!is_listed(core, row, results, section))
			continue;
		if (!last || last->kind != row->kind)
			text_newline(text);
		last = row;
		put_row(text, row, widths.unit);
		put_caveats(text, row, notes < MAX_NOTE_COLUMN ? notes : MAX_NOTE_COLUMN, arena);
		text_newline(text);
	}
}

static bool has_nodes(const struct section *section, enum core_type core)
{
	vec_each(row, rows_of(section))
		if (row->kind == ROW_NODE && row->core == core)
			return true;
	return false;
}

static void put_core(struct canvas *canvas, const struct results *results,
		     const struct section *section, const struct core_result *core,
		     struct arena *arena)
{
	struct text *text = &canvas->text;
	enum core_type type = core->core->type;
	bool has_tree = has_nodes(section, type);
	bool has_list = measure_list(text, results, section, type).nr_rows;
	struct phrases heading = words_core(core, has_tree, arena);
	struct phrases level0 = type == CORE_ANY ? (struct phrases){ 0 } :
						   words_level0(results, section, type, arena);
	size_t folded;

	if (type != CORE_ANY && !core->ran && !level0.nr)
		return;
	if (has_tree || level0.nr || (type != CORE_ANY && has_list)) {
		text_newline(text);
		text_phrases(text, &heading, INK_BOLD, INK_PLAIN);
		text_phrases(text, &level0, INK_PLAIN, INK_PLAIN);
	}
	put_list(text, results, section, type, arena);
	has_list |= text_ports(text, results, section, type);
	if (!has_tree)
		return;
	text_newline(text);
	if (has_list)
		text_aside(text, "Top-down");
	folded = text_tree(canvas, section, core, arena);
	if (folded)
		text_aside(text, arena_printf(arena, "(%zu more node%s with --all-nodes)", folded,
					      folded > 1 ? "s" : ""));
}

void text_section(struct canvas *canvas, const struct results *results,
		  const struct section *section, struct arena *arena)
{
	if (!section->nr_cores || section->cores[0].core->type != CORE_ANY)
		put_list(&canvas->text, results, section, CORE_ANY, arena);
	for (unsigned i = 0; i < section->nr_cores; i++)
		put_core(canvas, results, section, &section->cores[i], arena);
}
