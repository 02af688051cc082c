#include "render/source_text.h"

#include "base/text.h"

enum {
    SHOWN_CALLERS = 4,
    AROUND_NAME = 80 // bytes on either side
};

const char *pl_describe_call(pl_arena *arena, const pl_call *call) {
    return call->column ? pl_format(arena, "%s:%zu:%zu", call->file, call->line, call->column)
                        : pl_format(arena, "%s:%zu", call->file, call->line);
}

const char *pl_describe_callers(pl_arena *arena, const pl_call *call) {
    pl_buf text = {.arena = arena};
    size_t count = 0;
    for (call = call->caller; call; call = call->caller) {
        if (++count > SHOWN_CALLERS)
            continue;
        pl_buf_printf(&text, "%s%s", count > 1 ? ", " : "", pl_describe_call(arena, call));
        if (*call->function && strcmp(call->function, "<module>") != 0)
            pl_buf_printf(&text, " in %s", call->function);
    }
    if (count > SHOWN_CALLERS)
        pl_buf_printf(&text, " and %zu more", count - SHOWN_CALLERS);
    return count ? pl_buf_text(&text) : NULL;
}

const char *pl_describe_fallback(const pl_source_line *source) {
    return source->kind == PL_SOURCE_FALLBACK
               ? "this line is the action that ran the query; the call to change is not known for certain"
               : NULL;
}

size_t pl_call_width(const pl_call *call) {
    return call->column ? pl_utf8_length(pl_str_of(call->method)) : 0;
}

pl_source_excerpt pl_excerpt_source(pl_arena *arena, const pl_source_line *source) {
    pl_str line = pl_str_trim_end(pl_str_of(source->text)), rest = line;
    for (size_t column = 1; line.len && column < source->call->column && rest.len; column++)
        pl_utf8_next(&rest);
    pl_str shown = pl_str_trim(line);
    // Hiding a secret can have moved the name, and reduce(DataFrame.union, ...) has none at its column.
    if (!line.len || !source->call->column || !pl_str_starts(rest, source->call->method) || rest.ptr < shown.ptr)
        return (pl_source_excerpt){.name = pl_str_of(pl_shorten(arena, shown, (size_t)2 * AROUND_NAME))};
    pl_str before = pl_str_between(shown.ptr, rest.ptr), name = pl_str_take(rest, strlen(source->call->method));
    if (before.len > AROUND_NAME) {
        before = pl_str_drop(before, before.len - AROUND_NAME);
        while (before.len && pl_utf8_is_continuation(before.ptr[0]))
            before = pl_str_drop(before, 1);
        before = pl_str_of(pl_format(arena, "...%.*s", PL_STR_ARG(before)));
    }
    return (pl_source_excerpt){before, name, pl_str_of(pl_shorten(arena, pl_str_drop(rest, name.len), AROUND_NAME))};
}
