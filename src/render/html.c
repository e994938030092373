/* SPDX-License-Identifier: GPL-2.0-only */
#include "render/html.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "render/utf8.h"

static const char base_style[] =
	":root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--text:#1c2128;--dim:#5d6673;"
	"--line:#dde1e6;--good:#17753a;--bad:#c02b2b;--warn:#8f5f00;--c0:#7cc794;--c1:#f0a35e;"
	"--c2:#85b4ee;--c3:#d79be0;--c4:#e6cf6a;--c5:#aab3bf;--c:var(--c2)}\n"
	"@media(prefers-color-scheme:dark){:root{--page:#12151a;--card:#1c2128;--text:#e8ecf1;"
	"--dim:#9aa5b3;--line:#343b45;--good:#62cf86;--bad:#ff8b85;--warn:#e3b341;--c0:#2c7449;"
	"--c1:#9c571b;--c2:#3164a6;--c3:#84468f;--c4:#7a6a1c;--c5:#525b68}}\n"
	"*{box-sizing:border-box}\n"
	"body{margin:0 auto;max-width:64rem;padding:1rem;background:var(--page);color:var(--text);"
	"font:15px/1.45 system-ui,sans-serif;overflow-wrap:break-word}\n"
	"h1{font-size:1.4rem;margin:.5rem 0 .2rem}h2{font-size:1.1rem;margin:0 0 .5rem}"
	"h3{font-size:1rem;margin:1rem 0 .3rem}p{margin:.4rem 0}\n"
	"section{background:var(--card);border:1px solid var(--line);border-radius:8px;"
	"padding:1rem;margin:1rem 0}\n"
	"table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
	"th,td{text-align:left;padding:.2rem .5rem;border-bottom:1px solid var(--line)}"
	"th{color:var(--dim);font-weight:500}tr:last-child td{border:0}\n"
	"code{font:.9em ui-monospace,monospace;background:var(--page);padding:.1em .3em;"
	"border-radius:4px}summary{cursor:pointer;margin:.4rem 0}\n"
	".num{text-align:right;white-space:nowrap}.name{overflow-wrap:anywhere;min-width:9rem}"
	".scroll{overflow-x:auto}\n"
	".dim{color:var(--dim)}.good{color:var(--good)}.bad{color:var(--bad)}"
	".warn{color:var(--warn)}\n"
	".c0{--c:var(--c0)}.c1{--c:var(--c1)}.c2{--c:var(--c2)}.c3{--c:var(--c3)}"
	".c4{--c:var(--c4)}.c5{--c:var(--c5)}\n"
	".bar{height:.8em;border-radius:2px;background:var(--c)}\n"
	"@media(max-width:600px){body{padding:.5rem;font-size:14px}section{padding:.6rem}"
	"th,td{padding:.2rem .3rem}}\n";

static void put_text(FILE *out, const char *text)
{
	while (text && *text) {
		uint32_t code = utf8_next(&text);
		char escape[UTF8_ESCAPE_SIZE];

		if (code < 0x80 && strchr("&<>\"'", (int)code))
			fprintf(out, "&#%u;", code);
		else if (utf8_is_control(code))
			fwrite_unlocked(escape, 1, utf8_escape(escape, code), out);
		else
			utf8_put(out, code);
	}
}

void html_printf(FILE *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	for (const char *at = format; *at; at++) {
		if (*at != '%' || *++at == '%') {
			putc_unlocked(*at, out);
		} else if (*at == 's') {
			put_text(out, va_arg(args, const char *));
		} else if (*at == 'd') {
			fprintf(out, "%d", va_arg(args, int));
		} else if (*at == 'u') {
			fprintf(out, "%u", va_arg(args, unsigned));
		} else if (strncmp(at, "zu", 2) == 0) {
			fprintf(out, "%zu", va_arg(args, size_t));
			at++;
		} else if (at[0] == '.' && at[1] && at[2] == 'f') {
			fprintf(out, "%.*f", at[1] - '0', va_arg(args, double));
			at += 2;
		} else {
			abort();
		}
	}
	va_end(args);
}

void html_begin(FILE *out, const char *title, const char *style)
{
	html_printf(out,
		    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
		    "<meta http-equiv=\"Content-Security-Policy\" "
		    "content=\"default-src 'none';style-src 'unsafe-inline'\">\n"
		    "<title>%s</title>\n",
		    title);
	fprintf(out, "<style>\n%s%s</style>\n</head>\n", base_style, style ?: "");
	html_printf(out, "<body>\n<h1>%s</h1>\n", title);
}

void html_end(FILE *out)
{
	fputs("<footer class=\"dim\">" PACKAGE_STRING "</footer>\n</body>\n</html>\n", out);
}

void html_bar(FILE *out, double fraction)
{
	html_printf(out, "<div class=\"bar\" style=\"width:%.1f%%\"></div>",
		    fraction > 0 ? 100 * fmin(fraction, 1) : 0);
}
