/* SPDX-License-Identifier: GPL-2.0-only */
/* GPU dispatches by kernel, as text. */
#include "render/text_parts.h"

#define KERNELS_SHOWN 20
#define NAME_END 34
#define UNIT_WIDTH 2
#define IMBALANCE_COLUMN 56

static void put_cells(struct text *text, const char *calls, const char *total, const char *share,
		      const char *median, const char *p95)
{
	text_right(text, calls, NAME_END + 9);
	text_right(text, total, NAME_END + 19);
	text_right(text, share, NAME_END + 26);
	text_right(text, median, NAME_END + 36);
	text_right(text, p95, TEXT_WIDTH);
	text_newline(text);
}

static void put_durations(struct text *text, const struct kernels *kernels, size_t nr)
{
	text_newline(text);
	text_ink(text, INK_DIM);
	text_put(text, "  kernel");
	put_cells(text, "calls", "total", "share", "median", "p95");
	for (const struct kernel *kernel = kernels->all.at; kernel < kernels->all.at + nr;
	     kernel++) {
		text_pad(text, 2);
		text_fit(text, kernel->name, NAME_END - 2);
		put_cells(text, number_grouped(kernel->calls).text,
			  number_duration(kernel->total_s).text,
			  number_percent(100 * kernel->total_s / kernels->total_s).text,
			  number_duration(kernel->median_s).text,
			  number_duration(kernel->p95_s).text);
	}
}

static void put_imbalance(struct text *text, struct imbalance imbalance)
{
	if (isnan(imbalance.ratio))
		return;
	if (text->column > IMBALANCE_COLUMN)
		text_newline(text);
	text_pad(text, IMBALANCE_COLUMN);
	text_ink(text, imbalance.ratio >= 1.5 ? INK_RED : INK_DIM);
	text_printf(text, " %.2fx at [%d] of %u", imbalance.ratio, imbalance.busiest, imbalance.nr);
}

static void put_means(struct text *text, const struct kernels *kernels, const struct kernel *kernel,
		      const struct recording *recording)
{
	text_newline(text);
	text_ink(text, INK_BOLD);
	text_fit(text, kernel->name, TEXT_WIDTH);
	text_newline(text);
	text_ink(text, INK_DIM);
	text_put(text, "     mean per call");
	if (kernel->instances.nr) {
		text_pad(text, IMBALANCE_COLUMN);
		text_put(text, " imbalance (max/mean)");
	}
	text_newline(text);
	for (size_t i = 0; i < kernel->figures.nr; i++) {
		const struct roster_entry *figure = &kernels->roster.all.at[i];
		double mean = kernel_mean(kernel, i);

		if (i && figure->kind != figure[-1].kind)
			text_newline(text);
		text_figure(text, isnan(mean) ? "<not counted>" : number_grouped(mean).text,
			    figure->unit, UNIT_WIDTH, figure->name);
		put_imbalance(text, kernel_imbalance(kernel, figure, recording));
		text_newline(text);
	}
}

void text_kernels(struct canvas *canvas, struct kernels *kernels, const struct recording *recording)
{
	struct text *text = &canvas->text;
	size_t nr = canvas->all_nodes || kernels->all.nr < KERNELS_SHOWN ? kernels->all.nr :
									   KERNELS_SHOWN;

	kernels_rank(kernels);
	put_durations(text, kernels, nr);
	if (nr < kernels->all.nr) {
		text_ink(text, INK_DIM);
		text_printf(text, "  (%zu more with --all-nodes)", kernels->all.nr - nr);
		text_newline(text);
	}
	for (size_t i = 0; i < nr; i++)
		if (kernels->all.at[i].figures.nr)
			put_means(text, kernels, &kernels->all.at[i], recording);
}
