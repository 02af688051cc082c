#include "plan/volatile.h"

#include <stdlib.h>

// A plan has thousands of ids, and printf would take most of the time that normalizing it does.
static void add_number(pl_buf *out, size_t number) {
    char digits[20], *end = digits + sizeof digits, *start = end;
    for (; number; number /= 10)
        *--start = (char)('0' + number % 10);
    pl_buf_add(out, pl_str_between(start, end));
}

void pl_add_stand_in(pl_buf *out, pl_volatile_kind kind, size_t number) {
    static const char *const WORDS[] = {
        [PL_DRAWN_SEED] = "<seed",    [PL_OBJECT_HASH] = "<hash", [PL_RDD_ID] = "<rdd",
        [PL_RUN_ID] = "<uuid",        [PL_CALL_SITE] = "<site>",  [PL_TIME] = "<time>",
        [PL_SNAPSHOT] = "<snapshot>", [PL_MASKED] = "<masked>",   [PL_CUT_END] = "...",
    };
    if (kind >= PL_DRAWN_SEED)
        pl_buf_puts(out, WORDS[kind]);
    if (kind < PL_CALL_SITE)
        add_number(out, number);
    if (kind >= PL_DRAWN_SEED && kind < PL_CALL_SITE)
        pl_buf_puts(out, ">");
}

// How many end at or before `place`.
static size_t count_before(const pl_volatiles *all, const char *place) {
    size_t low = 0, high = all->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pl_str_end(all->items[middle].text) <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pl_volatiles pl_volatiles_in(const pl_volatiles *all, pl_str span) {
    if (!span.len || !all->count)
        return (pl_volatiles){0};
    size_t first = count_before(all, span.ptr), end = first;
    while (end < all->count && all->items[end].text.ptr < pl_str_end(span))
        end++;
    return (pl_volatiles){all->items + first, end - first};
}

static int by_start_then_longest(const void *left, const void *right) {
    const pl_volatile *a = left, *b = right;
    if (a->text.ptr != b->text.ptr)
        return a->text.ptr < b->text.ptr ? -1 : 1;
    return a->text.len != b->text.len ? (a->text.len > b->text.len ? -1 : 1) : (int)a->kind - (int)b->kind;
}

void pl_volatiles_merge(pl_arena *arena, pl_volatiles *all, const pl_volatiles *more) {
    if (!more->count)
        return;
    PL_EACH (i, *more)
        PL_PUSH(arena, *all, more->items[i]);
    qsort(all->items, all->count, sizeof *all->items, by_start_then_longest);
    size_t kept = 1;
    for (size_t i = 1; i < all->count; i++) {
        pl_volatile *last = &all->items[kept - 1], next = all->items[i];
        if (next.text.ptr >= pl_str_end(last->text))
            all->items[kept++] = next;
        else if (pl_str_end(next.text) > pl_str_end(last->text))
            *last = (pl_volatile){next.kind > last->kind ? next.kind : last->kind,
                                  pl_str_between(last->text.ptr, pl_str_end(next.text))};
    }
    all->count = kept;
}

void pl_drop_lookalikes(pl_volatiles *volatiles) {
    size_t kept = 0;
    PL_EACH (i, *volatiles)
        if (volatiles->items[i].kind != PL_LOOKALIKE)
            volatiles->items[kept++] = volatiles->items[i];
    volatiles->count = kept;
}
