// SPDX-License-Identifier: GPL-2.0-only
#include "cli/list_hpm.h"

#include "cli/command.h"
#include "hpm/table.h"

#define DESCRIPTION_COLUMN 42

enum { KIND, DOMAIN, GROUP, NAME, SLOT, INDEX, OFFSET, FORMULA, UNIT, DESCRIPTION, NR_COLUMNS };

static const char *const columns[NR_COLUMNS] = {
	"kind",	 "domain", "group",   "name", "slot",
	"index", "offset", "formula", "unit", "description"
};

struct row {
	const char *at[NR_COLUMNS];
};

/* A group's row and its members', or one row for what is in no group. */
typedef VEC(struct row) block;

struct view {
	const char *pattern;
	struct listing listing;
	struct text text;
	size_t nr_shown;
	bool after_group;
	struct arena arena;
};

static void write_description(struct text *text, const char *description)
{
	if (!*description) {
		text_newline(text);
		return;
	}
	if (text->column >= DESCRIPTION_COLUMN - 1)
		text_newline(text);
	text_pad(text, DESCRIPTION_COLUMN);
	text_wrap(text, description, DESCRIPTION_COLUMN);
}

static void write_text(struct view *view, const char *const *row)
{
	struct text *text = &view->text;

	if (!strcmp(row[KIND], "group")) {
		text_inked(text, INK_BOLD, *row[NAME] ? row[NAME] : "(no name)");
		text_printf(text, " (%s group)", row[DOMAIN]);
		write_description(text, row[DESCRIPTION]);
	} else if (row[FORMULA]) {
		text_pad(text, 2);
		text_printf(text, "%s =", row[NAME]);
		text_pad(text, text->column + 1);
		text_wrap(text,
			  *row[UNIT] ?
				  arena_printf(&view->arena, "%s [%s]", row[FORMULA], row[UNIT]) :
				  row[FORMULA],
			  9);
	} else {
		text_right(text, row[OFFSET], 7);
		text_pad(text, 9);
		if (*row[NAME])
			text_put(text, row[NAME]);
		else
			text_printf(text, "%s event %s", row[DOMAIN], row[INDEX]);
		write_description(text, row[DESCRIPTION]);
	}
}

static void write_heading(struct view *view, bool is_group)
{
	if (view->nr_shown && (is_group || view->after_group))
		text_newline(&view->text);
	if (!is_group && (view->after_group || !view->nr_shown)) {
		text_inked(&view->text, INK_BOLD, "In no group");
		text_newline(&view->text);
	}
	view->after_group = is_group;
}

/* Writes the rows if any of them matches, and empties the block. */
static void show(struct view *view, block *rows)
{
	bool matches = false;

	vec_each(row, rows)
		matches |= listing_matches(view->pattern, row->at[NAME]) ||
			   listing_matches(view->pattern, row->at[DESCRIPTION]);
	if (matches && view->listing.format == LISTING_TEXT)
		write_heading(view, !strcmp(rows->at[0].at[KIND], "group"));
	for (size_t i = 0; matches && i < rows->nr; i++) {
		if (view->listing.format == LISTING_TEXT)
			write_text(view, rows->at[i].at);
		else
			listing_row(&view->listing, rows->at[i].at);
	}
	view->nr_shown += matches;
	rows->nr = 0;
	arena_free(&view->arena);
}

static struct row event_row(struct view *view, const char *kind, unsigned domain, const char *name,
			    long offset, const char *description)
{
	return (struct row){ { [KIND] = kind,
			       [DOMAIN] = hpm_domain_name(domain),
			       [NAME] = name,
			       [OFFSET] = arena_printf(&view->arena, "0x%lx", offset),
			       [DESCRIPTION] = description } };
}

static struct row slot_row(struct view *view, const struct hpm_group *group, unsigned slot)
{
	const struct hpm_event *event = group->events[slot];
	struct row row = event_row(view, "event", group->domain, event ? event->name : "",
				   event && event->offset >= 0 ? event->offset :
								 hpm_slot_offset(group, slot),
				   event ? event->description : "");

