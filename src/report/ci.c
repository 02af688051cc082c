#include "report/ci.h"

#include "base/path.h"
#include "base/text.h"
#include "render/source_text.h"

pl_range pl_operator_range(const pl_checked *checked, const pl_mark *mark) {
    pl_position start = pl_locate(checked, mark->offset);
    if (!start.line)
        return (pl_range){0};
    // A wrapper can break the operator over lines of the file, or put more after it.
    pl_str text = pl_str_trim_end(
        pl_str_before(pl_str_take(pl_str_drop(checked->source->text, mark->offset), mark->length), "\n"));
    size_t last = text.len ? text.len - 1 : 0;
    while (last && pl_utf8_is_continuation(text.ptr[last]))
        last--;
    pl_position end = pl_locate(checked, mark->offset + last);
    if (end.line != start.line || end.column < start.column) {
        pl_str line = pl_str_before(pl_str_drop(checked->source->file, start.offset), "\n");
        return (pl_range){start, {0, start.line, start.column + pl_utf8_length(pl_str_trim_end(line))}};
    }
    end.column++;
    return (pl_range){start, end};
}

pl_range pl_call_range(const pl_call *call) {
    pl_position start = {0, call->line, call->column ? call->column : 1};
    return (pl_range){start, {0, call->line, start.column + pl_call_width(call)}};
}

const char *pl_checkout_path(const pl_style *style, pl_arena *arena, const char *path) {
    return pl_path_relative(arena, style->checkout, pl_path_absolute(arena, style->folder, path));
}
