#include "normalize/cuts.h"

#include <ctype.h>

#include "base/text.h"

enum {
    METADATA_LENGTH = 100, // Spark's default for spark.sql.maxMetadataStringLength
    WIDEST_ID = 7,
};

// A value on a scan's line runs to the next ", Key: ".
static pl_str metadata_value(pl_str rest) {
    pl_str line = pl_str_split(&rest, '\n');
    for (size_t i = 0; i + 2 < line.len; i++) {
        if (line.ptr[i] != ',' || line.ptr[i + 1] != ' ' || !isupper((unsigned char)line.ptr[i + 2]))
            continue;
        pl_str key = pl_str_drop(line, i + 2);
        while (key.len && isalpha((unsigned char)key.ptr[0]))
            key = pl_str_drop(key, 1);
        if (pl_str_starts(key, ": ") || pl_str_starts(key, " Cols: "))
            return pl_str_take(line, i);
    }
    return (pl_str){0};
}

// Where Spark would have cut `value` if every number in it were very long. NULL if it would be whole.
static const char *widest_cut(const pl_volatiles *volatiles, pl_str value) {
    bool was_cut = pl_str_ends(value, "...");
    pl_str rest = pl_str_take(value, value.len - (was_cut ? 3 : 0));
    pl_volatiles inside = pl_volatiles_in(volatiles, value);
    const char *cut = rest.ptr;
    size_t width = 0;
    for (size_t next = 0; rest.len && width <= METADATA_LENGTH;) {
        // A number goes with the character before it, so that no "#" is left alone.
        width += pl_utf8_next(&rest) > 0xFFFF ? 2 : 1;
        if (next < inside.count && inside.items[next].text.ptr <= rest.ptr) {
            const pl_volatile *part = &inside.items[next++];
            width += part->kind < PL_CHOSEN_SEED ? WIDEST_ID : METADATA_LENGTH;
            rest = pl_str_drop(rest, (size_t)(pl_str_end(part->text) - rest.ptr));
        }
        if (width <= METADATA_LENGTH - 3 && !(was_cut && !rest.len && rest.ptr[-1] == '#'))
            cut = rest.ptr;
    }
    return inside.count && (was_cut || width > METADATA_LENGTH) ? cut : NULL;
}

// DataFilters repeats the Filter above, so it can lose its end. The others lose more only if they are cut already.
void pl_add_cuts(pl_arena *arena, pl_str text, pl_volatiles *volatiles) {
    static const char *const KEYS[] = {" DataFilters: ", " PartitionFilters: ", " Data Cols: "};
    pl_volatiles cuts = {0};
    for (size_t i = 0; i < PL_COUNT(KEYS); i++) {
        for (pl_str rest = pl_str_after(text, KEYS[i]); rest.len;) {
            pl_str next = pl_str_after(rest, KEYS[i]);
            pl_str value = metadata_value(pl_str_take(rest, rest.len - next.len));
            bool may_cut = i == 0 || (pl_str_ends(value, "...") &&
                                      (value.len <= METADATA_LENGTH || pl_utf8_length(value) <= METADATA_LENGTH));
            const char *cut = may_cut && value.len ? widest_cut(volatiles, value) : NULL;
            if (cut)
                PL_PUSH(arena, cuts, (pl_volatile){PL_CUT_END, pl_str_between(cut, pl_str_end(value))});
            rest = next;
        }
    }
    pl_volatiles_merge(arena, volatiles, &cuts);
}
