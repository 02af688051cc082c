// A hash table from 64-bit keys to pointers. A zeroed map is empty, and NULL stands for "absent".
#ifndef PL_BASE_MAP_H
#define PL_BASE_MAP_H

#include <stdint.h>

#include "base/arena.h"

typedef struct pl_map {
    struct pl_map_entry *entries;
    size_t count, capacity;
} pl_map;

void *pl_map_get(const pl_map *map, uint64_t key);

// Makes room for `count` keys at once.
void pl_map_reserve(pl_arena *arena, pl_map *map, size_t count);

// Where the key's value is kept; it holds NULL for a new key. The next call may move it.
void **pl_map_slot(pl_arena *arena, pl_map *map, uint64_t key);

// Storing NULL in its slot would hide the keys that collided with it.
void pl_map_remove(pl_map *map, uint64_t key);

#endif
