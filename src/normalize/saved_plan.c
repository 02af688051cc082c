#include "normalize/saved_plan.h"

#include "base/hash.h"
#include "base/map.h"
#include "normalize/normalize.h"
#include "parse/parse.h"

static pl_map comments_of(pl_arena *arena, pl_str text) {
    pl_map comments = {0};
    while (text.len) {
        pl_str line = pl_str_trim(pl_str_split(&text, '\n'));
        if (pl_is_comment(line))
            *pl_map_slot(arena, &comments, pl_hash_str(0, line)) = arena;
    }
    return comments;
}

// A checkout on Windows may have given it other line ends.
static pl_str without_trailing_blanks(pl_arena *arena, pl_str text) {
    pl_buf lines = {.arena = arena};
    while (text.len)
        pl_buf_printf(&lines, "%s\n", pl_str_copy(arena, pl_str_trim_end(pl_str_split(&text, '\n'))));
    return pl_buf_str(&lines);
}

bool pl_update_saved_plan(pl_buf *out, pl_str saved, pl_str plans) {
    saved = without_trailing_blanks(out->arena, saved);
    const pl_document *document = pl_parse(out->arena, saved);
    pl_map in_plans = comments_of(out->arena, plans);
    pl_buf below = {.arena = out->arena};
    bool in_section = false, follows_comment = false;
    size_t next = 0;
    for (pl_str rest = saved; rest.len;) {
        pl_str line = pl_str_split(&rest, '\n');
        for (; next < document->plans.count && line.ptr >= saved.ptr + document->plans.items[next]->end; next++)
            in_section = false;
        const pl_plan *plan = next < document->plans.count ? document->plans.items[next] : NULL;
        in_section |= plan && (pl_str_end(line) > saved.ptr + plan->offset || pl_starts_leading_section(line));
        // In a plan, a string or a name with a line break can put "#" first too.
        bool is_comment = in_section ? pl_str_starts(pl_str_trim(line), "# ") : pl_is_comment(line);
        if (line.len && !is_comment && !in_section)
            return false;
        bool is_kept = is_comment ? !pl_map_get(&in_plans, pl_hash_str(0, pl_str_trim(line)))
                                  : follows_comment && !line.len && !in_section;
        if (is_kept)
            pl_buf_printf(plan || !next ? out : &below, "%.*s\n", PL_STR_ARG(line));
        follows_comment = is_kept;
    }
    pl_buf_add(out, plans);
    pl_buf_add(out, pl_buf_str(&below));
    return true;
}
