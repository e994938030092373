/* SPDX-License-Identifier: GPL-2.0-only */
/* --format=html: the finding first, then what supports it. */
#include "analyze/finding.h"
#include "render/format.h"
#include "render/html_parts.h"
#include "render/profile.h"

static const char style[] =
	".icicle{position:relative;margin:.8rem 0}\n"
	".icicle div{position:absolute;height:2.9em;background:var(--c);overflow:hidden;"
	"border:1px solid var(--card);border-radius:4px;line-height:1.25;"
	"container-type:inline-size}\n"
	".icicle b,.icicle span{display:block;font-size:.87em;padding:0 .4em;overflow:hidden;"
	"white-space:nowrap;text-overflow:ellipsis}.icicle b{font-weight:600;margin-top:.3em}\n"
	"@container(max-width:3.7em){.icicle b,.icicle span{display:none}}\n"
	".icicle .marked{outline:2px solid var(--text);outline-offset:-2px}\n"
	".stack{display:flex;height:.9em;margin-top:.2em}.stack div{background:var(--c)}\n"
	".gauge{width:30%;min-width:5rem}.list td:last-child{width:35%}"
	"summary.title{font-weight:700;margin-top:1rem}td summary{margin:0}td{vertical-align:baseline}\n"
	"@media(max-width:600px){.spare{display:none}td.name{width:60%}.list td:last-child{width:auto;min-width:7em}}\n"
	".finding{border-left:4px solid var(--c1);padding:.1rem .8rem;margin:.8rem 0}\n"
	"svg.phases,svg.spark{display:block;width:100%;background:var(--page);"
	"shape-rendering:crispEdges}svg.phases{height:9rem}svg.spark{height:2rem}"
	".phases path,.spark path{fill:var(--c)}\n"
	".key{white-space:nowrap;margin-right:.6em}.key:before{content:'';display:inline-block;"
	"width:.8em;height:.8em;margin-right:.3em;background:var(--c)}\n";

struct html_state {
	bool titled;
	struct timeline timeline;
	struct kernels kernels;
};

static void put_title(struct canvas *canvas, const struct results *results, struct arena *arena)
{
	const char *title = words_title(results->recording, arena);
	struct phrases origin = words_origin(results->recording, results->nr_runs, arena);
	FILE *out = canvas->text.file;

	if (canvas->begun)
		html_printf(out, "<h1>%s</h1>\n", title);
	else
		html_begin(out, title, style);
	html_phrases(out, "p", "dim", &origin, 0);
}

static void put_finding(FILE *out, const struct finding *finding)
{
	if (!finding->summary)
		return;
	html_printf(out, "<div class=\"finding\">\n<p><b>%s</b></p>\n", finding->summary);
	if (finding->cause)
		html_printf(out, "<p><span class=\"dim\">Why:</span> %s</p>\n", finding->cause);
	if (finding->remedy)
		html_printf(out, "<p><span class=\"dim\">Try:</span> %s</p>\n", finding->remedy);
	for (size_t i = 0; i < ARRAY_SIZE(finding->next) && finding->next[i]; i++)
		html_printf(out, "<p><span class=\"dim\">%s</span> <code>%s</code></p>\n",
			    i ? "or" : "Next:", finding->next[i]);
	fputs("</div>\n", out);
}

static bool has_blocks(const struct results *results, const struct section *section,
		       enum core_type core)
{
	vec_each(row, rows_of(section))
		for (enum block block = 0; block < NR_BLOCKS; block++)
			if (block_has(block, core, row, results, section))
				return true;
	return false;
}

static void put_blocks(FILE *out, const struct results *results, const struct section *section,
		       enum core_type core, struct arena *arena)
{
	for (enum block block = 0; block < NR_BLOCKS; block++)
		html_block(out, block, core, results, section, arena);
}

static void put_core(FILE *out, const struct results *results, const struct section *section,
		     const struct core_result *core, struct arena *arena)
{
	enum core_type type = core->core->type;
	struct phrases heading = words_core(core, core->verdict > VERDICT_IDLE, arena);
	struct phrases level0 = words_level0(results, section, type, arena);

	if ((type != CORE_ANY && !core->ran) ||
	    (core->verdict == VERDICT_NONE && !has_blocks(results, section, type)))
		return;
	html_printf(out, "<section>\n<h2>%s</h2>\n", heading.at[0]);
	html_phrases(out, "p", "dim", &heading, 1);
	if (type != CORE_ANY)
		html_phrases(out, "p", "", &level0, 0);
	html_tree(out, section, core, arena);
	if (core->verdict != VERDICT_NONE) {
		struct finding finding = finding_describe(results, section, core, arena);

		put_finding(out, &finding);
	}
	put_blocks(out, results, section, type, arena);
	fputs("</section>\n", out);
}

static void put_main(FILE *out, const struct results *results, const struct section *section,
		     struct arena *arena)
{
	struct phrases level0 = words_level0(results, section, CORE_ANY, arena);

	if (*section->scope->name)
		html_printf(out, "<p>%s</p>\n", section->scope->name);
	html_phrases(out, "p", "", &level0, 0);
	for (unsigned i = 0; i < section->nr_cores; i++)
		put_core(out, results, section, &section->cores[i], arena);
	if ((!section->nr_cores || section->cores[0].core->type != CORE_ANY) &&
	    has_blocks(results, section, CORE_ANY)) {
		fputs("<section>\n<h2>All cores</h2>\n", out);
		put_blocks(out, results, section, CORE_ANY, arena);
		fputs("</section>\n", out);
	}
}

/* A page is read far from the terminal where they first went. */
static void put_notes(FILE *out, const char *const *notes, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		html_printf(out, "<p class=\"warn\">%s</p>\n", notes[i]);
}

static void put_whole(FILE *out, const struct results *results, struct arena *arena)
{
	if (results_main(results))
		put_main(out, results, results_main(results), arena);
	if (results->nr_sections > 1) {
		struct roster roster = { 0 };
		struct grid grid = grid_build(results, &roster, arena);

		html_scopes(out, &grid, arena);
		roster_free(&roster);
	}
	put_notes(out, results->warnings, results->nr_warnings);
}

static void show(struct canvas *canvas, const struct results *results)
{
	struct html_state *state = canvas->state;
	struct arena arena = { 0 };

	if (!state->titled)
		put_title(canvas, results, &arena);
	state->titled = true;
	if (results->recording->selection.mode == MODE_PROFILE)
		profile_html(canvas->text.file, results);
	else if (results_are_dispatch(results))
		kernels_add(&state->kernels, results);
	else if (results_are_interval(results))
		timeline_add(&state->timeline, results);
	else
		put_whole(canvas->text.file, results, &arena);
	arena_free(&arena);
}

static void end(struct canvas *canvas, const struct recording *recording)
{
	struct html_state *state = canvas->state;
	FILE *out = canvas->text.file;

	if (state->timeline.series.nr)
		html_timeline(out, &state->timeline);
	if (state->kernels.all.nr)
		html_kernels(out, &state->kernels, recording);
	put_notes(out, recording->notes.at, recording->notes.nr);
}

static void release(void *context)
{
	struct html_state *state = context;

	timeline_free(&state->timeline);
	kernels_free(&state->kernels);
}

static void close_page(struct canvas *canvas)
{
	html_end(canvas->text.file);
}

const struct format format_html = {
	.name = "html",
	.state_size = sizeof(struct html_state),
	.wants_total = true,
	.show = show,
	.end = end,
	.release = release,
	.close = close_page,
};
