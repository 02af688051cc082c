// Things in order of their weight.
#ifndef PL_BASE_RANKING_H
#define PL_BASE_RANKING_H

#include <stdint.h>

#include "base/vec.h"

typedef struct pl_ranked {
    const void *item;
    int64_t weight;
    size_t order; // in which it was offered
} pl_ranked;
typedef PL_VEC(pl_ranked) pl_ranking;

void pl_offer(pl_arena *arena, pl_ranking *ranking, const void *item, int64_t weight);

// Puts the heaviest first, and equals in the order in which they were offered.
void pl_rank(pl_ranking *ranking);

#endif
