// No wrapper has to say where it may be cut. A cut is tried, and holds if the plan after it comes out the same without
// the text before it.
#include "load/cut.h"

#include "input/lexemes.h"
#include "input/scan.h"

enum {
    MARGIN_BYTES = 64 << 10, // a plan is complete when this much follows it
    BLOCK_LINES = 10,        // the most that a numbered block usually has
};

static const char HEADER[] = "== Physical Plan ==";

bool pl_is_one_document(pl_str start) {
    if (pl_str_starts(start, "\xff\xfe") || pl_str_starts(start, "\xfe\xff")) // UTF-16
        return true;
    pl_str_eat(&start, "\xef\xbb\xbf");
    pl_str line = pl_trim_any(pl_first_line(pl_skip_any(start, " \t\r\n")), " \t\r");
    bool is_json = line.len && !pl_skip_any(line, "[{ ").len;
    bool is_markup = pl_str_starts(line, "<!") || pl_str_starts(line, "<?xml") || pl_str_starts(line, "<html");
    return is_json || is_markup;
}

static bool ends_in_plan(pl_str lines) {
    for (int i = 0; i < BLOCK_LINES && lines.len; i++) {
        pl_str line = pl_line_holding(lines, pl_str_end(lines) - 1);
        if (pl_lex_shape(line) == PL_SHAPE_BRANCH || pl_lex_shape(line) == PL_SHAPE_DETAIL)
            return true;
        lines = pl_str_between(lines.ptr, line.ptr);
    }
    return false;
}

bool pl_is_one_unfinished_plan(pl_str lines) {
    if (!ends_in_plan(lines))
        return false;
    const char *header = pl_str_find(pl_str_take(lines, MARGIN_BYTES), HEADER);
    return header && !pl_str_has(pl_text_from(lines, header + 1), HEADER);
}

static size_t line_start(const pl_source *source, size_t file_offset) {
    return (size_t)(pl_line_holding(source->file, source->file.ptr + file_offset).ptr - source->file.ptr);
}

static pl_str text_of(const pl_source *source, pl_extent extent) {
    return pl_str_drop(pl_str_take(source->text, extent.end), extent.start);
}

// Moves the cut back out of every extent, and returns the first extent after it, or NULL.
static const pl_extent *avoid_extents(const pl_source *source, const pl_outline *outline, size_t *cut) {
    const pl_extent *first = NULL;
    for (size_t i = outline->extents.count; i-- > 0;) {
        const pl_extent *extent = &outline->extents.items[i];
        if (pl_source_file_offset(source, extent->end) < *cut)
            continue;
        size_t start = pl_source_file_offset(source, extent->start);
        *cut = start < *cut ? line_start(source, start) : *cut;
        first = !first || extent->start < first->start ? extent : first;
    }
    return first;
}

static bool reads_alike(const pl_source *source, size_t cut, pl_extent first) {
    if (source->text.ptr == source->file.ptr) // nothing was unwrapped
        return true;
    pl_source rest;
    pl_outline outline;
    pl_str near = pl_str_take(source->file, pl_source_file_offset(source, first.end) + MARGIN_BYTES);
    pl_source_open_part(&rest, source->arena, pl_str_drop(near, cut), 0);
    pl_parse_part(source->arena, rest.text, &outline);
    PL_EACH (i, outline.extents)
        if (pl_str_equal(text_of(&rest, outline.extents.items[i]), text_of(source, first)) &&
            cut + pl_source_file_offset(&rest, outline.extents.items[i].start) ==
                pl_source_file_offset(source, first.start))
            return true;
    return false;
}

size_t pl_find_cut(const pl_source *source, const pl_outline *outline, size_t latest) {
    if (source->file.len <= MARGIN_BYTES || source->ends_in_hunk)
        return 0;
    size_t cut = latest < source->file.len - MARGIN_BYTES ? latest : source->file.len - MARGIN_BYTES;
    for (size_t step = MARGIN_BYTES;; step *= 2) {
        cut = line_start(source, cut);
        const pl_extent *first = avoid_extents(source, outline, &cut);
        if (!cut || !first || reads_alike(source, cut, *first))
            return cut;
        cut = cut > step ? cut - step : 0;
    }
}
