#include "report/ci.h"

#include "base/path.h"
#include "base/text.h"

pl_range pl_operator_range(const pl_checked *checked, const pl_op *op) {
    pl_position start = pl_locate(checked, op ? op->offset : PL_NOWHERE);
    if (!op || !start.line)
        return (pl_range){0};
    // A wrapper can break the operator over lines of the file, or put more after it.
    pl_str text =
        pl_str_trim_end(pl_str_before(pl_str_take(pl_str_drop(checked->source->text, op->offset), op->length), "\n"));
    size_t last = text.len ? text.len - 1 : 0;
    while (last && pl_utf8_is_continuation(text.ptr[last]))
        last--;
    pl_position end = pl_locate(checked, op->offset + last);
    if (end.line != start.line || end.column < start.column) {
        pl_str line = pl_str_before(pl_str_drop(checked->source->file, start.offset), "\n");
        return (pl_range){start, {0, start.line, start.column + pl_utf8_length(pl_str_trim_end(line))}};
    }
    end.column++;
    return (pl_range){start, end};
}

const char *pl_checkout_path(const pl_style *style, const pl_checked *checked) {
    return pl_path_relative(checked->arena, style->checkout,
                            pl_path_absolute(checked->arena, style->folder, checked->path));
}

static void add_line(pl_buf *out, const char *heading, const char *text) {
    if (text) {
        pl_buf_puts(out, heading);
        pl_buf_add_printable(out, pl_str_of(text));
    }
}

const char *pl_finding_lines(pl_arena *arena, const pl_finding *finding) {
    pl_buf out = {.arena = arena};
    add_line(&out, "", finding->message);
    pl_add_occurrences(&out, finding);
    add_line(&out, "\ncost: ", finding->cost);
    add_line(&out, "\nlikely cause: ", finding->likely_cause);
    add_line(&out, "\nfix: ", finding->fix.text);
    add_line(&out, "\ngain: ", finding->gain);
    return pl_buf_text(&out);
}