	row.at[GROUP] = group->name;
	row.at[SLOT] = arena_printf(&view->arena, "%u", slot);
	row.at[INDEX] = arena_printf(&view->arena, "%u", group->indexes[slot]);
	return row;
}

static struct row formula_row(const struct hpm_formula *formula)
{
	return (struct row){ { [KIND] = "formula",
			       [DOMAIN] = formula->group ? hpm_domain_name(formula->group->domain) :
							   NULL,
			       [GROUP] = formula->group ? formula->group->name : NULL,
			       [NAME] = formula->name,
			       [FORMULA] = formula->text,
			       [UNIT] = formula->unit,
			       [DESCRIPTION] = formula->description } };
}

/* Those of no group come last. Ties keep the order of the table. */
static int by_group(const void *a, const void *b)
{
	const struct hpm_formula *one = *(const struct hpm_formula *const *)a;
	const struct hpm_formula *other = *(const struct hpm_formula *const *)b;

	if (one->group_index != other->group_index)
		return one->group_index < other->group_index ? -1 : 1;
	return (one > other) - (one < other);
}

static void show_table(struct view *view, const struct hpm_table *table)
{
	VEC(const struct hpm_formula *) formulas = { 0 };
	bool *grouped = mem_alloc(table->events.nr + 1, sizeof(*grouped));
	size_t next = 0;
	block rows = { 0 };

	vec_each(formula, &table->formulas)
		vec_add(&formulas, formula);
	if (formulas.nr)
		qsort(formulas.at, formulas.nr, sizeof(const struct hpm_formula *), by_group);
	vec_each(group, &table->groups) {
		vec_add(&rows, event_row(view, "group", group->domain, group->name, group->record,
					 group->description));
		for (unsigned i = 0; i < group->nr_slots; i++) {
			if (group->indexes[i] != HPM_EMPTY_SLOT)
				vec_add(&rows, slot_row(view, group, i));
			if (group->events[i] && table->events.nr)
				grouped[group->events[i] - table->events.at] = true;
		}
		while (next < formulas.nr && formulas.at[next]->group == group)
			vec_add(&rows, formula_row(formulas.at[next++]));
		show(view, &rows);
	}
	vec_each(event, &table->events) {
		if (!event->no_counter && !grouped[event - table->events.at])
			vec_add(&rows, event_row(view, "event", event->domain, event->name,
						 event->offset, event->description));
		show(view, &rows);
	}
	while (next < formulas.nr) {
		vec_add(&rows, formula_row(formulas.at[next++]));
		show(view, &rows);
	}
	vec_free(&rows);
	vec_free(&formulas);
	free(grouped);
}

static int read_table(struct hpm_table *table, const char *path, struct error *err)
{
	struct machine *machine = NULL;
	int rc = path ? hpm_table_read(table, path, err) : machine_new(&machine, err);

	if (rc == 0 && machine)
		rc = hpm_table_read_system(table, machine, err);
	machine_free(machine);
	return rc;
}

int list_hpm(const char *path, const char *pattern, enum listing_format format,
	     struct output *output, struct error *err)
{
	struct hpm_table table = { 0 };
	struct view view = {
		.pattern = pattern,
		.listing = { .out = output_file(output),
			     .format = format,
			     .columns = columns,
			     .nr_columns = NR_COLUMNS },
		.text = output_text(output),
	};
	int rc = read_table(&table, path, err);

	if (rc == 0) {
		vec_each(warning, &table.warnings)
			cli_complain("%s", *warning);
		if (format != LISTING_TEXT)
			listing_begin(&view.listing);
		show_table(&view, &table);
		if (format != LISTING_TEXT)
			listing_end(&view.listing);
		if (pattern && !view.nr_shown)
			cli_complain("nothing in the HPM table matches '%s'", pattern);
	}
	hpm_table_free(&table);
	return rc;
}
