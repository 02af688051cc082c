#include "plan/scan_line.h"

#include <ctype.h>

#include "base/brackets.h"

// Spark cuts values short with their brackets open, so only the next known key shows where one ends.
// This is the one that ends at `colon`, if any.
static pl_str key_before(pl_str text, const char *colon) {
    const char *start = colon;
    while (start > text.ptr && isalpha((unsigned char)start[-1]))
        start--;
    bool starts_word = start > text.ptr && isspace((unsigned char)start[-1]);
    return starts_word ? pl_scan_line_key(pl_str_between(start, colon + 1)) : (pl_str){0};
}

static pl_field *add_field(pl_arena *arena, pl_field *previous, pl_str key, pl_str value) {
    pl_field *field = PL_NEW(arena, pl_field);
    *field = (pl_field){key, value, PL_UNKNOWN, NULL};
    if (previous)
        previous->next = field;
    return field;
}

const pl_field *pl_scan_line_fields(pl_arena *arena, pl_str text, bool cut) {
    pl_str rest = pl_str_drop(text, pl_scan_line_title(text).len);
    if (!rest.len)
        return NULL;
    pl_str columns = pl_scan_line_columns(rest);
    pl_field *first = add_field(arena, NULL, pl_str_of("Output"), columns);
    rest = pl_str_drop(rest, columns.len);
    pl_field *last = add_field(arena, first, pl_str_of("Arguments"), rest);
    pl_field *last_whole = NULL;
    for (pl_str search = rest; search.len;) {
        const char *colon = pl_str_end(pl_str_split(&search, ':'));
        pl_str key = search.len && isspace((unsigned char)*search.ptr) ? key_before(rest, colon) : (pl_str){0};
        if (!key.len || key.ptr < last->value.ptr)
            continue;
        last->value = pl_str_trim(pl_str_between(last->value.ptr, key.ptr));
        while (pl_str_ends(last->value, ":") && pl_str_has(last->value, "\n")) // the rails of a continued line
            last->value = pl_str_trim_end(pl_str_take(last->value, last->value.len - 1));
        last->value.len -= pl_str_ends(last->value, ",");
        last_whole = last;
        last = add_field(arena, last, key, pl_str_trim(search));
    }
    // The types of a schema count as far as they go.
    if (cut && last_whole && !pl_str_is(last->key, "ReadSchema"))
        last_whole->next = NULL;
    return cut && !last_whole ? NULL : first;
}

bool pl_schema_is_cut(pl_str schema) {
    int depth = 0;
    for (size_t i = 0; i < schema.len; i++)
        depth += (schema.ptr[i] == '<') - (schema.ptr[i] == '>');
    return (depth > 0 || !pl_str_has(schema, "<")) && !pl_str_has(schema, "...");
}
