#include "base/ranking.h"

#include <stdlib.h>

void pl_offer(pl_arena *arena, pl_ranking *ranking, const void *item, int64_t weight) {
    PL_PUSH(arena, *ranking, (pl_ranked){item, weight, ranking->count});
}

static int heaviest_first(const void *left, const void *right) {
    const pl_ranked *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return (a->order > b->order) - (a->order < b->order);
}

void pl_rank(pl_ranking *ranking) {
    if (ranking->count > 1)
        qsort(ranking->items, ranking->count, sizeof *ranking->items, heaviest_first);
}
