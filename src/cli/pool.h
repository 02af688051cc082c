// Works on numbered items in several threads, and delivers their results in order.
#ifndef PL_CLI_POOL_H
#define PL_CLI_POOL_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct pl_pool pl_pool;

typedef struct pl_pool_work {
    size_t count;
    void *context;
    // Runs in any thread, and returns a result that lives in `arena`.
    void *(*produce)(void *context, size_t index, pl_arena *arena, pl_pool *pool);
    // Runs in one thread at a time. The result is NULL if memory ran out while it was made.
    void (*deliver)(void *context, size_t index, void *result);
} pl_pool_work;

// `threads` is 0 for one a core.
void pl_pool_run(const pl_pool_work *work, int threads);

// For an item with more output than should wait in memory: returns once all before it are delivered. From then on,
// its `produce` may do whatever `deliver` may.
void pl_pool_await_turn(pl_pool *pool, size_t index);

#endif
