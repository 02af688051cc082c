#include "input/source.h"

#include "base/text.h"

enum {
    MARK_STEP = 1024
};

// How many segments start at or before an offset in the file, or else in the text.
static size_t segments_up_to(const pl_source *source, size_t offset, bool in_file) {
    size_t low = 0, high = source->segments.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const pl_segment *segment = &source->segments.items[middle];
        if ((in_file ? segment->file_offset : segment->text_offset) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t pl_source_file_offset(const pl_source *source, size_t text_offset) {
    size_t count = segments_up_to(source, text_offset, false);
    pl_segment segment = count ? source->segments.items[count - 1] : (pl_segment){0};
    size_t offset = segment.file_offset + (text_offset - segment.text_offset);
    return offset < source->file.len ? offset : source->file.len;
}

size_t pl_source_text_offset(const pl_source *source, size_t file_offset) {
    size_t count = segments_up_to(source, file_offset, true);
    pl_segment segment = count ? source->segments.items[count - 1] : (pl_segment){0};
    size_t offset = segment.text_offset + (file_offset - segment.file_offset);
    size_t end = count < source->segments.count ? source->segments.items[count].text_offset : source->text.len;
    return offset < end ? offset : end;
}

static pl_position advance(pl_str file, pl_position from, size_t offset) {
    pl_str rest = pl_str_take(pl_str_drop(file, from.offset), offset - from.offset);
    for (const char *newline; rest.len && (newline = memchr(rest.ptr, '\n', rest.len));) {
        from.line++;
        from.column = 1;
        rest = pl_str_between(newline + 1, pl_str_end(rest));
    }
    return (pl_position){offset, from.line, from.column + pl_utf8_length(rest)};
}

static pl_position first_position(const pl_source *source) {
    return (pl_position){0, source->lines_before + 1, 1};
}

size_t pl_source_lines_before(const pl_source *source, size_t file_offset) {
    return advance(source->file, first_position(source), file_offset).line - 1;
}

pl_position pl_source_position(pl_source *source, size_t text_offset) {
    size_t offset = pl_source_file_offset(source, text_offset);
    if (!source->marks.count)
        PL_PUSH(source->arena, source->marks, first_position(source));
    while (source->marks.count <= offset / MARK_STEP) {
        pl_position next = advance(source->file, PL_LAST(source->marks), source->marks.count * MARK_STEP);
        PL_PUSH(source->arena, source->marks, next);
    }
    return advance(source->file, source->marks.items[offset / MARK_STEP], offset);
}
