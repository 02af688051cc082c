// The user's file, the plan text taken out of it, and the map from one to the other.
#ifndef PL_INPUT_SOURCE_H
#define PL_INPUT_SOURCE_H

#include "base/str.h"
#include "base/vec.h"

// From `text_offset` up to the next segment, the plan text stands at `file_offset` in the file.
typedef struct pl_segment {
    uint32_t text_offset, file_offset;
} pl_segment;

typedef PL_VEC(pl_segment) pl_segments;

typedef struct pl_position {
    size_t offset;       // in pl_source.file
    size_t line, column; // from 1; the column counts characters
} pl_position;

typedef struct pl_source {
    pl_arena *arena;
    pl_str file;               // as the user's editor shows it: UTF-8, without a byte order mark; never for output
    pl_str text;               // what the parser reads, with its secrets masked
    pl_str unmasked;           // the text before that, if it had any; never for output
    pl_segments segments;      // none when the text is the file
    PL_VEC(pl_position) marks; // every kilobyte of the file, as far as anyone has asked
    size_t lines_before;       // when `file` is a later part of the user's file
    bool ends_in_hunk;         // of a diff, which says how the lines after this part are to be read
} pl_source;

// Takes the plan text out of whatever wraps it. `bytes` must outlive the source.
// Returns NULL, or a message that says why the bytes cannot hold a plan.
const char *pl_source_open(pl_source *source, pl_arena *arena, pl_str bytes);

// The same for a file that has no wrappers, such as settings.
const char *pl_source_decode(pl_source *source, pl_arena *arena, pl_str bytes);

// For a later part of a UTF-8 file that pl_source_open took. It starts with a line.
void pl_source_open_part(pl_source *source, pl_arena *arena, pl_str part, size_t lines_before);

// How many lines of the user's file end before an offset in `file`.
size_t pl_source_lines_before(const pl_source *source, size_t file_offset);

// Where a byte of the plan text stands in the file.
pl_position pl_source_position(pl_source *source, size_t text_offset);
size_t pl_source_file_offset(const pl_source *source, size_t text_offset);

// The other way. A byte that was taken off gives the next one that was kept, or the end of the text.
size_t pl_source_text_offset(const pl_source *source, size_t file_offset);

#endif
