#include "cli/pool.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SLOTS_A_THREAD = 4,    // how far the others may run ahead of one slow item
    STACK_BYTES = 8 << 20, // some C libraries' default is too small for the deepest expression
};

typedef struct slot {
    pl_arena arena;
    void *result;
    bool is_ready;
} slot;

struct pl_pool {
    const pl_pool_work *work;
    pthread_mutex_t lock;
    pthread_cond_t slot_freed;
    size_t started, delivered;
    slot *slots;
    size_t slot_count;
    pl_arena *spare; // a stack, so that the next item gets memory that is still in the cache
    size_t spare_count;
};

static _Noreturn void give_up(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

static void produce(pl_pool *self, size_t index, slot *place) {
    jmp_buf escape;
    place->result = NULL;
    place->arena.on_exhausted = give_up;
    place->arena.context = &escape;
    if (setjmp(escape) == 0)
        place->result = self->work->produce(self->work->context, index, &place->arena, self);
    else
        pl_arena_free(&place->arena);
    place->arena.on_exhausted = NULL;
    place->arena.context = NULL;
}

static void *work_on(void *shared) {
    pl_pool *self = shared;
    pthread_mutex_lock(&self->lock);
    while (self->started < self->work->count) {
        if (self->started == self->delivered + self->slot_count) {
            pthread_cond_wait(&self->slot_freed, &self->lock);
            continue;
        }
        size_t index = self->started++;
        slot *place = &self->slots[index % self->slot_count];
        place->arena = self->spare_count ? self->spare[--self->spare_count] : (pl_arena){0};
        pthread_mutex_unlock(&self->lock);
        produce(self, index, place);
        pthread_mutex_lock(&self->lock);
        place->is_ready = true;
        while ((place = &self->slots[self->delivered % self->slot_count])->is_ready) {
            self->work->deliver(self->work->context, self->delivered++, place->result);
            pl_arena_reset(&place->arena);
            self->spare[self->spare_count++] = place->arena;
            place->is_ready = false;
            pthread_cond_broadcast(&self->slot_freed);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

void pl_pool_await_turn(pl_pool *pool, size_t index) {
    pthread_mutex_lock(&pool->lock);
    while (pool->delivered < index)
        pthread_cond_wait(&pool->slot_freed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pl_pool_run(const pl_pool_work *work, int threads) {
    long wanted = work->count < 2 ? 1 : threads ? threads : sysconf(_SC_NPROCESSORS_ONLN);
    size_t count = wanted < 1 ? 1 : (size_t)wanted < work->count ? (size_t)wanted : work->count;
    pl_arena own = {0};
    pl_pool self = {work, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                    .slot_count = count > 1 ? count * SLOTS_A_THREAD : 1};
    slot only = {0};
    pl_arena only_spare;
    self.slots = count > 1 ? PL_NEW_ARRAY(&own, slot, self.slot_count) : &only;
    self.spare = count > 1 ? PL_NEW_ARRAY(&own, pl_arena, self.slot_count) : &only_spare;
    pthread_t *helpers = count > 1 ? PL_NEW_ARRAY(&own, pthread_t, count) : NULL;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    // If a thread cannot start, the others do its share.
    size_t running = 0;
    while (running + 1 < count && pthread_create(&helpers[running], &attributes, work_on, &self) == 0)
        running++;
    work_on(&self);
    while (running > 0)
        pthread_join(helpers[--running], NULL);
    pthread_attr_destroy(&attributes);
    while (self.spare_count)
        pl_arena_free(&self.spare[--self.spare_count]);
    pl_arena_free(&own);
}
