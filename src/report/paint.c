#include "report/paint.h"

#include "base/text.h"
#include "render/finding_text.h"

void pl_paint_text(const pl_style *style, pl_buf *out, pl_paint paint, const char *text) {
    static const char *const CODES[] = {"",           "\033[1m",    "\033[2m",   "\033[1;36m",
                                        "\033[1;33m", "\033[1;31m", "\033[1;32m"};
    bool is_painted = style->color && paint != PL_PLAIN;
    if (is_painted)
        pl_buf_puts(out, CODES[paint]);
    pl_buf_add_printable(out, pl_str_of(text));
    if (is_painted)
        pl_buf_puts(out, "\033[0m");
}

void pl_paint_detail(const pl_style *style, pl_buf *out, size_t indent, pl_paint paint, const char *heading,
                     const char *text) {
    if (!text)
        return;
    pl_buf_repeat(out, ' ', indent);
    pl_paint_text(style, out, paint, heading);
    pl_paint_text(style, out, PL_PLAIN, text);
    pl_buf_puts(out, "\n");
}

pl_paint pl_severity_paint(pl_severity severity) {
    return severity == PL_ERROR ? PL_RED : severity == PL_WARNING ? PL_YELLOW : PL_CYAN;
}

void pl_paint_headline(const pl_style *style, pl_buf *out, const pl_finding *finding) {
    pl_paint_text(style, out, pl_severity_paint(finding->severity), pl_severity_name(finding->severity));
    pl_buf_puts(out, ": ");
    pl_paint_text(style, out, PL_BOLD, pl_finding_headline(out->arena, finding));
    pl_buf_puts(out, " [");
    pl_buf_puts(out, finding->rule->name);
    pl_buf_puts(out, "]");
}
