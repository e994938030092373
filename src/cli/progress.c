/* SPDX-License-Identifier: GPL-2.0-only */
#include "cli/progress.h"

#include <stdarg.h>
#include <unistd.h>

#include "collect/runner.h"
#include "render/text.h"

#define BAR_WIDTH 30
/* A terminal that is kept busy drawing would disturb what is measured. */
#define REDRAW_NS (100 * NS_PER_MS)

static int64_t next_ns;
static unsigned drawn; /* columns */

void progress_show(double fraction, const char *format, ...)
{
	char words[TEXT_WIDTH - BAR_WIDTH - 3];
	int64_t now_ns = monotonic_ns();
	struct text text;
	va_list args;

	if (now_ns < next_ns)
		return;
	next_ns = isatty(STDERR_FILENO) ? now_ns + REDRAW_NS : NEVER;
	if (next_ns == NEVER)
		return;
	va_start(args, format);
	vsnprintf(words, sizeof(words), format, args);
	va_end(args);
	text = text_open(stderr, STDERR_FILENO);
	fputc('\r', stderr);
	text_put(&text, "[");
	text_bar(&text, fraction, BAR_WIDTH);
	text_pad(&text, 1 + BAR_WIDTH);
	text_printf(&text, "] %s", words);
	if (text.column < drawn)
		fprintf(stderr, "%*s", (int)(drawn - text.column), "");
	drawn = text.column;
}

void progress_clear(void)
{
	if (drawn)
		fprintf(stderr, "\r%*s\r", (int)drawn, "");
	drawn = 0;
	next_ns = 0;
}
